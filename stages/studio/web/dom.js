// Elements and form controls. Text is only ever set as text.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {string} id */
export const byId = (id) => /** @type {any} */ (document.getElementById(id));

/** @template {Element} T @param {T} node @param {Record<string, any>} attributes @param {Child[]} children */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-")) node.setAttribute(name, String(value));
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/** @param {string} tag @param {Record<string, any>} attributes @param {Child[]} children @returns {any} */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Record<string, any>} attributes @param {Child[]} children @returns {any} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replaces an element's children, and keeps the focus on the control with the same data-key.
 * @param {Element} parent @param {Child[]} children */
export function refill(parent, children) {
  const active = document.activeElement;
  const key = parent.contains(active) && active?.getAttribute("data-key");
  parent.replaceChildren(...present(children));
  const again = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (again) /** @type {HTMLElement} */ (again).focus({ preventScroll: true });
}

/** @param {string} name */
export const spoken = (name) => name.replaceAll("_", " ");
/** @param {string} text */
export const heading = (text) => html("h2", {}, text);
/** @param {string} text */
export const hint = (text) => html("p", { class: "hint" }, text);
/** @param {Child[]} children */
export const row = (...children) => html("div", { class: "row" }, ...children);
/** @param {Child[]} children */
export const wrapped = (...children) => html("div", { class: "row wrap" }, ...children);
/** @param {string} text */
export const caption = (text, kind = "") => html("span", { class: `grow ${kind}` }, text);

/** @param {string} text @param {() => unknown} act @param {Record<string, any>} more */
export const button = (text, act, more = {}) =>
  html(
    "button",
    { type: "button", "data-key": more["aria-label"] ?? text, onclick: act, ...more },
    text,
  );

/** @param {string} what @param {() => unknown} act */
export const remover = (what, act) =>
  button("✕", act, { "aria-label": `Remove ${what}`, title: "Remove" });

/** @param {string} label @param {Node} control */
const field = (label, control) => html("label", { class: "field" }, label, control);

/** @param {string} label @param {string[]} names @param {string} value @param {(name: string) => unknown} act */
export function menu(label, names, value, act) {
  const options = [...new Set([...names, value])].map(
    (name) => new Option(name, name, false, name === value),
  );
  const control = html("select", { "aria-label": label, "data-key": label }, ...options);
  control.addEventListener("change", () => act(control.value));
  return control;
}

/** @param {Parameters<typeof menu>} given */
export const choice = (...given) => field(given[0], menu(...given));

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} act */
export function toggle(label, checked, act) {
  const control = html("input", { type: "checkbox", checked, "data-key": label });
  control.addEventListener("change", () => act(control.checked));
  return field(label, control);
}

/** An empty field gives null, which is the default.
 * @param {string} label @param {string | number | undefined} value @param {(value: any) => unknown} act */
export function entry(label, value, act, type = "number", placeholder = "") {
  const control = html("input", { type, value, placeholder, step: "any", "data-key": label });
  control.addEventListener("change", () => {
    control.defaultValue = control.value;
    act(control.value === "" ? null : type === "number" ? control.valueAsNumber : control.value);
  });
  return field(label, control);
}

/** @param {string} label @param {number} value @param {number[]} range @param {(value: number) => unknown} act */
export function slider(label, value, [min, max], act) {
  const step = max - min > 20 ? 1 : 0.01;
  const shown = html("output", {}, String(Number(value.toFixed(step < 1 ? 2 : 0))));
  const control = html("input", {
    type: "range",
    min,
    max,
    step,
    value,
    "aria-label": label,
    "data-key": label,
  });
  control.addEventListener("input", () => shown.replaceChildren(control.value));
  control.addEventListener("change", () => act(control.valueAsNumber));
  return html("label", { class: "field slider" }, label, control, shown);
}

/** @param {(file: File) => unknown} act */
export function chooseFile(act) {
  const control = html("input", { type: "file", onchange: () => act(control.files[0]) });
  control.click();
}

/** Follows the pointer until it is let go.
 * @param {(event: PointerEvent) => void} move @param {(event: PointerEvent) => void} end */
export function follow(move, end) {
  const listening = new AbortController();
  const { signal } = listening;
  const finish = (/** @type {PointerEvent} */ event) => {
    listening.abort();
    end(event);
  };
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", finish, { signal });
  addEventListener("pointercancel", finish, { signal });
}

/** Returns the step of an arrow key, ten times as far with Shift. @param {KeyboardEvent} event */
export function arrow(event) {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[
    event.key
  ];
  if (step) event.preventDefault();
  return step?.map((each) => each * (event.shiftKey ? 10 : 1));
}

/** @param {string} stem @param {string[]} taken */
export function freeName(stem, taken) {
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}${number}`;
  return name;
}

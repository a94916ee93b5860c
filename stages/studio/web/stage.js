// The frame, with pan and zoom, and the gestures that tools are made of. Points are frame pixels.

import { arrow, byId, follow, refill, svg } from "./dom.js";
import { showPictures } from "./pictures.js";
import { address, choose, state, subject, ui } from "./session.js";

/**
 * @typedef {object} Tool
 * @property {string} [tip] how to use it
 * @property {(point: number[], event: {shiftKey: boolean}) => unknown} [click]
 * @property {(points: number[][]) => unknown} [drag]
 * @property {(points: number[][]) => Element} [sketch] what a drag looks like
 * @property {boolean} [brush]
 *
 * @typedef {object} Mode
 * @property {() => import("./dom.js").Child[]} panel
 * @property {() => Element[]} [marks]
 * @property {() => Tool} [tool]
 * @property {() => [string, string]} [overlay] its kind and name
 */

const stage = byId("stage");
const CLICK_PIXELS = 4;
const view = { x: 0, y: 0, unit: 1, moved: false, of: "" }; // its middle; frame pixels a CSS pixel
/** @type {Tool} */ let tool = {};
/** A drag that is being drawn with the keyboard. @type {number[][]} */ let typed = [];
let cursor = [0, 0];
let dragging = false;

function applyView() {
  const [width, height] = [stage.clientWidth * view.unit, stage.clientHeight * view.unit];
  stage.setAttribute("viewBox", [view.x - width / 2, view.y - height / 2, width, height].join(" "));
  stage.style.setProperty("--unit", view.unit);
}

/** Frames the rig, or with none the whole picture. */
export function fit(whole = false) {
  const { footage, rig } = subject() ?? {};
  if (!footage || !stage.clientWidth) return;
  const close = rig && !whole && ui.mode !== "Mask";
  const points = close
    ? Object.values(rig.joints)
    : [
        [0, 0],
        [footage.width, footage.height],
      ];
  const [left, top, right, bottom] = box(points);
  // Flesh reaches further above a back than beyond a nose.
  const tall = (bottom - top) * (close ? 1.25 : 1);
  const unit = Math.max((right - left) / stage.clientWidth, tall / stage.clientHeight);
  cursor = [(left + right) / 2, (top + bottom) / 2];
  Object.assign(view, {
    x: cursor[0],
    y: cursor[1],
    unit: unit * (close ? 1.3 : 1.04),
    moved: false,
  });
  applyView();
}

/** @param {number} factor @param {number[]} about */
function zoom(factor, [x, y]) {
  const by = Math.min(Math.max(view.unit * factor, 0.02), 100) / view.unit;
  Object.assign(view, {
    x: x + (view.x - x) * by,
    y: y + (view.y - y) * by,
    unit: view.unit * by,
    moved: true,
  });
  applyView();
}

/** @param {number[][]} points */
export function box(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

/** @param {number[]} point */
function inside([x, y]) {
  const { width, height } = subject().footage ?? { width: 1, height: 1 };
  return [
    Math.min(Math.max(Math.round(x), 0), width - 1),
    Math.min(Math.max(Math.round(y), 0), height - 1),
  ];
}

/** @param {MouseEvent} event */
function pointOf(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
    stage.getScreenCTM().inverse(),
  );
  return [x, y];
}

/** @param {number[]} point */
function moveCursor(point, shown = false) {
  cursor = point;
  const r = tool.brush ? ui.brush / 2 : shown ? 6 * view.unit : 0;
  for (const [name, value] of Object.entries({ cx: point[0], cy: point[1], r })) {
    byId("cursor").setAttribute(name, value);
  }
}

/** @param {number[][]} points */
const sketch = (points) => refill(byId("sketch"), [points.length > 0 && tool.sketch?.(points)]);

/** @param {number[][]} points @param {{shiftKey: boolean}} event */
async function finish(points, event) {
  const [left, top, right, bottom] = box(points);
  const still = Math.max(right - left, bottom - top) < CLICK_PIXELS * view.unit;
  await (still && !tool.brush ? tool.click?.(points[0], event) : tool.drag?.(points));
  if (!dragging) sketch([]);
}

stage.addEventListener("pointerdown", (/** @type {PointerEvent} */ event) => {
  if (!event.button && /** @type {Element} */ (event.target).closest(".joint, .pick")) return;
  const start = pointOf(event);
  if (event.button || !(tool.click || tool.drag)) {
    const pan = (/** @type {PointerEvent} */ moved) => {
      const [x, y] = pointOf(moved);
      Object.assign(view, { x: view.x + start[0] - x, y: view.y + start[1] - y, moved: true });
      applyView();
    };
    return follow(pan, () => {});
  }
  const points = [inside(start)];
  dragging = true;
  follow(
    (moved) => points.push(inside(pointOf(moved))) && sketch(points),
    (ended) => {
      dragging = false;
      finish(points, ended);
    },
  );
});
stage.addEventListener("pointermove", (/** @type {MouseEvent} */ event) =>
  moveCursor(pointOf(event)),
);
stage.addEventListener("contextmenu", (/** @type {Event} */ event) => event.preventDefault());
stage.addEventListener("wheel", (/** @type {WheelEvent} */ event) => {
  event.preventDefault();
  zoom(Math.exp(Math.min(Math.max(event.deltaY, -100), 100) / 500), pointOf(event));
});
stage.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
  if (event.target !== stage || event.ctrlKey || event.metaKey) return;
  const step = arrow(event);
  if (step) {
    moveCursor(
      cursor.map((at, axis) => at + 3 * view.unit * step[axis]),
      true,
    );
    if (typed.length) sketch([...typed, inside(cursor)]);
  } else if (event.key === ".") {
    typed.push(inside(cursor));
    sketch(typed);
  } else if (event.key === "Enter") {
    finish([...typed.splice(0), inside(cursor)], event);
  } else if (event.key === "Escape") {
    typed = [];
    sketch(typed);
  } else if ("+=-".includes(event.key)) zoom(event.key === "-" ? 1.25 : 0.8, cursor);
  else if (event.key === "0") fit(true);
});
new ResizeObserver(() => (view.moved ? applyView() : fit())).observe(stage);

/** Returns the corner in which a point's label is furthest from the other points.
 * @param {string} name @param {number[]} point @param {number[][]} others */
function clearSide(name, point, others) {
  const half = [3.5 * name.length, 7]; // of the label, in CSS pixels
  const room = (/** @type {number[]} */ way) => {
    const gap = (/** @type {number[]} */ other, /** @type {number} */ axis) =>
      Math.abs((other[axis] - point[axis]) / view.unit - way[axis] * (10 + half[axis])) -
      half[axis];
    const rest = others.filter((other) => other.join() !== point.join());
    return Math.min(...rest.map((other) => Math.max(gap(other, 0), gap(other, 1))), 20);
  };
  const ways = { "": [1, -1], west: [-1, -1], south: [1, 1], "south west": [-1, 1] };
  return Object.entries(ways).sort(([, a], [, b]) => room(b) - room(a))[0][0];
}

/** A point that follows the pointer or the arrow keys at once, and is saved when let go.
 * @param {string} name @param {number[]} start @param {string} kind
 * @param {(point: number[]) => unknown} save @param {(point: number[]) => void} moved
 * @param {number[][]} others points that its label keeps clear of */
export function handle(name, start, kind, save, moved = () => {}, others = []) {
  const [cx, cy] = start;
  const dot = svg("circle", {
    class: `joint ${kind}`,
    cx,
    cy,
    tabindex: 0,
    role: "button",
    "aria-label": name,
    "data-key": name,
  });
  const label = svg(
    "text",
    { class: `name ${clearSide(name, start, others)}`, x: cx, y: cy },
    name,
  );
  let point = start;
  const move = (/** @type {number[]} */ to) => {
    point = inside(to);
    for (const [axis, letter] of ["x", "y"].entries()) {
      dot.setAttribute(`c${letter}`, point[axis]);
      label.setAttribute(letter, point[axis]);
    }
    moved(point);
  };
  const letGo = () => {
    dragging = false;
    return point === start ? choose() : save(point);
  };
  dot.addEventListener("pointerdown", (/** @type {PointerEvent} */ pressed) => {
    if (pressed.button) return;
    const grabbed = pointOf(pressed);
    dragging = true;
    follow(
      (event) => move(pointOf(event).map((at, axis) => at + start[axis] - grabbed[axis])),
      letGo,
    );
  });
  dot.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    const step = arrow(event);
    if (!step) return;
    dragging = true;
    move(point.map((at, axis) => at + step[axis]));
  });
  for (const end of ["keyup", "blur"])
    dot.addEventListener(end, () => dragging && point !== start && letGo());
  return svg("g", {}, dot, label);
}

/** @param {number[][]} points */
export const polygon = (points) => svg("polygon", { class: "shape", points: points.join(" ") });

/** @param {number[][]} points */
export function rectangle(points) {
  const [left, top, right, bottom] = box([points[0], points[points.length - 1]]);
  return svg("rect", {
    class: "shape",
    x: left,
    y: top,
    width: right - left,
    height: bottom - top,
  });
}

/** @param {Mode} mode */
export function drawStage(mode) {
  const { name, frame, footage, rig, stamp, track_stamp, settings } = subject();
  tool = mode.tool?.() ?? {};
  byId("tip").textContent = footage ? (tool.tip ?? "") : "Reading the source…";
  const [kind, chosen] = mode.overlay?.() ?? ["mask", ""];
  for (const image of [byId("photo"), byId("overlay")]) {
    image.setAttribute("width", footage?.width ?? 0);
    image.setAttribute("height", footage?.height ?? 0);
  }
  const tracking = state.build.step.startsWith("track:") ? state.build.step : track_stamp;
  const known = [stamp, ...(settings.mask?.sam ? [tracking, ui.answers] : []), state.revision];
  showPictures(
    address("picture/frame", { subject: name, frame, known: settings.source }),
    address(`picture/${kind}`, { subject: name, frame, name: chosen, known }),
  );
  const of = JSON.stringify([name, Boolean(footage), ui.mode === "Mask" || [frame, Boolean(rig)]]);
  if (of !== view.of && (!view.moved || JSON.parse(view.of)[0] !== name)) fit();
  view.of = of;
  if (dragging || ui.saving) return;
  const ring = ui.ring && svg("circle", { class: "ring", cx: ui.ring[0], cy: ui.ring[1] });
  refill(byId("marks"), [...(mode.marks?.() ?? []), ring]);
}

// The frame of the app: its bar, its modes, messages, the keyboard and dropped files.

import { animate, drawKeys } from "./animate.js";
import { button, byId, chooseFile, html, menu, refill } from "./dom.js";
import { exports } from "./exports.js";
import { joints } from "./joints.js";
import { layers } from "./layers.js";
import { masks } from "./masks.js";
import { drawPlayback, togglePlay } from "./playback.js";
import { addProp, props } from "./props.js";
import { reviewPanel } from "./review.js";
import {
  act,
  ask,
  changes,
  choose,
  needsBox,
  show,
  state,
  subject,
  ui,
  upload,
  watch,
} from "./session.js";
import { drawStage } from "./stage.js";
import { frameStrip, stepRigged } from "./strip.js";
import { weights } from "./weights.js";

/** @type {Record<string, import("./stage.js").Mode>} */
const MODES = {
  Mask: masks,
  Joints: joints,
  Layers: layers,
  Weights: weights,
  Animate: animate,
  Props: props,
  Export: exports,
};
/** @type {Record<string, string>} */
const DOING = {
  decode: "reading frames",
  track: "tracking",
  mask: "masking",
  joints: "finding joints",
  layers: "cutting layers",
  mesh: "meshing",
  weights: "weighting",
  fit: "capturing motion",
  spine: "animating",
  review: "reviewing",
  export: "exporting",
};
/** A control is not redrawn under the pointer that holds it. @type {Element | null} */
let held = null;
/** Whether the pointer, rather than Tab, put the focus where it is. */
let pointed = false;

/** @param {File} file */
const addSubject = (file) => upload("subject", file);
/** @param {string} mode */
const enter = (mode) => choose({ mode, tool: "", placing: "", ring: null });

/** @param {string} step such as "track:dog frame 3 of 9" */
function spokenStep(step) {
  const [, stage = "", detail = ""] = step.match(/^(\w+)\S* ?(.*)/) ?? [];
  return `${DOING[stage] ?? "building"} ${detail}`.trim();
}

function status() {
  const { phase, step, done, total, failures } = state.build;
  const busy = Boolean(ui.adding) || !["idle", "stopped"].includes(phase);
  const rest = phase === "stopped" ? "stopped" : failures.length ? "not built" : "up to date";
  const doing = busy ? spokenStep(step) : rest;
  const text = ui.adding
    ? `Looking at ${ui.adding}…`
    : ui.saving
      ? "Saving…"
      : subject()
        ? `Saved · ${doing}`
        : "";
  return html(
    "div",
    { id: "status", "data-phase": ui.saving ? "saving" : phase },
    html("span", {}, ui.offline ? "Not connected" : text),
    busy &&
      html("progress", {
        value: total && step && !ui.adding ? done : null,
        max: total || 1,
        "aria-label": "Build",
      }),
    busy && button("Stop", () => ask("stop").catch(() => {})),
    phase === "stopped" && subject() && button("Resume", () => act("focus")),
  );
}

function bar() {
  const modes = Object.keys(MODES).map((mode, index) =>
    button(mode, () => enter(mode), {
      "aria-pressed": mode === ui.mode,
      title: `Key ${index + 1}`,
    }),
  );
  return [
    html("strong", {}, "Foundrig"),
    subject() &&
      menu("Subject", Object.keys(state.subjects), ui.subject, (name) =>
        show(name, state.subjects[name]),
      ),
    subject() &&
      button("Add…", () => chooseFile(addSubject), {
        title: "Add a subject from a picture or a video",
      }),
    subject() &&
      button("Remove", () => act("remove"), {
        "aria-label": "Remove subject",
        title: "Take this subject out of the project. Its file stays, and Undo brings it back",
      }),
    subject() && html("nav", { "aria-label": "Mode" }, ...modes),
    button("Undo", () => act("undo"), {
      disabled: !state.undo,
      title: `Undo ${state.undo ?? ""} (Ctrl+Z)`,
    }),
    button("Redo", () => act("redo"), {
      disabled: !state.redo,
      title: `Redo ${state.redo ?? ""} (Ctrl+Shift+Z)`,
    }),
    status(),
  ];
}

function notices() {
  const expected = needsBox() || subject()?.refusal; // the picture says what to do
  const standing = [ui.offline, state?.error, ...(state && !expected ? state.build.failures : [])];
  const dismiss = button("✕", () => choose({ message: "" }), { "aria-label": "Dismiss" });
  return [
    ...[...new Set(standing.filter(Boolean))].slice(0, 2).map((text) => html("div", {}, text)),
    ui.message && html("div", {}, html("span", { class: "grow" }, ui.message), dismiss),
  ];
}

/** @type {Map<string, string>} */
const drawnAs = new Map();

/** Redraws a part that has changed, unless the user is in the middle of using it.
 * @param {string} id @param {import("./dom.js").Child[]} children */
function update(id, children) {
  const [parent, active] = [byId(id), /** @type {HTMLInputElement} */ (document.activeElement)];
  const typing =
    active?.matches("input[type=text], input[type=number]") && active.value !== active.defaultValue;
  if (parent.contains(held) || (typing && parent.contains(active))) return;
  const markup = children.map((child) => (child instanceof Element ? child.outerHTML : child));
  const now = JSON.stringify([
    markup,
    id === "notice" || [state.revision, ui, id === "panel" && subject()?.stamp],
  ]);
  if (drawnAs.get(id) !== now) refill(parent, children);
  drawnAs.set(id, now);
}

function draw() {
  update("notice", notices());
  if (!state) return;
  document.title = `${subject()?.name ?? state.project} · Foundrig studio`;
  update("bar", bar());
  byId("welcome").hidden = Boolean(subject() || state.error);
  byId("work").hidden = !subject();
  if (!subject()) return;
  byId("work").classList.toggle("animate", ui.mode === "Animate");
  if (!ui.saving) update("panel", MODES[ui.mode].panel());
  update("frames", frameStrip());
  update("review", reviewPanel());
  drawStage(MODES[ui.mode]);
  drawPlayback();
  if (!held && !ui.saving) drawKeys();
}

addEventListener("keydown", (event) => {
  const [target, key] = [/** @type {Element} */ (event.target), event.key.toLowerCase()];
  if (key === "tab") pointed = false;
  if (target.matches("input[type=text], input[type=number]") || !state || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (key !== "z" && key !== "y") return;
    act(key === "y" || event.shiftKey ? "redo" : "undo");
  } else if (!subject()) return;
  else if (key === " " && (pointed || !target.matches("button, select, input[type=checkbox]"))) {
    if (!event.repeat) togglePlay();
  } else if (target.matches("select")) return;
  else if (key === "[" || key === "]") stepRigged(key === "]" ? 1 : -1);
  else if (key === "escape") choose({ placing: "", message: "", ring: null });
  else if (Object.keys(MODES)[Number(key) - 1]) enter(Object.keys(MODES)[Number(key) - 1]);
  else return;
  event.preventDefault();
});
// Firefox presses a button when Space comes up, whatever became of its going down.
addEventListener("keyup", (event) => event.key === " " && pointed && event.preventDefault());
addEventListener("pointerdown", (event) => {
  pointed = true;
  held = /** @type {Element} */ (event.target);
});
for (const end of ["pointerup", "pointercancel", "change"]) {
  addEventListener(end, () => {
    held = null;
    setTimeout(draw);
  });
}
const dropsProp = () => ui.mode === "Props" && subject()?.rig;
addEventListener("dragover", (event) => {
  event.preventDefault();
  if (event.dataTransfer?.types.includes("Files"))
    document.body.dataset.drop = `Drop to add a ${dropsProp() ? "prop" : "subject"}`;
});
addEventListener("dragleave", (event) => event.relatedTarget || delete document.body.dataset.drop);
addEventListener("drop", (event) => {
  event.preventDefault();
  delete document.body.dataset.drop;
  for (const file of event.dataTransfer?.files ?? []) (dropsProp() ? addProp : addSubject)(file);
});
byId("choose").addEventListener("click", () => chooseFile(addSubject));
changes.addEventListener("change", draw);
watch();

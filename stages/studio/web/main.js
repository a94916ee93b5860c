// The frame of the app: its bar, its modes, messages, the keyboard and dropped files.

import { animate, drawKeys } from "./animate.js";
import { button, byId, chooseFile, html, menu, refill } from "./dom.js";
import { exports } from "./exports.js";
import { joints } from "./joints.js";
import { layers } from "./layers.js";
import { masks, riggedFrames } from "./masks.js";
import { drawPlayback, togglePlay } from "./playback.js";
import { addProp, props } from "./props.js";
import { reviewPanel } from "./review.js";
import { act, changes, choose, show, state, subject, ui, upload, watch } from "./session.js";
import { drawStage, fit } from "./stage.js";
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
/** A control is not redrawn under the pointer that holds it. @type {Element | null} */
let held = null;

/** @param {File} file */
const addSubject = (file) => upload("subject", file);
/** @param {string} mode */
const enter = (mode) => choose({ mode, tool: "", placing: "", ring: null });

function status() {
  const { phase, step, done, total, failures } = state.build;
  const busy = !["idle", "stopped"].includes(phase);
  const rest = phase === "stopped" ? "stopped" : failures.length ? "not built" : "up to date";
  const doing = busy ? step.replace(/:\S*/, "") || "building" : rest;
  const text = ui.adding
    ? `Adding ${ui.adding}…`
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
        value: total && step ? done : null,
        max: total || 1,
        "aria-label": "Build",
      }),
    busy && button("Stop", () => act("stop")),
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
  const sam = subject()?.settings.mask?.sam;
  const expected = (sam && !sam.prompts?.length) || subject()?.refusal; // the picture says what to do
  const standing = [ui.offline, state?.error, ...(state && !expected ? state.build.failures : [])];
  const dismiss = button("✕", () => choose({ message: "" }), { "aria-label": "Dismiss" });
  return [
    ...[...new Set(standing.filter(Boolean))].slice(0, 2).map((text) => html("div", {}, text)),
    ui.message && html("div", {}, html("span", { class: "grow" }, ui.message), dismiss),
  ];
}

/** @param {number} way */
function stepRigged(way) {
  const further = riggedFrames().filter((frame) => (frame - ui.frame) * way > 0);
  if (further.length) show(ui.subject, further[way > 0 ? 0 : further.length - 1]);
}

function frameStrip() {
  const count = subject().footage?.count ?? 1;
  const fitting = button("Fit", () => fit(), {
    title: "The wheel zooms, and the right button pans",
  });
  if (count === 1)
    return [html("span", { class: "grow hint" }, subject().settings.source), fitting];
  const shown = html("output", {}, `${ui.frame} / ${count - 1}`);
  const scrub = html("input", {
    type: "range",
    max: count - 1,
    value: ui.frame,
    "aria-label": "Frame",
    "data-key": "Frame",
  });
  scrub.addEventListener("input", () => {
    shown.replaceChildren(`${scrub.value} / ${count - 1}`);
    show(ui.subject, scrub.valueAsNumber, false);
  });
  scrub.addEventListener("change", () => show(ui.subject, scrub.valueAsNumber));
  return [
    button("◀", () => stepRigged(-1), {
      "aria-label": "Previous rigged frame",
      title: "Previous rigged frame ([)",
    }),
    button("▶", () => stepRigged(1), {
      "aria-label": "Next rigged frame",
      title: "Next rigged frame (])",
    }),
    scrub,
    shown,
    fitting,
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
  if (target.matches("input[type=text], input[type=number]") || !state || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (key !== "z" && key !== "y") return;
    act(key === "y" || event.shiftKey ? "redo" : "undo");
  } else if (!subject() || target.matches("select")) return;
  else if (key === " " && !target.matches("button, input[type=checkbox]")) togglePlay();
  else if (key === "[" || key === "]") stepRigged(key === "]" ? 1 : -1);
  else if (key === "escape") choose({ placing: "", message: "", ring: null });
  else if (Object.keys(MODES)[Number(key) - 1]) enter(Object.keys(MODES)[Number(key) - 1]);
  else return;
  event.preventDefault();
});
addEventListener("pointerdown", (event) => {
  held = /** @type {Element} */ (event.target);
});
for (const end of ["pointerup", "pointercancel", "change"]) {
  addEventListener(end, () => {
    held = null;
    setTimeout(draw);
  });
}
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  for (const file of event.dataTransfer?.files ?? [])
    (ui.mode === "Props" && subject()?.rig ? addProp : addSubject)(file);
});
byId("choose").addEventListener("click", () => chooseFile(addSubject));
changes.addEventListener("change", draw);
watch();

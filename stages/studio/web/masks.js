// Mask mode: what is the subject, which frames are rigged, and which are captured.

import { brush, brushSize, chosenTool, toolButtons } from "./brush.js";
import {
  button,
  caption,
  choice,
  freeName,
  heading,
  hint,
  remover,
  row,
  svg,
  toggle,
  wrapped,
} from "./dom.js";
import { choose, edit, setter, state, subject, without } from "./session.js";
import { box, rectangle } from "./stage.js";

/** @type {Record<string, string>} */
const KINDS = {
  sam: "SAM",
  colour: "plain backdrop",
  drawing: "drawing on paper",
  files: "files",
  polygons: "polygons",
};
const PROMPTS = ["mask", "sam", "prompts"];
/** The frame at which a range to capture starts. @type {number | null} */
let start = null;

const mask = () => subject().settings.mask ?? {};
/** @returns {any[]} */
const prompts = () => mask().sam?.prompts ?? [];
const tools = () => [...(mask().sam ? ["Select"] : []), "Paint", "Erase"];
/** @param {any} prompt */
const isHere = (prompt) => (prompt.frame ?? 0) === subject().frame;

/** @param {(prompt: any) => object} change */
function prompt(change) {
  const { frame } = subject();
  const changed = () => {
    const all = [...prompts()];
    const found = all.findIndex((each) => (each.frame ?? 0) === frame);
    const old = all[found] ?? { frame };
    all[found < 0 ? all.length : found] = { ...old, ...change(old) };
    return all;
  };
  return edit("prompt SAM", [PROMPTS, changed]);
}

/** @type {import("./stage.js").Tool} */
const select = {
  tip: "Drag a box round the subject. Click to add a part; Shift-click to take one away",
  sketch: rectangle,
  drag: (points) => prompt(() => ({ box: box([points[0], points[points.length - 1]]) })),
  click(point, { shiftKey }) {
    const key = shiftKey ? "exclude" : "include";
    return prompt((old) => ({ [key]: [...(old[key] ?? []), point] }));
  },
};

function kindChoice() {
  const now = Object.keys(KINDS).find((kind) => mask()[kind]);
  const offered = [
    ...(state.has_sam ? [KINDS.sam] : []),
    KINDS.colour,
    KINDS.drawing,
    "transparency",
  ];
  return choice("Cut out by", offered, now ? KINDS[now] : "transparency", (name) => {
    const keys = [...Object.keys(KINDS), "object", "invert"];
    /** @type {import("./session.js").Change[]} */
    const changes = keys.map((key) => [["mask", key], KINDS[key] === name ? {} : null]);
    edit("change the kind of mask", ...changes);
  });
}

/** @returns {number[]} */
export function riggedFrames() {
  const { settings, footage } = subject();
  return settings.frames ?? [...Array(footage?.count ?? 1).keys()];
}

/** Returns frames as pipeline.yaml takes them, with runs such as 0-40. @param {number[]} frames */
function spelt(frames) {
  /** @type {number[][]} */
  const runs = [];
  for (const frame of [...new Set(frames)].sort((a, b) => a - b)) {
    const last = runs.at(-1);
    if (last?.[1] === frame - 1) last[1] = frame;
    else runs.push([frame, frame]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(", ");
}

export const rigFrame = () =>
  edit("rig this frame", [["frames"], spelt([...riggedFrames(), subject().frame])]);

function frameControls() {
  const { frame, settings } = subject();
  const others = riggedFrames().filter((each) => each !== frame);
  return [
    heading(`Frame ${frame}`),
    toggle("Rig it", riggedFrames().includes(frame), (on) =>
      on ? rigFrame() : edit("leave this frame out", [["frames"], spelt(others)]),
    ),
    toggle("Main view", settings.export?.view === frame, (on) =>
      edit(
        "choose the main view",
        [["export", "view"], on ? frame : null],
        [["frames"], spelt([...others, frame])],
      ),
    ),
  ];
}

function captureControls() {
  const { frame, settings } = subject();
  const fits = Object.entries(settings.fit ?? {});
  const capture = async () => {
    const name = freeName("captured", Object.keys(settings.fit ?? {}));
    const frames = [start ?? 0, frame].sort((a, b) => a - b).join("-");
    start = null;
    await edit("capture motion", [["fit", name], { frames }]);
  };
  const mark = () => {
    start = frame;
    choose();
  };
  return [
    heading("Capture its own motion"),
    hint("Scrub to where the move starts, then to where it ends."),
    wrapped(
      button(start === null ? "Start here" : `From ${start}`, mark),
      button("End here", capture, { disabled: start === null || start === frame }),
    ),
    ...fits.flatMap(([name, fit]) => [
      row(
        caption(`${name}: ${fit.from ?? spelt(fit.frames)}`),
        remover(name, () => setter("fit", name)(null)),
      ),
      !fit.from && toggle(`Loop ${name}`, Boolean(fit.loop), setter("fit", name, "loop")),
    ]),
  ];
}

/** @type {import("./stage.js").Mode} */
export const masks = {
  tool() {
    const name = chosenTool(tools());
    if (name === "Select") return select;
    return brush(
      name === "Erase" ? "Brush away what is not the subject" : "Brush in what is missing",
      name === "Erase",
      null,
    );
  },
  marks: () =>
    prompts()
      .filter(isHere)
      .flatMap((each) => [
        ...(each.box ? [rectangle([each.box.slice(0, 2), each.box.slice(2)])] : []),
        ...Object.entries({ include: "good", exclude: "broken" }).flatMap(([key, kind]) =>
          (each[key] ?? []).map((/** @type {number[]} */ [cx, cy]) =>
            svg("circle", { class: `dot ${kind}`, cx, cy }),
          ),
        ),
      ]),
  panel() {
    const { frame, label, footage } = subject();
    const here = prompts().findIndex(isHere);
    const painted = mask().replace?.[frame];
    return [
      heading("Mask"),
      kindChoice(),
      toolButtons(tools()),
      chosenTool(tools()) !== "Select" && brushSize(),
      here >= 0 &&
        row(
          caption("This frame's box and clicks"),
          remover("the prompt", () => setter(...PROMPTS)(without(prompts(), here))),
        ),
      painted &&
        row(
          caption("This frame is painted"),
          remover("the paint", () => setter("mask", "replace", label)(null)),
        ),
      ...((footage?.count ?? 1) > 1 ? [...frameControls(), ...captureControls()] : []),
    ];
  },
};

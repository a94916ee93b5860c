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
  slider,
  svg,
  toggle,
  wrapped,
} from "./dom.js";
import { act, ask, choose, edit, setter, state, subject, ui, without } from "./session.js";
import { box, rectangle } from "./stage.js";

/** @type {Record<string, string>} */
const KINDS = {
  sam: "SAM",
  colour: "plain backdrop",
  drawing: "drawing on paper",
  files: "files",
  polygons: "polygons",
};
export const MOST_CHOKE = 50;
const PROMPTS = ["mask", "sam", "prompts"];
/** The frame at which a range to capture starts. @type {number | null} */
let start = null;
let segmented = "";
/** A subject whose body is to be told from its first mask. */
let bodyless = "";

const mask = () => subject().settings.mask ?? {};
/** @returns {any[]} */
export const prompts = () => mask().sam?.prompts ?? [];
/** @returns {number} */
export const choke = () => subject().settings.layers?.choke ?? 0;
/** @param {number} pixels */
export const setChoke = (pixels) => edit("trim the edge", [["layers", "choke"], pixels || null]);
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
  if (!prompts().length && !subject().settings.body) bodyless = ui.subject;
  return edit("prompt SAM", [PROMPTS, changed]);
}

/** Has SAM open the frame on show and answer its prompts, whenever either has changed. */
async function segment() {
  const { name, frame, track_stamp } = subject();
  const now = JSON.stringify([name, frame, prompts().filter(isHere), track_stamp]);
  if (ui.segmenting || now === segmented) return;
  [segmented, ui.segmenting] = [now, true];
  const first = name === bodyless && prompts().length;
  try {
    await ask("segment", { subject: name, frame });
    choose({ segmenting: false, answers: ui.answers + 1 });
    if (!first) return;
    bodyless = "";
    const { body } = await ask("body", { subject: name, frame });
    if (body && ui.subject === name && !subject().settings.body) act("rebody", { name: body });
  } catch (error) {
    choose({ segmenting: false, message: /** @type {Error} */ (error).message });
  }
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

/** @returns {import("./session.js").Change} */
const rigging = () => [["frames"], spelt([...riggedFrames(), subject().frame])];
export const rigFrame = () => edit("rig this frame", rigging());

/** Whether the track has any reason to pass through the frame on show. */
function isOnTheWay() {
  const { frame, settings } = subject();
  const needed = [
    ...riggedFrames(),
    ...Object.values(settings.fit ?? {}).flatMap((fit) => fit.frames ?? []),
    ...prompts().flatMap((each) => (each.box ? [each.frame ?? 0] : [])),
  ];
  return needed.some((each) => each <= frame) && needed.some((each) => each >= frame);
}

function frameControls() {
  const { frame, settings, emitted } = subject();
  const main = settings.export?.view ?? (emitted && Number(emitted.view.slice(1)));
  const others = riggedFrames().filter((each) => each !== frame);
  const view = settings.export?.view === frame ? null : (settings.export?.view ?? null);
  const leaveOut = () =>
    others.length
      ? edit("leave this frame out", [["frames"], spelt(others)], [["export", "view"], view])
      : choose({ message: "A subject needs one rigged frame. Rig another first." });
  return [
    heading(`Frame ${frame}`),
    toggle("Rig it", riggedFrames().includes(frame), (on) => (on ? rigFrame() : leaveOut())),
    toggle("Main view", settings.export?.view === frame, (on) =>
      edit(
        "choose the main view",
        [["export", "view"], on ? frame : null],
        ...(riggedFrames().includes(frame) ? [] : [rigging()]),
      ),
    ),
    main !== null && hint(`The exported clips are posed from frame ${main}.`),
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
    if (name === "Select") {
      if (!ui.scrubbing) segment();
      const { frame, settings } = subject();
      if (settings.mask.replace?.[frame])
        return { tip: "Remove this frame's paint to use SAM on it" };
      return ui.segmenting && !ui.answers
        ? { ...select, tip: "Starting SAM… You can draw already" }
        : select;
    }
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
      mask().sam &&
        !isOnTheWay() &&
        hint("The track comes this far once you rig or capture this frame."),
      painted &&
        row(
          caption("This frame is painted"),
          remover("the paint", () => setter("mask", "replace", label)(null)),
        ),
      heading("Edge"),
      slider("Trim, pixels", choke(), [0, MOST_CHOKE], setChoke),
      hint("Takes a rim of background off the character, in every frame. The clip shows it."),
      ...((footage?.count ?? 1) > 1 ? [...frameControls(), ...captureControls()] : []),
    ];
  },
};

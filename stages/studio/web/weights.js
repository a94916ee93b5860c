// Weights mode: a bone's heat map, and regions held to a bone.

import { caption, choice, heading, hint, remover, row, spoken } from "./dom.js";
import { boneLines } from "./joints.js";
import { choose, edit, inFrame, override, setter, subject, ui, without } from "./session.js";
import { polygon } from "./stage.js";

const MOST_CORNERS = 40;

export const bones = () => subject().rig?.handles.map((handle) => handle.name) ?? [];

export function chosenBone() {
  if (!bones().includes(ui.bone)) ui.bone = bones()[0] ?? "";
  return ui.bone;
}

export const pickableBones = () =>
  chosenBone() ? boneLines("pick", (bone) => ({ onclick: () => choose({ bone }) })) : [];

/** @returns {{bone: string, polygon?: number[][]}[]} */
const held = () => override().hold ?? [];

/** @param {number[][]} points */
function hold(points) {
  const every = Math.ceil(points.length / MOST_CORNERS);
  const region = { bone: chosenBone(), polygon: points.filter((_, index) => index % every === 0) };
  if (region.polygon.length < 3) return;
  return edit(`hold to ${spoken(region.bone)}`, [inFrame("hold"), () => [...held(), region]]);
}

/** @type {import("./stage.js").Mode} */
export const weights = {
  overlay: () => ["heat", chosenBone()],
  tool: () =>
    chosenBone()
      ? {
          tip: `Draw round a part to hold it to ${spoken(chosenBone())}`,
          sketch: polygon,
          drag: hold,
        }
      : {},
  marks: () => [
    ...held().flatMap((each) => (each.polygon ? [polygon(each.polygon)] : [])),
    ...pickableBones(),
  ],
  panel: () => [
    heading("Heat map"),
    choice("Bone", bones(), chosenBone(), (bone) => choose({ bone })),
    hint(
      "Bright parts follow this bone, and dark parts do not. Click a bone in the picture to see its own.",
    ),
    heading("Held regions"),
    hint("A held region does not bend: a saddle, a backpack, antlers."),
    ...held().map(({ bone }, index) =>
      row(
        caption(`Held to ${spoken(bone)}`),
        remover(`region ${index + 1}`, () => setter(...inFrame("hold"))(without(held(), index))),
      ),
    ),
  ],
};

// Props mode: pictures that ride a bone.

import { button, choice, chooseFile, entry, heading, hint, spoken, svg } from "./dom.js";
import { address, edit, setter, subject, upload } from "./session.js";
import { box, handle } from "./stage.js";
import { bones, chosenBone, pickableBones } from "./weights.js";

const FIRST_SIZE = 0.2; // of the rig's width

/** @returns {[string, any][]} */
const all = () => Object.entries(subject().settings.props ?? {});

/** @param {File} file */
export function addProp(file) {
  const [left, , right] = box(Object.values(subject().rig?.joints ?? {}));
  upload("prop", file, { bone: chosenBone(), width: Math.max(FIRST_SIZE * (right - left), 10) });
}

/** @param {string} bone */
function endOf(bone) {
  const { rig } = subject();
  return rig?.joints[rig.handles.find((each) => each.name === bone)?.joints.at(-1) ?? ""];
}

/** Kept, so that a redraw does not load them again. @type {Map<string, Element>} */
const pictures = new Map();

/** Returns a prop's picture, with its pivot at the origin. @param {string} name @param {any} prop */
function pictureOf(name, { image, pivot }) {
  const href = address("picture/prop", { name, frame: 0, known: [image, pivot] });
  const place = pivot ? { class: "prop", x: -pivot[0], y: -pivot[1] } : { class: "prop centred" };
  if (!pictures.has(href)) pictures.set(href, svg("image", { href, ...place }));
  return pictures.get(href);
}

/** A prop's place is a pixel of the main view, so placing one makes this frame that view.
 * @param {string} name @param {number[]} at */
function place(name, at) {
  const { frame, footage } = subject();
  /** @type {import("./session.js").Change[]} */
  const view = (footage?.count ?? 1) > 1 ? [[["export", "view"], frame]] : [];
  return edit(`move ${name}`, [["props", name, "at"], at], ...view);
}

/** @type {import("./stage.js").Mode} */
export const props = {
  tool: () => ({
    tip: all().length
      ? "Drag a prop's point to place it"
      : "Click a bone, then drop a picture here",
  }),
  marks: () => [
    ...pickableBones(),
    ...all().flatMap(([name, prop]) => {
      const at = prop.at ?? endOf(prop.bone);
      if (!at) return [];
      const shown = svg("g", {}, pictureOf(name, prop));
      const put = (/** @type {number[]} */ to) =>
        shown.setAttribute("transform", `translate(${to}) scale(${prop.scale ?? 1})`);
      put(at);
      return [shown, handle(name, at, "doubtful", (to) => place(name, to), put)];
    }),
  ],
  panel: () => [
    heading("Props"),
    hint("A hat, a sword or a collar: a picture that rides one bone."),
    button(`Add to ${spoken(chosenBone())}…`, () => chooseFile(addProp), {
      class: "primary",
      disabled: !chosenBone(),
    }),
    ...all().flatMap(([name, prop]) => [
      heading(name),
      choice("Bone", bones(), prop.bone, setter("props", name, "bone")),
      entry("Scale", prop.scale, setter("props", name, "scale"), "number", "1"),
      entry("Depth", prop.depth, setter("props", name, "depth"), "number", "on its bone"),
      button("Remove", () => setter("props", name)(null), { "aria-label": `Remove ${name}` }),
    ]),
  ],
};

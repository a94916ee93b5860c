// What to do in the studio about each kind of problem that the review finds.

import { subject } from "./session.js";

const ON_JOINTS = "drag the joints of PART onto the picture's own";
const SECOND_LEG =
  "erase from PART what is not its own. If that is another leg, drag that leg's foot onto it in Joints";
const OF_THE_MOTION = ["smear", "fold", "float", "sink"];

/** By mode, then by kind. PART stands for the problem's part.
 * @type {Record<string, Record<string, string>>} */
const REMEDIES = {
  Mask: {
    fringe: "erase the background that clings to the outline, or trim it all round",
  },
  Joints: {
    smear: `${ON_JOINTS}. If it drags something along, erase that from it in Layers`,
    fold: ON_JOINTS,
    short: "drag the foot of PART to where the leg ends, even if that is hidden",
    gap: `${ON_JOINTS}. If some of it is cut off, paint that back in Mask`,
    float: "drag the last joints of PART onto its foot",
    sink: "drag the last joint of PART down to its sole",
    unfolded: `${ON_JOINTS}, or use a picture in which it stands`,
    missing: "press Add beside the limb, and click its tip",
    doubt: "drag each amber joint to where it belongs",
    facing: "choose the Facing",
  },
  Layers: {
    loose: "paint the piece into the layer that it touches, or erase it in Mask",
    crack: "select body, and paint across the ringed place",
    branch: SECOND_LEG,
    hole: SECOND_LEG,
    thick: SECOND_LEG,
    knob: "erase the swelling from PART",
    lump: "erase from PART what is not its own. If all of it is, move its joints in Joints",
    thorn: "erase the spike from PART, or paint it into the layer that it belongs to",
    stump: "select the leg that it belongs to, and paint over it",
    edge: "paint all that shows of PART, if its outline looks rough as it plays",
    painted: "paint all that shows of PART, so that less of it is made up",
  },
};

/** Returns the mode in which a problem is mended, and how.
 * @param {{kind: string, part: string, clip: string}} problem */
export function remedy({ kind, part, clip }) {
  const { props, clips } = subject().settings;
  if (props?.[part]) return { mode: "Props", text: "move PART, or give it another bone" };
  if (OF_THE_MOTION.includes(kind) && clips?.[clip]?.keys)
    return { mode: "Animate", text: "ease this pose. If other clips show it too, check Joints" };
  const mode = Object.keys(REMEDIES).find((each) => kind in REMEDIES[each]) ?? "Joints";
  return { mode, text: REMEDIES[mode][kind] ?? ON_JOINTS };
}

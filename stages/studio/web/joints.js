// Joints mode: the body, its facing, its limbs and where each joint is.

import {
  button,
  byId,
  caption,
  choice,
  heading,
  hint,
  html,
  menu,
  remover,
  row,
  spoken,
  svg,
  wrapped,
} from "./dom.js";
import { rigFrame, riggedFrames } from "./masks.js";
import {
  act,
  choose,
  edit,
  inFrame,
  needsBox,
  override,
  setter,
  state,
  subject,
  ui,
} from "./session.js";
import { handle } from "./stage.js";

/** @typedef {import("./session.js").Chain} Chain @typedef {import("./session.js").Change} Change */

const DOUBTFUL = 0.5;
const MOST_LISTED = 6;

/** Returns where each joint is. One just moved is shown there until the rig catches up.
 * @returns {Record<string, number[]>} */
function places() {
  const { rig } = subject();
  const { phase, failures } = state.build;
  const waiting = !rig || ["frame", "stopped"].includes(phase) || failures.length;
  return { ...rig?.joints, ...(waiting ? override().joints : {}) };
}

/** @param {string} joint */
const chainOf = (joint) => subject().plan.chains.find((chain) => chain.joints.includes(joint));
/** @param {Chain} chain */
const tipOf = (chain) => chain.joints[chain.joints.length - 1];
/** @param {string} joint */
const sideOf = (joint) => `side-${chainOf(joint)?.side ?? "middle"}`;

/** @param {string} joint */
const isDoubtful = (joint) =>
  !override().joints?.[joint] && (subject().rig?.confidence[joint] ?? 1) < DOUBTFUL;

/** A button that leads to a joint's handle. @param {string} joint */
const finder = (joint) =>
  button(
    spoken(joint),
    () =>
      byId("marks")
        .querySelector(`[data-key="${CSS.escape(spoken(joint))}"]`)
        ?.focus(),
    {
      class: "chip check",
      "aria-label": `Find ${spoken(joint)}`,
    },
  );

/** @param {(bone: string) => Record<string, any>} more @param {string} kind */
export function boneLines(kind = "", more = () => ({})) {
  const at = places();
  const bones = subject().rig?.handles.filter((each) => each.kind === "bone") ?? [];
  return bones.map(({ name, joints: [start, end] }) => {
    const [[x1, y1], [x2, y2]] = [at[start], at[end]];
    const chosen = kind && name === ui.bone ? "chosen" : "";
    const ends = { x1, y1, x2, y2, "data-1": start, "data-2": end };
    return svg("line", { class: `bone ${kind || sideOf(end)} ${chosen}`, ...ends, ...more(name) });
  });
}

/** @param {string} limb */
function notAbsent(limb) {
  const rest = (override().absent ?? []).filter((/** @type {string} */ name) => name !== limb);
  return rest.length ? rest : null;
}

/** @param {string} joint @param {number[]} point */
function place(joint, point) {
  const label = `move ${spoken(joint)}`;
  const added = subject().rig?.handles.find(
    (each) => override().handles?.[each.name] && each.joints.includes(joint),
  );
  if (added) {
    const points = added.joints.map((name) => (name === joint ? point : places()[name]));
    return edit(label, [
      inFrame("handles", added.name, added.kind),
      added.kind === "point" ? point : points,
    ]);
  }
  const limb = chainOf(joint)?.name ?? "";
  /** @type {Change[]} */
  const restored = override().absent?.includes(limb) ? [[inFrame("absent"), notAbsent(limb)]] : [];
  return edit(label, [inFrame("joints", joint), point], ...restored);
}

/** @param {Chain} limb */
function remove(limb) {
  const own = limb.joints.filter((joint) => chainOf(joint) === limb);
  /** @type {Change[]} */
  const freed = own.map((joint) => [inFrame("joints", joint), null]);
  edit(
    `remove ${spoken(limb.name)}`,
    [inFrame("absent"), [...(notAbsent(limb.name) ?? []), limb.name]],
    ...freed,
  );
}

/** Each tip is placed under the other's name, and placed joints change sides with it.
 * @param {Chain} near @param {Chain} far */
function swap(near, far) {
  const given = {
    ...override().joints,
    [tipOf(near)]: places()[tipOf(near)],
    [tipOf(far)]: places()[tipOf(far)],
  };
  const pairs = near.joints.flatMap((joint, index) => [
    [joint, far.joints[index]],
    [far.joints[index], joint],
  ]);
  /** @type {Change[]} */
  const changes = pairs.map(([to, from]) => [
    inFrame("joints", to),
    given[from]?.map(Math.round) ?? null,
  ]);
  edit("swap near and far", ...changes);
}

/** The joints that rig a frame from nothing: the trunk's ends, then each chain's tip. */
function essentials() {
  const { chains } = subject().plan;
  const tips = chains.filter((chain) => chain.role !== "neck").map(tipOf);
  return chains.length ? [chains[0].joints[0], ...tips] : [];
}

/** @param {Chain} limb */
function limbRow(limb) {
  const { rig, plan } = subject();
  const [found, name] = [rig?.roles[limb.name] === "found", spoken(limb.name)];
  const twin = plan.chains.find((chain) => chain.name === limb.twin);
  const swappable = found && limb.side === "near" && twin && rig?.roles[twin.name] === "found";
  const adding = { "aria-label": `Add ${name}`, "aria-pressed": ui.placing === tipOf(limb) };
  return row(
    caption(
      rig?.roles[limb.name] === "merged" ? `${name} (hidden)` : name,
      found ? `side-${limb.side}` : "hint",
    ),
    swappable &&
      button("Swap", () => swap(limb, twin), {
        "aria-label": `Swap ${name} and far`,
        title: "Swap near and far",
      }),
    found
      ? remover(name, () => remove(limb))
      : button("Add", () => choose({ placing: tipOf(limb) }), adding),
  );
}

const next = () =>
  ui.placing || (subject().refusal && essentials().find((joint) => !places()[joint])) || "";

/** @type {import("./stage.js").Mode} */
export const joints = {
  tool() {
    if (needsBox()) return { tip: "First box the subject, in Mask" };
    const joint = next();
    if (!joint)
      return {
        tip: subject().rig ? "Drag a joint to where it belongs. Amber ones are doubtful" : "",
      };
    const click = (/** @type {number[]} */ point) => {
      ui.placing = "";
      return place(joint, point);
    };
    return { tip: `Click the ${spoken(joint)}`, click };
  },
  marks() {
    const [lines, others] = [boneLines(), Object.values(places())];
    const dots = Object.entries(places()).map(([joint, point]) => {
      const given = override().joints?.[joint];
      const kind = `${sideOf(joint)} ${given ? "given" : ""} ${isDoubtful(joint) ? "doubtful" : ""}`;
      const stretch = (/** @type {number[]} */ [x, y]) => {
        for (const line of lines) {
          for (const end of [1, 2].filter((each) => line.getAttribute(`data-${each}`) === joint)) {
            line.setAttribute(`x${end}`, x);
            line.setAttribute(`y${end}`, y);
          }
        }
      };
      return handle(spoken(joint), point, kind, (to) => place(joint, to), stretch, others);
    });
    return [...lines, ...dots];
  },
  panel() {
    const { settings, plan, rig, refusal, frame } = subject();
    if (!riggedFrames().includes(frame)) {
      return [
        heading("Joints"),
        hint("This frame is not rigged."),
        button("Rig this frame", rigFrame, { class: "primary" }),
      ];
    }
    const all = [...new Set(plan.chains.flatMap((chain) => chain.joints))];
    const doubts = Object.keys(places())
      .filter(isDoubtful)
      .sort((a, b) => rig.confidence[a] - rig.confidence[b])
      .slice(0, MOST_LISTED);
    const facing = override().facing ?? settings.facing ?? "auto";
    return [
      refusal && heading("Not rigged"),
      refusal && html("p", { class: "broken" }, refusal.split("\n")[0]),
      heading("Body"),
      choice("Body", state.bodies, settings.body ?? "quadruped", (name) => act("rebody", { name })),
      choice("Facing", ["auto", "left", "right", "front"], facing, setter(...inFrame("facing"))),
      rig && facing === "auto" && hint(`Seen as facing ${rig.facing}.`),
      ...(rig?.warnings ?? [])
        .filter((text) => text.includes("set body:"))
        .map((text) => html("p", { class: "check" }, text.split(" If ")[0])),
      doubts.length > 0 && heading("Most doubtful"),
      doubts.length > 0 && wrapped(...doubts.map(finder)),
      heading("Limbs"),
      ...plan.chains.filter((chain) => chain.limb).map(limbRow),
      heading("Your joints"),
      row(menu("Place a joint", all, next() || "Place a joint…", (placing) => choose({ placing }))),
      ...Object.keys(override().joints ?? {}).map((joint) =>
        row(
          caption(spoken(joint)),
          remover(`your ${spoken(joint)}`, () => setter(...inFrame("joints", joint))(null)),
        ),
      ),
    ];
  },
};

// Animate mode: tuning a built-in clip, and posing the keys of one's own.

import {
  arrow,
  button,
  byId,
  choice,
  entry,
  follow,
  freeName,
  heading,
  hint,
  html,
  refill,
  slider,
  spoken,
  toggle,
  wrapped,
} from "./dom.js";
import { chosenClip, clips, player } from "./playback.js";
import { choose, edit, setter, state, subject, ui } from "./session.js";

/** Channels, by the role that a body needs for them. @type {Record<string, Record<string, string[]>>} */
const GROUPS = {
  Trunk: {
    trunk: ["pitch", "arch", "lean", "rise", "shift", "air", "topple", "breath"],
    leg: ["crouch", "sit", "fold", "kneel", "limp"],
  },
  "Head and tail": { head: ["neck", "head", "push", "graze"], tail: ["tail", "whip"] },
  Limbs: {
    leg: ["step", "lift", "swing", "roll"],
    arm: ["reach", "hail", "guard", "arms", "elbows"],
    wing: ["wings"],
    fin: ["fins"],
  },
};
const LEAST_GAP = 0.02;
let limb = "all";

const own = () => subject().settings.clips?.[chosenClip()] ?? {};
/** @returns {any[]} */
const keys = () => own().keys ?? [];
const chosenKey = () => Math.min(ui.key, keys().length - 1);
/** @param {number} time */
const rounded = (time) => Math.round(time * 100) / 100;

/** @param {string} label @param {() => any[]} changed */
function saveKeys(label, changed) {
  const sorted = () => changed().sort((a, b) => a.at - b.at);
  return edit(label, [["clips", chosenClip(), "keys"], sorted]);
}

/** @param {string} label @param {(key: any) => object} change */
function changeKey(label, change, index = chosenKey()) {
  return saveKeys(label, () =>
    keys().map((key, at) => (at === index ? { ...key, ...change(key) } : key)),
  );
}

/** @param {number} index */
function pick(index) {
  player.seek(keys()[index].at, false);
  choose({ key: index });
}

/** @param {number} index @param {number} time */
async function moveKey(index, time) {
  const at = rounded(Math.max(time, 0));
  await changeKey("move a key", () => ({ at }), index);
  pick(
    Math.max(
      keys().findIndex((key) => key.at === at),
      0,
    ),
  );
}

async function addKey() {
  const here = rounded(Math.min(player.time, player.duration));
  const taken = keys().some((key) => Math.abs(key.at - here) < LEAST_GAP);
  const at = taken ? rounded(keys()[keys().length - 1].at + 0.5) : here;
  await saveKeys("add a key", () => [...keys(), { at }]);
  pick(
    Math.max(
      keys().findIndex((key) => key.at === at),
      0,
    ),
  );
}

async function addClip() {
  const clip = freeName("my_clip", clips());
  await edit("add a clip", [["clips", clip], { keys: [{ at: 0 }, { at: 1 }] }]);
  player.seek(1, false);
  choose({ clip, key: 1 });
}

/** @param {string | null} clip */
async function rename(clip) {
  if (!clip || clips().includes(clip))
    return choose({ message: "Give the clip a name that no other has." });
  await edit("rename a clip", [["clips", clip], own()], [["clips", chosenClip()], null]);
  if (clips().includes(clip)) choose({ clip });
}

/** A channel keeps its value until a key changes it. @param {string} channel */
function channelSlider(channel) {
  const { least, most, by_limb } = state.channels[channel];
  const values = keys()
    .slice(0, chosenKey() + 1)
    .map((key) => (by_limb ? key[channel]?.[limb] : key[channel]));
  return slider(
    channel,
    values.filter((value) => value != null).at(-1) ?? 0,
    [least, most],
    (value) => {
      player.seek(keys()[chosenKey()].at, false);
      changeKey(`pose ${channel}`, (key) => ({
        [channel]: by_limb ? { ...key[channel], [limb]: value } : value,
      }));
    },
  );
}

function keyControls() {
  const { chains } = subject().plan;
  const [index, key] = [chosenKey(), keys()[chosenKey()]];
  const limbs = chains.filter((chain) => chain.side && ["leg", "arm"].includes(chain.role));
  const role = limbs.find((chain) => chain.name === limb)?.role;
  const has = (/** @type {string} */ wanted) =>
    chains.some((chain) => chain.role === wanted) &&
    !(role && role !== wanted && ["leg", "arm"].includes(wanted));
  const chooseLimb = (/** @type {string} */ name) => {
    limb = name;
    choose();
  };
  return [
    heading(`Key ${index + 1} of ${keys().length}`),
    entry("At, seconds", key.at, (time) => moveKey(index, time ?? 0)),
    choice("Ease", ["smooth", "linear", "in", "out"], key.ease ?? "smooth", (ease) =>
      changeKey("ease a key", () => ({ ease })),
    ),
    button("Delete key", () =>
      saveKeys("delete a key", () => keys().filter((_, at) => at !== index)),
    ),
    ...Object.entries(GROUPS).flatMap(([title, roles]) => [
      heading(title),
      title === "Limbs" &&
        choice("Limb", ["all", ...limbs.map((chain) => chain.name)], limb, chooseLimb),
      ...Object.entries(roles).flatMap(([needed, channels]) =>
        has(needed) ? channels.map(channelSlider) : [],
      ),
    ]),
  ];
}

function tuning() {
  const clip = chosenClip();
  const base = subject().plan.clips[own().from ?? (keys().length ? "" : clip)];
  if (!base) return [];
  return [
    slider("Speed", own().speed ?? 1, [0.1, 3], setter("clips", clip, "speed")),
    base.gait && slider("Stride", own().stride ?? 1, [0.2, 1.5], setter("clips", clip, "stride")),
    slider("Head carriage", own().carriage ?? 0, [-60, 60], setter("clips", clip, "carriage")),
  ];
}

/** Draws the keys as diamonds over the time slider. */
export function drawKeys() {
  const diamonds = keys().map((key, index) => {
    const length = Math.max(player.duration, keys()[keys().length - 1].at) || 1;
    const node = button("", () => pick(index), {
      "aria-label": `Key ${index + 1}`,
      "aria-pressed": index === chosenKey(),
    });
    let at = key.at;
    const move = (/** @type {PointerEvent} */ event) => {
      const { x, width } = byId("keys").getBoundingClientRect();
      at = Math.max(((event.clientX - x) / width) * length, 0);
      node.style.left = `${(100 * at) / length}%`;
    };
    node.style.left = `${(100 * at) / length}%`;
    node.addEventListener("pointerdown", () =>
      follow(move, () => (Math.abs(at - key.at) > LEAST_GAP ? moveKey(index, at) : pick(index))),
    );
    node.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
      const step = arrow(event)?.[0];
      if (step) moveKey(index, at + step * LEAST_GAP);
    });
    return node;
  });
  refill(byId("keys"), ui.mode === "Animate" ? diamonds : []);
}

/** @type {import("./stage.js").Mode} */
export const animate = {
  panel() {
    const { plan, settings } = subject();
    const clip = chosenClip();
    const [builtIn, fixed] = [
      clip in plan.clips,
      settings.fit?.[clip] || own().motion || own().bvh,
    ];
    const keyOver = async () => {
      if (builtIn && !keys().length && !own().from)
        await edit("key over a clip", [["clips", clip, "from"], clip]);
      await addKey();
    };
    return [
      heading(spoken(clip)),
      wrapped(
        button("New clip", addClip),
        !fixed && button("Add key", keyOver),
        settings.clips?.[clip] &&
          button(builtIn ? "Reset" : "Delete", () => setter("clips", clip)(null)),
      ),
      fixed && hint("This clip follows footage or a file."),
      !builtIn && settings.clips?.[clip] && html("div", {}, entry("Name", clip, rename, "text")),
      !builtIn && !fixed && toggle("Loop", Boolean(own().loop), setter("clips", clip, "loop")),
      ...(fixed ? [] : tuning()),
      ...(keys().length
        ? keyControls()
        : [
            heading("Size"),
            entry("Height, metres", settings.height, setter("height"), "number", "usual"),
          ]),
      hint("Pause, then pull a foot or the head to test the bend."),
    ];
  },
};

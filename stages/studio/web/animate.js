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
import { chosenClip, clips, isKeyable, player, saveKey } from "./playback.js";
import { ask, choose, edit, setter, state, subject, ui, without } from "./session.js";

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
const SAME_KEY = 0.03;
let limb = "all";
/** The keys up to one that would be set between two others, as the server last worked them out. */
const between = { of: "", asking: false, keys: /** @type {any[]} */ ([]) };

const own = () => subject().settings.clips?.[chosenClip()] ?? {};
/** @returns {any[]} */
const keys = () => own().keys ?? [];
const moment = () => (player.playing ? ui.moment : player.time);

/** Returns the index of the key under the playhead, or -1. It is the one that a drag would set. */
function chosenKey() {
  const gaps = keys().map((key) => Math.abs(key.at - moment()));
  return gaps.findIndex((gap) => gap <= SAME_KEY && gap === Math.min(...gaps));
}

/** @param {number} time */
const rounded = (time) => Math.round(time * 100) / 100;

/** @param {string} label @param {() => any[] | null} changed */
function setKeys(label, changed) {
  const sorted = () => changed()?.sort((a, b) => a.at - b.at) ?? null;
  return edit(label, [["clips", chosenClip(), "keys"], sorted]);
}

/** @param {string} label @param {(key: any) => object} change */
function changeKey(label, change, index = chosenKey()) {
  return setKeys(label, () =>
    keys().map((key, at) => (at === index ? { ...key, ...change(key) } : key)),
  );
}

/** @param {number} index */
function pick(index) {
  player.seek(keys()[index].at, false);
  choose({ moment: player.time });
}

/** @param {number} index @param {number} time */
async function moveKey(index, time) {
  const at = rounded(Math.max(time, 0));
  player.seek(at, false);
  const moved = await changeKey("move a key", () => ({ at }), index);
  pick(moved ? keys().findIndex((key) => key.at === at) : index);
}

/** @param {string} label @param {number} time @param {(string | number)[][]} values */
function setKey(label, time, values = []) {
  const clip = chosenClip();
  return saveKey(label, () => ask("key", { clip, time, values }));
}

/** Where there is one already, the new key goes after the last. */
function addKey() {
  const here = Math.min(player.time, player.duration);
  const taken = keys().some((key) => Math.abs(key.at - here) <= SAME_KEY);
  return setKey("add a key", taken ? keys()[keys().length - 1].at + 0.5 : here);
}

async function addClip() {
  const clip = freeName("my_clip", clips());
  await edit("add a clip", [["clips", clip], { keys: [{ at: 0 }, { at: 1 }] }]);
  player.seek(0.5, false);
  choose({ clip, moment: player.time });
}

/** @param {string | null} clip */
async function rename(clip) {
  if (!clip || clips().includes(clip))
    return choose({ message: "Give the clip a name that no other has." });
  await edit("rename a clip", [["clips", clip], own()], [["clips", chosenClip()], null]);
  if (clips().includes(clip)) choose({ clip });
}

/** Returns the keys that make the pose under the playhead. */
function keysSoFar() {
  if (chosenKey() >= 0) return keys().slice(0, chosenKey() + 1);
  const asked = { clip: chosenClip(), time: moment() };
  const now = JSON.stringify([asked, keys()]);
  if (now !== between.of && !between.asking) {
    Object.assign(between, { of: now, asking: true });
    ask("key", asked)
      .then(({ keys, index }) => keys.slice(0, index + 1))
      .catch(() => [])
      .then((keys) => {
        Object.assign(between, { keys, asking: false });
        choose();
      });
  }
  return between.keys;
}

/** A channel keeps its value until a key changes it. @param {string} channel */
function channelSlider(channel) {
  const { least, most, by_limb } = state.channels[channel];
  const values = keysSoFar().map((key) => (by_limb ? key[channel]?.[limb] : key[channel]));
  return slider(
    channel,
    values.filter((value) => value != null).at(-1) ?? 0,
    [least, most],
    (value) => setKey(`pose ${channel}`, moment(), [[channel, by_limb ? limb : "", value]]),
  );
}

function keyFields() {
  const [index, key] = [chosenKey(), keys()[chosenKey()]];
  if (!key)
    return [
      heading(`No key at ${moment().toFixed(2)} s`),
      hint("A drag or a slider sets one here."),
    ];
  return [
    heading(`Key ${index + 1} of ${keys().length}`),
    entry("At, seconds", key.at, (time) => moveKey(index, time ?? 0)),
    choice("Ease", ["smooth", "linear", "in", "out"], key.ease ?? "smooth", (ease) =>
      changeKey("ease a key", () => ({ ease })),
    ),
    button("Delete key", () => setKeys("delete a key", () => without(keys(), index))),
  ];
}

function keyControls() {
  const { chains } = subject().plan;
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
    ...keyFields(),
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
  refill(byId("keys"), ui.mode === "Animate" ? [...ruler(), ...diamonds] : []);
}

function ruler() {
  const step = [0.1, 0.25, 0.5, 1, 5, 20].find((each) => player.duration / each <= 8) ?? 60;
  return Array.from({ length: Math.ceil(player.duration / step + 1e-6) }, (_, index) => {
    const label = html("span", { "aria-hidden": true }, String(rounded(index * step)));
    label.style.left = `${(100 * index * step) / player.duration}%`;
    return label;
  });
}

/** @param {PointerEvent} event */
function scrub(event) {
  const { x, width } = byId("keys").getBoundingClientRect();
  const share = Math.min(Math.max((event.clientX - x) / width, 0), 1);
  player.seek(rounded(share * player.duration), false);
}

byId("keys").addEventListener("pointerdown", (/** @type {PointerEvent} */ event) => {
  if (event.button || /** @type {Element} */ (event.target).matches("button")) return;
  scrub(event);
  follow(scrub, () => {});
});

/** @type {import("./stage.js").Mode} */
export const animate = {
  panel() {
    const { plan, settings } = subject();
    const clip = chosenClip();
    const [builtIn, fixed] = [clip in plan.clips, !isKeyable()];
    return [
      heading(spoken(clip)),
      wrapped(
        button("New clip", addClip),
        !fixed && button("Add key", addKey),
        settings.clips?.[clip] &&
          button(builtIn ? "Reset" : "Delete", () => setter("clips", clip)(null)),
      ),
      hint(
        fixed
          ? "This clip follows footage or a file."
          : "Pause, and drag a foot, the head, the tail or the body. That sets a key at this moment.",
      ),
      !builtIn && settings.clips?.[clip] && html("div", {}, entry("Name", clip, rename, "text")),
      !builtIn && !fixed && toggle("Loop", Boolean(own().loop), setter("clips", clip, "loop")),
      ...(fixed ? [] : tuning()),
      ...(keys().length
        ? keyControls()
        : [
            heading("Size"),
            entry("Height, metres", settings.height, setter("height"), "number", "usual"),
          ]),
    ];
  },
};

// The clip beside the picture: it is posed again whenever the rig or its settings change.

import { Player } from "../../spine/preview/player.js";
import { arrow, byId, follow, html, refill, spoken } from "./dom.js";
import { riggedFrames } from "./masks.js";
import { ask, choose, subject, ui } from "./session.js";

const PULL_STEP = 6; // CSS pixels an arrow key

export const player = new Player(byId("canvas"), drawn);
let shown = "";
let posing = false;
/** The reel that a pull has put aside. @type {typeof player.reel} */
let aside = null;
/** @type {{name: string, target: number[]} | null} */
let wanted = null;
let pulling = false;

export function clips() {
  const { plan, settings } = subject();
  return Object.keys({ ...plan.clips, ...settings.fit, ...settings.clips });
}

export const chosenClip = () => (clips().includes(ui.clip) ? ui.clip : (clips()[0] ?? ""));

/** The frame on show, or the main view while one that is not rigged is. */
function playedFrame() {
  const { frame, emitted } = subject();
  if (riggedFrames().includes(frame)) return frame;
  return emitted ? Number(emitted.view.slice(1)) : riggedFrames()[0];
}

export const togglePlay = () => player.seek(player.time, !player.playing);

function drawn() {
  byId("time").value = player.time / (player.duration || 1);
  byId("clock").textContent = `${player.time.toFixed(2)} s`;
  const verb = player.playing ? "Pause" : "Play";
  if (byId("play").textContent !== verb) byId("play").textContent = verb;
  const pulls = byId("pulls");
  const names = Object.keys(player.tips);
  if (pulls.dataset.names !== names.join()) refill(pulls, names.map(pullButton));
  pulls.dataset.names = names.join();
  pulls.hidden = player.playing;
  for (const [index, [x, y]] of Object.values(player.tips).entries()) {
    Object.assign(pulls.children[index].style, { left: `${x}px`, top: `${y}px` });
  }
}

/** @param {string} name */
function pullButton(name) {
  const corner = () => byId("canvas").getBoundingClientRect();
  const move = (/** @type {PointerEvent} */ event) =>
    pull(name, [event.clientX - corner().x, event.clientY - corner().y]);
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const step = arrow(event);
    if (step)
      pull(
        name,
        player.tips[name].map((at, axis) => at + PULL_STEP * step[axis]),
      );
  };
  const title = `Pull ${spoken(name)}`;
  const onpointerdown = () => follow(move, release);
  return html("button", {
    type: "button",
    title,
    "aria-label": title,
    "data-key": name,
    onpointerdown,
    onkeydown,
    onblur: release,
  });
}

/** @param {string} name @param {number[]} pixel */
async function pull(name, pixel) {
  aside ??= player.reel;
  wanted = { name, target: player.toWorld(pixel) };
  if (pulling) return;
  pulling = true;
  for (let sent = null; wanted && wanted !== sent; ) {
    sent = wanted;
    const answer = await ask("pull", { ...sent, frame: playedFrame() }).catch(() => null);
    if (answer && wanted) player.show(null, answer.reel, false);
  }
  pulling = false;
}

function release() {
  if (aside) player.show(null, aside, false);
  [aside, wanted] = [null, null];
}

/** One request at a time, and then another if anything changed meanwhile. */
async function pose() {
  if (posing || !subject()) return;
  const frame = playedFrame();
  const { name, stamp, emitted_stamp, settings } = subject();
  const clip = chosenClip();
  const own = settings.clips?.[clip];
  const emitted = settings.fit?.[clip] || own?.motion;
  const rig = emitted || frame !== subject().frame ? emitted_stamp : stamp.split("-").at(-1);
  const now = JSON.stringify([
    name,
    frame,
    clip,
    rig,
    own,
    settings.props,
    settings.height,
    settings.hoofed,
  ]);
  if (now === shown) return;
  [shown, posing] = [now, true];
  try {
    const { kit, reel } = await ask("clip", {
      subject: name,
      frame,
      name: clip,
      known: player.kit?.stamp ?? "",
    });
    await player.show(kit, reel);
    byId("unplayable").textContent = "";
    byId("canvas").dataset.shown = now;
  } catch (error) {
    player.show(null, null);
    byId("unplayable").textContent = subject()?.refusal
      ? "This frame plays once it is rigged."
      : /** @type {Error} */ (error).message;
  }
  [posing, aside] = [false, null];
  choose();
}

export function drawPlayback() {
  const names = JSON.stringify(clips());
  if (byId("clip").dataset.names !== names)
    refill(
      byId("clip"),
      clips().map((name) => new Option(name, name)),
    );
  byId("clip").dataset.names = names;
  byId("clip").value = chosenClip();
  pose();
}

byId("clip").addEventListener("change", () => {
  player.seek(0, true);
  choose({ clip: byId("clip").value, key: 0 });
});
byId("play").addEventListener("click", togglePlay);
byId("time").addEventListener("input", () =>
  player.seek(byId("time").value * player.duration, false),
);

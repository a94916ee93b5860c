// The clip beside the picture: it is posed again whenever the rig or its settings change.

import { Player } from "../../spine/preview/player.js";
import { byId, refill } from "./dom.js";
import { drawGrips } from "./pulls.js";
import { ask, choose, editWith, subject, ui } from "./session.js";

export const player = new Player(byId("canvas"), drawn);
let [shown, framed] = ["", ""];
let posing = false;

export function clips() {
  const { plan, settings } = subject();
  return Object.keys({ ...plan.clips, ...settings.fit, ...settings.clips });
}

export const chosenClip = () => (clips().includes(ui.clip) ? ui.clip : (clips()[0] ?? ""));

export function togglePlay() {
  player.hold(null);
  player.seek(player.time, !player.playing);
}

function drawn() {
  byId("time").value = player.time / (player.duration || 1);
  byId("clock").textContent = `${player.time.toFixed(2)} s`;
  const verb = player.playing ? "Pause" : "Play";
  if (byId("play").textContent !== verb) byId("play").textContent = verb;
  drawGrips();
  if (!player.playing && player.time !== ui.moment) choose({ moment: player.time });
}

/** Whether the clip is made of poses, rather than taken from footage or a file. */
export function isKeyable() {
  const { settings } = subject();
  const own = settings.clips?.[chosenClip()];
  return Boolean(chosenClip()) && !(settings.fit?.[chosenClip()] || own?.motion || own?.bvh);
}

/** Saves the keys that the server worked out, and goes to the one that was set.
 * @param {string} label @param {() => any} worked */
export function saveKey(label, worked) {
  const clip = chosenClip();
  return editWith(label, async () => {
    const { keys, base, index } = await worked();
    player.seek(keys[index].at, false);
    return [
      [["clips", clip, "from"], base],
      [["clips", clip, "keys"], keys],
    ];
  });
}

/** One request at a time, and then another if anything changed meanwhile. */
async function pose() {
  if (posing || !subject()) return;
  const { name, played: frame, puppet_stamp, emitted_stamp, settings } = subject();
  const clip = chosenClip();
  const own = settings.clips?.[clip];
  const emitted = settings.fit?.[clip] || own?.motion;
  const rig = emitted ? emitted_stamp : puppet_stamp;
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
    const scene = JSON.stringify([name, frame, clip, rig]);
    await player.show(kit, reel, scene !== framed);
    framed = scene;
    byId("unplayable").textContent = "";
    byId("canvas").dataset.shown = now;
  } catch (error) {
    player.show(null, null);
    byId("unplayable").textContent = subject()?.refusal
      ? "This frame plays once it is rigged."
      : /** @type {Error} */ (error).message;
  }
  posing = false;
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
  if (byId("clip").value !== chosenClip()) byId("clip").value = chosenClip();
  pose();
}

byId("clip").addEventListener("change", () => {
  player.seek(0, true);
  choose({ clip: byId("clip").value, moment: 0 });
});
byId("play").addEventListener("click", togglePlay);
byId("canvas").addEventListener("click", () => player.seek(player.time, false));
byId("time").addEventListener("input", () =>
  player.seek(byId("time").value * player.duration, false),
);

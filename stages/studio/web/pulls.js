// The grips on the paused character. Dragging one sets a key in Animate, and elsewhere tests a bend.

import { arrow, byId, follow, html, refill, spoken } from "./dom.js";
import { chosenClip, isKeyable, player, saveKey } from "./playback.js";
import { ask, choose, subject, ui } from "./session.js";

const STEP = 6; // CSS pixels an arrow key

/** Where the grip in hand should be, in CSS pixels. @type {{name: string, pixel: number[]} | null} */
let wanted = null;
/** The server's last answer, once it has caught up with `wanted`. @type {Promise<any> | null} */
let posed = null;
let asking = false;

const keying = () => ui.mode === "Animate" && isKeyable();

async function catchUp() {
  let answer = null;
  asking = true;
  for (let sent = null; wanted && wanted !== sent; ) {
    sent = wanted;
    const moment = { frame: subject().played, clip: chosenClip(), time: player.time };
    const pulled = { name: sent.name, target: player.toWorld(sent.pixel) };
    answer = await ask(keying() ? "drag" : "pull", { ...moment, ...pulled }).catch((error) =>
      choose({ message: error.message }),
    );
    if (answer) player.hold(answer.reel.frames[0]);
  }
  asking = false;
  return answer;
}

/** @param {string} name @param {number[]} pixel */
function pull(name, pixel) {
  wanted = { name, pixel };
  if (!asking) posed = catchUp();
}

/** @param {string} name */
async function letGo(name) {
  const answer = await posed;
  if (!posed) return;
  [wanted, posed] = [null, null];
  if (!(answer?.keys && (await saveKey(`pose ${spoken(name)}`, () => answer)))) player.hold(null);
}

/** @param {string} name */
function grip(name) {
  const move = (/** @type {PointerEvent} */ event) => {
    const corner = byId("canvas").getBoundingClientRect();
    pull(name, [event.clientX - corner.x, event.clientY - corner.y]);
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const [step, from] = [arrow(event), wanted?.pixel ?? player.tips[name]];
    if (step) pull(name, [from[0] + STEP * step[0], from[1] + STEP * step[1]]);
  };
  return html("button", {
    type: "button",
    class: name.endsWith("far") ? "side-far" : name.endsWith("near") ? "side-near" : "",
    title: spoken(name),
    "aria-label": `Pull ${spoken(name)}`,
    "data-key": name,
    onpointerdown: () => follow(move, () => letGo(name)),
    onkeydown,
    onkeyup: () => keying() && letGo(name),
    onblur: () => letGo(name),
  });
}

export function drawGrips() {
  const [grips, names] = [byId("pulls"), Object.keys(player.tips)];
  if (grips.dataset.names !== names.join()) refill(grips, names.map(grip));
  grips.dataset.names = names.join();
  grips.hidden = player.playing;
  for (const [index, [x, y]] of Object.values(player.tips).entries()) {
    Object.assign(grips.children[index].style, { left: `${x}px`, top: `${y}px` });
  }
}

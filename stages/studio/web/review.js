// What the review found. Each problem leads to its frame, place, clip and moment.

import { heading, hint, html } from "./dom.js";
import { player } from "./playback.js";
import { choose, show, state, subject, ui } from "./session.js";

/** @type {Record<string, string>} */
const VERDICTS = { good: "Looks good", check: "Worth a look", broken: "Needs mending" };
const OF_LAYERS = ["loose", "crack", "branch", "hole", "stump", "edge", "thorn", "thick", "lump"];

/** @param {any} problem */
function visit({ view, place, clip, time, kind, part }) {
  const frame = Number(view.slice(1));
  if (frame !== ui.frame) show(ui.subject, frame);
  if (clip) player.seek(time ?? 0, false);
  const mode = OF_LAYERS.includes(kind) ? "Layers" : "Joints";
  choose({ mode, ring: place, clip: clip ?? ui.clip, layer: part ?? ui.layer });
}

export function reviewPanel() {
  const { review } = subject();
  const { phase, failures } = state.build;
  if (!review)
    return [
      heading("Review"),
      hint("Once the clips are built, what a viewer would notice is listed here."),
    ];
  const current = phase === "idle" && !failures.length;
  return [
    heading(current ? "Review" : "Review of an earlier build"),
    html("p", { class: review.verdict }, VERDICTS[review.verdict]),
    ...review.problems.map((problem, index) =>
      html(
        "button",
        {
          type: "button",
          class: `problem ${problem.verdict}`,
          "data-key": index,
          onclick: () => visit(problem),
        },
        html("span", {}, problem.sentence),
      ),
    ),
  ];
}

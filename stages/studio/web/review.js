// What the review found. Each problem leads to its frame, place, clip and moment.

import { button, heading, hint, html, spoken } from "./dom.js";
import { choke, MOST_CHOKE, setChoke } from "./masks.js";
import { player } from "./playback.js";
import { remedy } from "./remedies.js";
import { choose, show, state, subject, ui } from "./session.js";

/** @type {Record<string, string>} */
const VERDICTS = { good: "Looks good", check: "Worth a look", broken: "Needs mending" };

/** @param {any} problem */
function visit(problem) {
  const { view, place, clip, time, part } = problem;
  const frame = Number(view.slice(1));
  if (frame !== ui.frame) show(ui.subject, frame);
  if (clip) player.seek(time ?? 0, false);
  const { mode } = remedy(problem);
  choose({ mode, ring: place, clip: clip ?? ui.clip, layer: part ?? ui.layer });
}

function trimmer() {
  const next = Math.min(Math.floor(choke()) + 1, MOST_CHOKE);
  return button(`Trim the edge by ${next} px`, () => setChoke(next));
}

/** @param {any} problem @param {number} index */
function listed(problem, index) {
  const { mode, text } = remedy(problem);
  const attributes = { type: "button", class: `problem ${problem.verdict}`, "data-key": index };
  return [
    html(
      "button",
      { ...attributes, onclick: () => visit(problem) },
      html("span", {}, problem.sentence),
    ),
    html(
      "div",
      { class: "remedy" },
      hint(`In ${mode}, ${text.replaceAll("PART", () => spoken(problem.part ?? "it"))}.`),
      problem.kind === "fringe" && trimmer(),
    ),
  ];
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
    ...review.problems.flatMap(listed),
  ];
}

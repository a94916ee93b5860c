// The strip under the picture: it scrubs the footage, and marks what each frame is used for.

import { button, html, svg } from "./dom.js";
import { prompts, riggedFrames } from "./masks.js";
import { show, subject, ui } from "./session.js";
import { fit } from "./stage.js";

const MOST_TICKS = 300;

/** @param {number} way */
export function stepRigged(way) {
  const further = riggedFrames().filter((frame) => (frame - ui.frame) * way > 0);
  if (further.length) show(ui.subject, further[way > 0 ? 0 : further.length - 1]);
}

/** @param {number} last */
function ticks(last) {
  const share = (/** @type {number} */ frames) => `${(100 * frames) / last}%`;
  const mark = (/** @type {string} */ tag, /** @type {string} */ title, /** @type {object} */ at) =>
    svg(tag, at, svg("title", {}, title));
  const rigged = riggedFrames();
  const every = Math.ceil(rigged.length / MOST_TICKS);
  const ranges = Object.entries(subject().settings.fit ?? {}).filter(([, each]) => each.frames);
  return svg(
    "svg",
    { class: "ticks", "aria-hidden": true },
    ...ranges.map(([name, { frames }]) =>
      mark("rect", `Captured as ${name}`, {
        x: share(frames[0]),
        width: share(frames.at(-1) - frames[0]),
      }),
    ),
    ...rigged
      .filter((_, index) => index % every === 0)
      .map((frame) => mark("line", "Rigged", { x1: share(frame), x2: share(frame), y2: 9 })),
    ...prompts().map(({ frame }) => mark("circle", "SAM's prompt", { cx: share(frame ?? 0) })),
  );
}

export function frameStrip() {
  const last = (subject().footage?.count ?? 1) - 1;
  const fitting = button("Fit", () => fit(), {
    title: "The wheel zooms, and the right button pans",
  });
  if (!last) return [html("span", { class: "grow hint" }, subject().settings.source), fitting];
  const shown = html("output", {}, `${ui.frame} / ${last}`);
  const scrub = html("input", {
    type: "range",
    max: last,
    value: ui.frame,
    "aria-label": "Frame",
    "data-key": "Frame",
  });
  scrub.addEventListener("input", () => {
    shown.replaceChildren(`${scrub.value} / ${last}`);
    show(ui.subject, scrub.valueAsNumber, false);
  });
  scrub.addEventListener("change", () => show(ui.subject, scrub.valueAsNumber));
  return [
    button("◀", () => stepRigged(-1), {
      "aria-label": "Previous rigged frame",
      title: "Previous rigged frame ([)",
    }),
    button("▶", () => stepRigged(1), {
      "aria-label": "Next rigged frame",
      title: "Next rigged frame (])",
    }),
    html("div", { class: "scrub" }, scrub, ticks(last)),
    shown,
    fitting,
  ];
}

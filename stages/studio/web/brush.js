// The tool chooser, and the brush that masks and layers share.

import { button, slider, svg, wrapped } from "./dom.js";
import { act, choose, ui } from "./session.js";

/** Returns the chosen tool, which is the first unless another was picked. @param {string[]} names */
export const chosenTool = (names) => (names.includes(ui.tool) ? ui.tool : names[0]);

/** @param {string[]} names */
export const toolButtons = (names) =>
  wrapped(
    ...names.map((tool) =>
      button(tool, () => choose({ tool, placing: "" }), {
        "aria-pressed": tool === chosenTool(names),
      }),
    ),
  );

export const brushSize = () =>
  slider("Brush size", ui.brush, [1, 240], (brush) => choose({ brush }));

/** @param {string} tip @param {boolean} erase @param {string | null} layer @returns {import("./stage.js").Tool} */
export const brush = (tip, erase, layer) => ({
  tip,
  brush: true,
  sketch: (points) =>
    svg("polyline", {
      class: `stroke ${erase ? "broken" : "check"}`,
      points: points.join(" "),
      "stroke-width": ui.brush,
    }),
  drag: (points) =>
    act("paint", {
      label: `paint ${layer ?? "the mask"}`,
      stroke: { points, radius: ui.brush / 2, erase, layer },
    }),
});

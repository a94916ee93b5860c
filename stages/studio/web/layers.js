// Layers mode: which layer a pixel belongs to, and their order.

import { brush, brushSize, chosenTool, toolButtons } from "./brush.js";
import { button, heading, hint, html, remover, row, spoken } from "./dom.js";
import { choose, edit, inFrame, override, setter, subject, ui } from "./session.js";

const TOOLS = ["Paint", "Erase"];

/** From front to back. */
const stack = () => [...subject().layers].reverse();
const chosen = () => (stack().find((layer) => layer.name === ui.layer) ?? stack()[0])?.name ?? "";

/** Gives a layer a depth just past its neighbour's. @param {number} index @param {number} way */
function shift(index, way) {
  const [layer, past, beyond] = [0, 1, 2].map((steps) => stack()[index + way * steps]);
  // The trunk stays at 0, so its neighbour moves instead.
  if (layer.name === "body") return shift(index + way, -way);
  const room = beyond && beyond.depth !== past.depth;
  const depth = room ? (past.depth + beyond.depth) / 2 : past.depth - way / 4;
  edit(`reorder ${spoken(layer.name)}`, [inFrame("layers", layer.name, "depth"), depth]);
}

/** @param {string} colour */
function swatch(colour) {
  const node = html("span", { class: "swatch" });
  node.style.background = colour;
  return node;
}

/** @type {import("./stage.js").Mode} */
export const layers = {
  overlay: () => ["layers", chosen()],
  tool() {
    const erase = chosenTool(TOOLS) === "Erase";
    const tip = `Brush over what ${erase ? "is not" : "belongs to"} ${spoken(chosen())}`;
    return chosen() ? brush(tip, erase, chosen()) : {};
  },
  panel: () => [
    heading("Layers, front to back"),
    !stack().length && hint("This frame has layers once it is rigged."),
    ...stack().map(({ name, colour }, index, all) =>
      row(
        swatch(colour),
        button(spoken(name), () => choose({ layer: name }), {
          class: "grow",
          "aria-pressed": name === chosen(),
        }),
        override().layers?.[name] &&
          remover(`your changes to ${spoken(name)}`, () =>
            setter(...inFrame("layers", name))(null),
          ),
        button("↑", () => shift(index, -1), {
          "aria-label": `Bring ${spoken(name)} forward`,
          disabled: !index,
        }),
        button("↓", () => shift(index, 1), {
          "aria-label": `Send ${spoken(name)} back`,
          disabled: index === all.length - 1,
        }),
      ),
    ),
    heading("Brush"),
    toolButtons(TOOLS),
    brushSize(),
    hint("Paint only what the picture shows. What is hidden is filled in for you."),
  ],
};

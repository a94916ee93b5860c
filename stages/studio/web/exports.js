// Export mode: the game's budget, the files that clips become, and downloads.

import { button, entry, heading, hint, html, toggle, wrapped } from "./dom.js";
import { act, address, setter, state, subject } from "./session.js";

const OUTPUTS = {
  gif: "GIF",
  sheet: "Sprite sheet",
  png: "PNG frames",
  webm: "WebM",
  prores: "ProRes",
};

/** @param {string} target */
function targetToggle(target) {
  /** @type {string[]} */
  const chosen = subject().settings.export?.targets ?? [];
  const others = chosen.filter((each) => each !== target);
  const save = setter("export", "targets");
  return toggle(target, chosen.includes(target), (on) =>
    save(on ? [...others, target] : others.length ? others : null),
  );
}

/** @param {string} folder */
function link(folder) {
  const download = `${subject().name}-${folder}.zip`;
  return html(
    "a",
    { class: "button", href: address("download", { name: folder }), download },
    download,
  );
}

/** @type {import("./stage.js").Mode} */
export const exports = {
  panel() {
    const { name, settings, downloads } = subject();
    const { exported, phase } = state.build;
    return [
      heading("For a game"),
      entry(
        "Vertices",
        settings.export?.max_vertices,
        setter("export", "max_vertices"),
        "number",
        "400",
      ),
      entry(
        "Influences",
        settings.export?.max_influences,
        setter("export", "max_influences"),
        "number",
        "4",
      ),
      hint("The most vertices in the mesh, and the most bones that move one."),
      heading("Engines"),
      html("div", { class: "pairs" }, ...state.targets.map(targetToggle)),
      heading("Clips"),
      html(
        "div",
        { class: "pairs" },
        ...Object.entries(OUTPUTS).map(([key, label]) =>
          toggle(label, settings.outputs?.[key] ?? key === "gif", setter("outputs", key)),
        ),
      ),
      entry("Size, pixels", settings.outputs?.size, setter("outputs", "size"), "number", "its own"),
      entry("Frame rate", settings.outputs?.fps, setter("outputs", "fps"), "number", "25"),
      wrapped(
        button("Export now", () => act("export"), {
          class: "primary",
          disabled: phase === "export",
        }),
      ),
      exported && heading("Ready"),
      exported && wrapped(...downloads.map(link)),
      exported && hint(`The same files are in build/${name}/.`),
    ];
  },
};

// Export mode: the game's budget, the files that clips become, and downloads.

import { button, entry, heading, hint, html, toggle, wrapped } from "./dom.js";
import { act, address, setter, state, subject } from "./session.js";

const OUTPUTS = {
  gif: "GIF",
  sheet: "Sheet per clip",
  png: "PNG frames",
  webm: "WebM",
  prores: "ProRes",
};
/** Each target's label, by where it goes. @type {Record<string, Record<string, string>>} */
const TARGETS = {
  "For the web": { sheet: "PixiJS, Phaser: sprite atlas", gltf: "three.js, Blender: glTF" },
  "For an engine with Spine": {
    unity: "Unity",
    godot: "Godot",
    "spine-4.3": "Any Spine 4.3 runtime",
    "spine-4.2": "Defold, Cocos: Spine 4.2",
    "spine-4.1": "Any Spine 4.1 runtime",
    "spine-4.0": "GameMaker: Spine 4.0",
    "spine-3.8": "Older Cocos: Spine 3.8",
  },
};
/** What each download is, by its folder. @type {Record<string, string>} */
const DOWNLOADS = {
  sheet: "For a web page: every clip's frames in one sprite atlas. It has no bones.",
  gltf: "For three.js, Blender or an engine without Spine: bones and clips in one .glb.",
  unity: "For spine-unity: unzip it into Assets.",
  godot: "For spine-godot: unzip it into the project.",
  spine: "The master copy, to keep or edit: the Spine 4.3 skeleton, and each layer as a picture.",
  clips: "To watch or share: each clip in the formats ticked above.",
  gaits: "Captured gaits, for other subjects to borrow.",
};

/** @param {[string, string]} labelled */
function targetToggle([target, label]) {
  /** @type {string[]} */
  const chosen = subject().settings.export?.targets ?? [];
  const others = chosen.filter((each) => each !== target);
  const save = setter("export", "targets");
  return toggle(label, chosen.includes(target), (on) =>
    save(on ? [...others, target] : others.length ? others : null),
  );
}

/** @param {string} folder such as "spine" or "export/gltf" */
function link(folder) {
  const kind = folder.replace("export/", "");
  const download = `${subject().name}-${kind}.zip`;
  const href = address("download", { name: folder });
  const runtime = `For a game's ${kind.replace("spine-", "Spine ")} runtime: only the files it loads.`;
  return html(
    "div",
    { class: "download" },
    html("a", { class: "button", href, download }, download),
    hint(DOWNLOADS[kind] ?? (kind === folder ? "" : runtime)),
  );
}

/** @type {import("./stage.js").Mode} */
export const exports = {
  panel() {
    const { name, settings, downloads } = subject();
    const { exported, phase } = state.build;
    return [
      heading("Budget"),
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
      ...Object.entries(TARGETS).flatMap(([title, labels]) => [
        heading(title),
        html("div", { class: "targets" }, ...Object.entries(labels).map(targetToggle)),
      ]),
      heading("Clips as pictures and video"),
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
      ...(exported ? downloads.map(link) : []),
      exported && hint(`The same files are in build/${name}/.`),
    ];
  },
};

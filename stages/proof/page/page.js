const byId = (id) => /** @type {HTMLElement & {value?: string}} */ (document.getElementById(id));
let picked = null;

// A picture is a grid of captioned tiles, each showing the same window of the frame.
function framePixel(image, event, [width, height]) {
  const layout = JSON.parse(image.dataset.layout);
  const box = image.getBoundingClientRect();
  const x = ((event.clientX - box.left) * image.naturalWidth) / box.width;
  const y = ((event.clientY - box.top) * image.naturalHeight) / box.height;
  const pitch = layout.height + layout.caption;
  const tile = Math.floor(y / pitch) * layout.columns + Math.floor(x / layout.width);
  const down = (y % pitch) - layout.caption;
  if (tile >= layout.tiles || down < 0) return null;
  const inside = (value, size) => Math.min(Math.max(Math.round(value), 0), size - 1);
  return [
    inside(layout.left + (x % layout.width) / layout.scale, width),
    inside(layout.top + down / layout.scale, height),
  ];
}

function yamlKey(name) {
  const plain = /^[a-z_]\w*$/i.test(name) && !/^(null|true|false|yes|no|on|off)$/i.test(name);
  return plain ? name : JSON.stringify(name);
}

function showSnippets() {
  const { subject, frame, label, pixel } = picked;
  const point = `[${pixel.join(", ")}]`;
  const head = `subjects:\n  ${yamlKey(subject)}:\n`;
  byId("pixel").textContent = `${subject} ${label} at ${point}`;
  byId("override").textContent =
    `${head}    overrides:\n      ${label}:\n` +
    `        joints: {${yamlKey(byId("joint").value)}: ${point}}`;
  byId("prompt").textContent =
    `${head}    mask:\n      sam:\n        prompts:\n` +
    `          - {frame: ${frame}, ${byId("point").value}: [${point}]}`;
}

function pick(image, event) {
  const frame = JSON.parse(image.closest("article").dataset.frame);
  const pixel = framePixel(image, event, frame.size);
  if (!pixel) return;
  picked = { ...frame, pixel };
  const chosen = byId("joint").value;
  byId("joint").replaceChildren(...frame.joints.map((n) => new Option(n, n, false, n === chosen)));
  byId("overriding").hidden = !frame.joints.length;
  Object.assign(byId("marker").style, { left: `${event.pageX}px`, top: `${event.pageY}px` });
  byId("snippet").classList.toggle("left", event.clientX > innerWidth / 2);
  byId("snippet").hidden = byId("marker").hidden = false;
  showSnippets();
}

function dismiss() {
  byId("snippet").hidden = byId("marker").hidden = true;
}

document.addEventListener("click", (event) => {
  const { layout, copy } = /** @type {HTMLElement} */ (event.target).dataset;
  if (layout) pick(event.target, event);
  if (copy) navigator.clipboard.writeText(`${byId(copy).textContent}\n`);
});
document.addEventListener("keydown", (event) => event.key === "Escape" && dismiss());
byId("close").addEventListener("click", dismiss);
byId("snippet").addEventListener("change", showSnippets);
byId("filter").addEventListener("input", () => {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  for (const article of document.querySelectorAll("article")) {
    const title = article.querySelector("header").textContent.toLowerCase();
    article.hidden = !words.every((word) => title.includes(word));
  }
});

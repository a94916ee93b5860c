// The frame and its overlay. They change together, and a fast scrub skips to the newest pair.

import { byId } from "./dom.js";

/** @type {string[]} */ let wanted = [];
/** @type {string[]} */ let shown = [];
let loading = false;

/** Returns a picture's local address, or nothing if the server has no such picture.
 * @param {string} address */
async function fetched(address) {
  const response = await fetch(address).catch(() => null);
  const blob = response?.ok && (await response.blob().catch(() => null));
  return blob ? URL.createObjectURL(blob) : "";
}

/** @param {string} photo @param {string} overlay */
export async function showPictures(photo, overlay) {
  wanted = [photo, overlay];
  if (loading) return;
  loading = true;
  while (wanted.join() !== shown.join()) {
    const next = wanted;
    const fresh = await Promise.all(
      next.map((address, index) => (address === shown[index] ? null : fetched(address))),
    );
    for (const [index, image] of [byId("photo"), byId("overlay")].entries()) {
      if (fresh[index] === null) continue;
      URL.revokeObjectURL(image.getAttribute("href"));
      image.setAttribute("href", fresh[index]);
      image.dataset.shown = next[index];
    }
    shown = next;
  }
  loading = false;
}

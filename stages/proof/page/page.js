/** Called by the note that each build leaves. @param {Record<string, boolean>} outdated */
function showStanding({ frames, rest }) {
  document.getElementById("outdated-frames")?.toggleAttribute("hidden", !frames);
  document.getElementById("outdated-rest")?.toggleAttribute("hidden", frames || !rest);
}
Object.assign(window, { showStanding });

const filter = document.querySelector("input");
filter?.addEventListener("input", () => {
  const words = filter.value.toLowerCase().split(/\s+/);
  for (const article of document.querySelectorAll("article")) {
    const title = article.querySelector("header")?.textContent?.toLowerCase() ?? "";
    article.hidden = !words.every((word) => title.includes(word));
  }
});

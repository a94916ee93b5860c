const form = document.forms.namedItem("vote");
const saved = document.getElementById("saved");
let saves = 0;

// Offers only the reasons that fit the choice.
form.addEventListener("change", () => {
  const outcome = form.choice.value === "tie" ? "tie" : "winner";
  for (const label of form.querySelectorAll("label")) {
    if (!label.dataset.outcome) continue;
    const radio = label.querySelector("input");
    label.hidden = label.dataset.outcome !== outcome;
    radio.disabled = label.hidden;
    if (label.hidden) radio.checked = false;
  }
});

form.addEventListener("input", () => {
  saved.textContent = saves ? "Changed since you saved. Save again." : "";
});

// Names this page and the ledger beside it in full, so that it works from any folder.
function recordCommand(file) {
  const path = decodeURIComponent(location.pathname);
  const onDisk = location.protocol === "file:";
  const page = onDisk ? path.replace(/^\/(?=\w:)/, "") : path.split("/").pop();
  const ledger = page.replace(/[^/]*$/, "votes.jsonl");
  const windows = /^\w:/.test(page);
  const quoted = (text) => (windows ? `"${text}"` : `'${text.replaceAll("'", "'\\''")}'`);
  return `rigc vote --record ${file} --ballot ${quoted(page)} --ledger ${quoted(ledger)}`;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { ballot, animation, candidates } = readJson("rigc-ballot-manifest");
  const vote = {
    spec: VOTE.spec,
    ballot,
    animation,
    candidates: candidates.map(({ label, digest }) => ({ label, digest })),
    choice: form.choice.value,
    reasonCode: form.reasonCode.value,
    reason: form.reason.value,
    at: new Date().toISOString(),
    player: VOTE.player,
  };
  const link = document.createElement("a");
  const text = `${JSON.stringify(vote, null, 2)}\n`;
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  // A browser would rename a second file of one name, and the command would record the first.
  saves += 1;
  link.download = `vote-${ballot}${saves > 1 ? `-${saves}` : ""}.json`;
  link.click();
  saved.textContent = `Saved. Record it with: ${recordCommand(link.download)}`;
});

// Nobody can vote on panes that they have not seen.
playAll({ controls: false }).then((playing) => {
  document.getElementById("fields").toggleAttribute("disabled", !playing);
});

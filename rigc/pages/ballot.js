const form = document.forms.namedItem("vote");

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
  link.download = `vote-${ballot}.json`;
  link.click();
  document.getElementById("saved").textContent =
    `Saved. Record it with: rigc vote --record ${link.download}`;
});

// Nobody can vote on panes that they have not seen.
playAll({ controls: false }).then((playing) => {
  document.getElementById("fields").toggleAttribute("disabled", !playing);
});

"""rigc's stored files still open. Never edit a release's samples: add a folder for a version."""

import json
import shutil
from pathlib import Path

import pytest

import rigc
from tests.released.release import V1
from tests.rigc.fish import Fish


@pytest.mark.parametrize(
    "names", [("rig.json", "motion.json"), ("cut.rig.json", "cut.motion.json", "cut.manifest.json")]
)
def test_specs(tmp_path, names):
    fish = Fish(tmp_path)
    paths = {name.split(".")[-2]: shutil.copy(V1 / name, tmp_path) for name in names}
    assert rigc.build(**paths, out=fish.out).warnings == []
    built = json.loads((fish.out / "skeleton.json").read_bytes())
    assert list(built["animations"]) == list(json.loads((V1 / names[1]).read_bytes())["animations"])


def test_a_ballot_a_vote_and_a_ledger(tmp_path):
    ledger = Path(shutil.copy(V1 / "votes.jsonl", tmp_path))
    vote = rigc.record_vote(V1 / "vote.json", ballot=V1 / "ballot.html", ledger=ledger, again=True)
    assert (vote.line["seq"], vote.line["attempt"], vote.line["choice"]) == (2, 2, "B")
    assert ledger.read_bytes().startswith((V1 / "votes.jsonl").read_bytes())

"""Files as a release stored them still open whole. Never edit them: add a folder for a version."""

import json
import shutil
from pathlib import Path

import pytest
from foundrig.film.score.model import Score
from foundrig.mask.polygons import draw_sheet, read_sheets
from foundrig.pipeline.settings import Pipeline
from foundrig.settings.document import read_document

import rigc
from tests.rigc.fish import Fish

V1 = Path(__file__).with_name("v1")


def test_a_pipeline():
    pipeline = read_document(V1 / "pipeline.yaml").parse(Pipeline)
    dog, person, toy = pipeline.subjects.values()
    assert pipeline.strict and pipeline.film.draft
    assert dog.frames == tuple(range(0, 41, 5))
    assert dog.mask.sam.prompts[0].box == (123, 189, 521, 420)
    assert dog.overrides[10].joints == {"nose": (402, 96)}
    assert dog.fit["amble"].loop and dog.export.max_vertices == 300
    assert (person.mask.object, toy.mask.colour.tolerance) == ("hiker", 20)


def test_a_score():
    score = read_document(V1 / "score.yaml").parse(Score)
    assert (score.size, score.duration, len(score.beats)) == ((1280, 720), 32, 28)
    assert list(score.cast) == ["dog", "person"]


def test_polygons():
    sheets = read_sheets(V1 / "polygons.json")
    assert [draw_sheet(sheet, (480, 640), None).sum() for sheet in sheets] == [80 * 34, 0]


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

"""What a release stored is read whole, with each value where it belongs."""

from foundrig.film.score.model import Score
from foundrig.mask.polygons import draw_sheet, read_sheets
from foundrig.pipeline.settings import Pipeline
from foundrig.settings.document import read_document

from tests.released.release import V1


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

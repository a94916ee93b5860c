import json

import numpy as np
import pytest
from PIL import Image

from tests.drawn import dog
from tests.projects import Project


def settings(**overrides):
    return {"subjects": {"dog": {"source": "archive/frames", "overrides": overrides}}}


def handles(project, label):
    return json.loads((project.root / "build" / "dog" / label / "handles.json").read_bytes())


@pytest.fixture
def project(tmp_path):
    """Two frames of a dog, and one with nothing in it."""
    project = Project(tmp_path, settings())
    project.environment["FOUNDRIG_WORKERS"] = "1"
    mask, picture = dog()
    (tmp_path / "archive" / "frames").mkdir()
    for number, alpha in enumerate((mask, mask, ~np.ones_like(mask))):
        cutout = np.dstack([picture, alpha * np.uint8(255)])
        Image.fromarray(cutout).save(tmp_path / "archive" / "frames" / f"{number}.png")
    return project


def test_an_override_redoes_one_frame_and_refusals_reach_handles_json(project):
    project.doit("handles", "limbs")
    assert handles(project, "f000")["facing"] == "right"
    assert handles(project, "f002")["refusal"]["stage"] == "mask"
    assert json.loads((project.root / "build/dog/f000/renames.json").read_bytes()) == {}

    project.configure(settings(f001={"joints": {"nose": [385, 92]}}))
    result = project.doit("handles")
    assert result.built == {"handles:dog:f001"}
    assert "snapped to [381, 92]" in result.output
    assert handles(project, "f001")["joints"]["nose"] == [381, 92]

    twins = {"ear": {"point": [320, 70]}, "eye": {"point": [320, 70]}}
    project.configure(settings(f001={"handles": twins}))
    project.doit("handles")
    assert '"ear" and "eye" fall on one vertex' in handles(project, "f001")["refusal"]["reason"]


@pytest.mark.parametrize(
    ("override", "words"),
    [({"joints": {"noze": [1, 2]}}, 'no joint "noze"'), ({"absent": ["tale"]}, 'no limb "tale"')],
)
def test_a_misspelt_name_stops_the_build_at_its_line(project, override, words):
    project.configure(settings(f001=override))
    result = project.doit("handles", check=False)
    assert result.code
    assert "pipeline.yaml" in result.output
    assert words in result.output
    assert "Traceback" not in result.output

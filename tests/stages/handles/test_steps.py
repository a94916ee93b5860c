import json

import numpy as np
import pytest
from PIL import Image

from tests.drawn import dog
from tests.projects import Project


def settings(model="outline", **overrides):
    dog = {"source": "archive/frames", "overrides": overrides}
    return {"joint_model": model, "subjects": {"dog": dog}}


def handles(project, label):
    return json.loads((project.root / "build" / "dog" / label / "handles.json").read_bytes())


@pytest.fixture
def project(tmp_path):
    """Three frames of a dog, and one with nothing in it."""
    project = Project(tmp_path, settings())
    project.environment["FOUNDRIG_WORKERS"] = "1"
    mask, picture = dog()
    (tmp_path / "archive" / "frames").mkdir()
    for number, alpha in enumerate((mask, mask, mask, ~np.ones_like(mask))):
        cutout = np.dstack([picture, alpha * np.uint8(255)])
        Image.fromarray(cutout).save(tmp_path / "archive" / "frames" / f"{number}.png")
    return project


def test_an_override_redoes_one_frame_and_refusals_reach_handles_json(project):
    project.doit("handles", "limbs")
    assert handles(project, "f000")["facing"] == "right"
    assert handles(project, "f003")["refusal"]["stage"] == "mask"
    assert json.loads((project.root / "build/dog/f000/renames.json").read_bytes()) == {}

    project.configure(settings(f001={"joints": {"nose": [385, 92]}}))
    result = project.doit("handles")
    assert result.built == {"joints:dog:f001", "limbs:dog", "handles:dog:f001"}
    assert "snapped to [381, 92]" in result.output
    assert handles(project, "f001")["joints"]["nose"] == [381, 92]

    project.configure(
        settings(f001={"joints": {"nose": [385, 92]}, "handles": {"ear": {"point": [320, 70]}}})
    )
    assert project.doit("handles").built == {"handles:dog:f001"}


def test_a_side_given_in_one_frame_names_the_legs_that_its_neighbours_ship(project):
    project.doit("handles")
    before = handles(project, "f000")["joints"]
    project.configure(settings(f001={"near": before["hind_far_knee"]}))
    project.doit("handles:dog:f000")
    assert handles(project, "f000")["joints"]["hind_near_foot"] == before["hind_far_foot"]
    renames = json.loads((project.root / "build/dog/f000/renames.json").read_bytes())
    assert renames == {"hind_near": "hind_far", "hind_far": "hind_near"}


def test_offline_the_outline_serves_with_one_warning_until_the_model_is_there(
    project, tmp_path, backbone
):
    project.configure(settings("auto"))
    online = dict(project.environment)
    project.environment |= {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    assert project.doit("handles").output.count("could not be downloaded") == 1
    outlined = handles(project, "f000")
    assert len(outlined["legs"]) == 4

    project.environment = online
    result = project.doit("handles")
    assert "joints:dog:f000" in result.built
    assert "could not be downloaded" not in result.output
    seen = handles(project, "f000")
    assert seen["joints"] != outlined["joints"]

    project.environment |= {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    project.configure(settings(str(backbone.parent)))
    project.doit("handles")
    assert handles(project, "f000") == seen


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ({"joints": {"noze": [1, 2]}}, 'no joint "noze"'),
        ({"absent": ["tale"]}, 'no limb "tale"'),
        ({"absent": "tail", "joints": {"tail_tip": [28, 70]}}, "Remove one of the two"),
        ({"model": "archive/none"}, "no archive/none/model.safetensors"),
    ],
)
def test_a_misspelt_name_stops_the_build_at_its_line(project, override, words):
    project.configure(settings(**override) if "model" in override else settings(f001=override))
    result = project.doit("handles", check=False)
    assert result.code
    assert "pipeline.yaml" in result.output
    assert words in result.output
    assert "Traceback" not in result.output

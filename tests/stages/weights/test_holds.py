from dataclasses import replace

import numpy as np
import pytest
from foundrig.handles.settings import Override
from foundrig.plumbing.errors import InputError, Refusal
from foundrig.puppet.sampling import weights_at
from foundrig.puppet.settings import Budget
from foundrig.weights.holds import read_holds
from foundrig.weights.settings import WeightSettings
from PIL import Image
from pydantic import ValidationError

from tests.projects import Project
from tests.rigs import rigged_table
from tests.shapes import table

SADDLE = [[70, 20], [115, 20], [115, 40], [70, 40]]  # over the joint in the back


def holds_of(hold):
    rig = rigged_table()
    settings = WeightSettings(hold=Override(hold=hold).hold, size=(180, 130), place="f000.hold")
    return read_holds(settings, rig.anatomy.skeleton, rig.layers)


def emitted(rig, layer, bone, points):
    piece = next(each for each in rig.character.pieces if each.name == layer)
    return weights_at(rig.character, piece, points)[:, rig.anatomy.skeleton.names.index(bone)]


@pytest.mark.parametrize("vertices", [120, 400])
def test_a_held_region_is_rigid_in_the_reduced_mesh(vertices):
    inside = np.argwhere(np.ones((21, 46)))[:, ::-1] + (70.0, 20.0)
    free = replace(rigged_table(), budget=Budget(max_vertices=vertices))
    held = replace(free, holds=holds_of({"bone": "Back", "polygon": SADDLE}))
    assert emitted(free, "body", "back", inside).min() < 0.3
    assert emitted(held, "body", "back", inside).min() > 0.97


def test_a_region_takes_the_layer_that_shows_and_spares_one_that_it_only_clips():
    loose = [[20, 70], [47, 70], [47, 125], [20, 125]]
    rig = replace(rigged_table(), holds=holds_of({"bone": "hind_near_upper", "polygon": loose}))
    assert emitted(rig, "hind_near", "hind_near_upper", np.array([[30.0, 115]])) > 0.99
    assert emitted(rig, "hind_far", "hind_near_upper", np.array([[45.0, 115]])) == 0
    rig = replace(
        rig,
        holds=holds_of({"bone": "back", "polygon": np.minimum(loose, (40, 125)).tolist()}),
    )
    assert emitted(rig, "hind_near", "back", np.array([[30.0, 115]])) > 0.99


@pytest.mark.parametrize("mode", ["L", "RGBA"])
def test_a_painted_file_is_the_same_as_its_polygon(tmp_path, mode):
    painted = Image.new(mode, (180, 130))
    painted.paste("white" if mode == "L" else "black", (70, 20, 116, 41))
    painted.save(tmp_path / "saddle.png")
    (file,) = holds_of({"bone": "back", "file": str(tmp_path / "saddle.png")})
    assert np.array_equal(file.region, holds_of({"bone": "back", "polygon": SADDLE})[0].region)
    painted.resize((90, 65)).save(tmp_path / "saddle.png")
    with pytest.raises(InputError, match="90x65"):
        holds_of({"bone": "back", "file": str(tmp_path / "saddle.png")})


def test_a_region_that_cannot_be_held_says_why():
    with pytest.raises(Refusal, match=r'f000\.hold, region 1: this frame has no bone "tail"'):
        holds_of({"bone": "tail", "polygon": SADDLE})
    with pytest.raises(Refusal, match="covers none of the subject"):
        holds_of({"bone": "back", "polygon": [[0.1, 0.1], [0.9, 0.1], [1e30, 0.9]]})
    with pytest.raises(ValidationError, match="either polygon or file"):
        holds_of({"bone": "back"})


def test_a_misspelt_bone_stops_the_build_at_its_line(tmp_path):
    hold = [{"bone": "haed", "polygon": SADDLE}]
    project = Project(
        tmp_path, {"subjects": {"a": {"source": "archive/a.png", "overrides": {0: {"hold": hold}}}}}
    )
    Image.fromarray(np.dstack([table() * np.uint8(255)] * 4)).save(tmp_path / "archive/a.png")
    result = project.doit("weights", check=False)
    assert result.code and 'no bone "haed"' in result.output and "head" in result.output
    assert "pipeline.yaml" in result.output and not result.built

"""From an artist's layered file to its verdict, through the real build."""

import json

import numpy as np
import pytest
from foundrig.layers.stored import read_layers

from tests.art import SHAPE, parts, write_ora
from tests.projects import Project
from tests.true_layers import in_frame

NAME = "R&ex"


def settings(**subject):
    return {"subjects": {NAME: {"source": "archive/dog.ora", "facing": "right", **subject}}}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("review"), settings())
    write_ora(project.root / "archive/dog.ora", parts())
    return project, project.doit("review", "proof").output


def test_the_summary_ends_and_the_page_starts_with_the_verdict(built):
    project, output = built
    review = json.loads((project.root / "build" / NAME / "review.json").read_bytes())
    assert review == {"verdict": "good", "problems": []}
    assert output.splitlines()[-1] == f"Review: {NAME} is good."
    page = (project.root / "proof/index.html").read_text("utf-8")
    assert page.split("<h2>")[1].startswith('R&amp;ex <span class="verdict good">')
    assert 'src="../build/R%26ex/review.png"' in page


def test_a_layered_source_is_rigged_with_its_own_layers(built):
    layers = read_layers(built[0].root / "build" / NAME / "f000/layers")
    for layer, image in zip(layers, parts().values(), strict=True):
        assert np.array_equal(in_frame(layer, layer.image[..., 3], SHAPE), image[..., 3])


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ({"layers": {"tial": {"depth": 1}}}, 'there is no layer "tial". Did you mean "tail"?'),
        ({"layers": {"tail": {"region": [[1, 2]]}}}, "a region is a polygon of 3"),
        ({"art": f"build/{NAME}/f000/layers/layers.psd"}, "archive/"),
    ],
)
def test_a_mistake_in_a_layers_override_is_named(built, override, message):
    built[0].configure(settings(overrides={0: override}))
    result = built[0].doit("layers", check=False)
    assert result.code
    assert message in result.output

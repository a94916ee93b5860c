from dataclasses import replace

import numpy as np
import pytest
from foundrig.geometry.mesh import interpolate
from foundrig.model.layer import layers_of_bones
from foundrig.plumbing.errors import Refusal
from foundrig.weights.pins import MAX_HANDLES

from tests.rigs import SUBJECTS, rigged, rigged_table
from tests.shapes import table_layers


def held(rig):
    pins = rig.pins
    assert len(set(pins.pinned)) == len(pins.pinned) and (pins.values.sum(axis=1) == 1).all()
    names, places = rig.anatomy.skeleton.names, rig.sheets.vertices[pins.pinned]
    return {name: places[column == 1] for name, column in zip(names, pins.values.T, strict=True)}


def weights_on(rig, layer, points):
    """By bone name, at points of one layer's sheet."""
    mesh, used = rig.sheets.sheet([each.name for each in rig.layers].index(layer))
    found = interpolate(mesh, rig.weights[used], np.array(points, float))
    return dict(zip(rig.anatomy.skeleton.names, found.T, strict=True))


@pytest.mark.parametrize("name", SUBJECTS)
def test_every_bone_is_solved_and_moves_only_its_own_layer_and_those_that_hang_from_it(name):
    rig = rigged(name)
    skeleton = rig.anatomy.skeleton
    assert rig.solution.raw.max(axis=0).tolist() == [1] * len(skeleton)
    homes = layers_of_bones(skeleton, rig.layers)
    for layer in rig.sheets.indices:
        foreign = (homes != layer) & ~skeleton.lineage[homes == layer].any(axis=0)
        assert rig.weights[rig.sheets.sheet(layer)[1]][:, foreign].max(initial=0) < 0.01


def test_a_bone_is_rigid_across_its_middle_and_blends_at_its_joints():
    down = weights_on(rigged_table(), "hind_near", [(29.5, 77), (24.5, 88), (34.5, 88)])
    assert down["hind_near_middle"] == pytest.approx([1, 0.5, 0.5], abs=0.08)


def test_a_hoof_and_a_face_are_rigid():
    assert (
        weights_on(rigged_table(), "hind_near", [(24, 116), (35, 116)])["hind_near_foot"].min()
        > 0.99
    )
    dog = rigged("dog")
    skull, nose = (np.array(dog.anatomy.joints[joint]) for joint in ("head", "nose"))
    layer = dog.layers[
        layers_of_bones(dog.anatomy.skeleton, dog.layers)[dog.anatomy.skeleton.names.index("head")]
    ]
    face = weights_on(dog, layer.name, np.linspace(skull, nose, 5)[1:])
    assert (face["head"] + face["nose"]).min() > 0.99
    assert face["nose"][0] < 0.01 and face["nose"][-2] > 0.05


def test_a_loose_island_follows_its_own_layer_though_another_is_nearer():
    layers = table_layers()
    layers[0].image[124:129, 24:32, 3] = 255  # of the far leg, under the near one
    rig = replace(rigged_table(), given_layers=layers)
    assert weights_on(rig, "hind_far", [(28, 126)])["hind_far_foot"] == pytest.approx(1)


def test_a_point_holds_one_vertex_and_a_cage_all_inside_it():
    corners = [(70, 22), (110, 22), (110, 50), (70, 50)]
    rig = rigged_table(ear=("point", [(155, 25)]), saddle=("cage", corners))
    pins, vertices = held(rig), rig.sheets.vertices
    assert pins["ear"] == pytest.approx(np.array([[155, 25]]), abs=2.5)
    inside = ((vertices > (70, 22)) & (vertices < (110, 50))).all(axis=1)
    assert np.array_equal(pins["saddle"], vertices[inside])


def test_an_added_handle_is_pinned_on_the_layer_that_shows_there():
    rig = rigged_table(spur=("point", [(54, 100)]))
    assert held(rig)["spur"] == pytest.approx(np.array([[54, 100]]), abs=2)


def test_a_tiny_cage_and_a_bone_on_top_of_another_still_hold_a_vertex():
    speck = ("cage", [(90, 30), (90.01, 30), (90, 30.01)])
    pins = held(rigged_table(speck=speck, twin=("bone", [(29.5, 88), (29.5, 108)])))
    assert all(len(vertices) for vertices in pins.values())


def test_flesh_across_a_cut_is_not_held_by_the_bone_beside_it():
    jaw = ("bone", [(100, 52), (120, 52)])
    whole, cut = (
        replace(rigged_table(jaw=jaw), cuts=cuts) for cuts in ((), [[(70, 49), (170, 49)]])
    )
    assert weights_on(whole, "body", [(110, 47)])["jaw"] > 0.5
    assert weights_on(cut, "body", [(110, 47)])["jaw"] < 0.01


def test_two_points_on_one_vertex_are_refused_by_name():
    with pytest.raises(Refusal, match='"ear" and "eye" fall on one vertex'):
        held(rigged_table(ear=("point", [(155, 25)]), eye=("point", [(155.01, 25)])))


def test_too_many_handles_are_refused():
    points = {f"p{k}": ("point", [(22 + k, 30)]) for k in range(MAX_HANDLES)}
    with pytest.raises(Refusal, match=f"the limit is {MAX_HANDLES}"):
        held(rigged_table(**points))


def test_a_legs_top_follows_the_trunk_only_where_it_lies_on_the_outline():
    layers = table_layers()
    thigh = next(layer for layer in layers if layer.name == "hind_near")
    thigh.image[32:56, 20:42, 3] = 255
    rig = replace(rigged_table(), given_layers=layers)
    top = weights_on(rig, "hind_near", [(20.5, 42), (40, 44)])
    assert top["back"][0] > 0.75 and top["hind_near_upper"][1] > 0.5

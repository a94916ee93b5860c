from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from foundrig.geometry.mesh import edges_of, signed_areas
from foundrig.mesh.sheets import build_sheets
from foundrig.mesh.stored import read_sheets, write_sheets
from foundrig.plumbing.errors import Refusal

from tests.shapes import LEG_COLUMNS, LEG_ROWS, table_anatomy, table_layers

SKELETON = table_anatomy().skeleton


def shared_places(sheets, layers):
    used = {layers[index].name: sheets.sheet(index)[1] for index in sheets.indices}
    shared = {
        frozenset(pair): np.intersect1d(*map(used.get, pair)) for pair in combinations(used, 2)
    }
    return {pair: sheets.vertices[both] for pair, both in shared.items() if len(both)}


@pytest.mark.parametrize("vertices", [200, 1700])
def test_each_layer_is_a_whole_sheet_joined_to_the_trunk_at_its_top_joint(vertices):
    layers = table_layers()
    sheets = build_sheets(layers, SKELETON, vertices=vertices)
    assert len(sheets.vertices) == pytest.approx(vertices, rel=0.05)
    areas = np.bincount(sheets.layer, signed_areas(sheets.vertices, sheets.triangles))
    assert areas == pytest.approx([(each.image[..., 3] > 0).sum() for each in layers], rel=0.08)
    shared = shared_places(sheets, layers)
    assert shared.keys() == {frozenset((leg, "body")) for leg in LEG_COLUMNS}
    for leg, x in LEG_COLUMNS.items():
        assert shared[frozenset((leg, "body"))] == pytest.approx(
            np.array([[x, LEG_ROWS[0]]]), abs=1
        )


def test_layers_are_meshed_where_their_corners_put_them():
    layers = [
        replace(each, image=each.image[9:, 7:], seen=each.seen[9:, 7:], corner=(7, 9))
        for each in table_layers()
    ]
    moved, whole = (build_sheets(each, SKELETON, vertices=300) for each in (layers, table_layers()))
    assert moved.vertices == pytest.approx(whole.vertices)


def test_a_made_limb_and_an_empty_layer_have_no_sheet_and_a_speck_has_one():
    layers = table_layers()
    layers[0] = replace(layers[0], copy_of="hind_near")
    layers[1].image[..., 3] = layers[4].image[..., 3] = 0
    layers[4].image[45:47, 150, 3] = 255
    assert build_sheets(layers, SKELETON, vertices=300).indices == [2, 3, 4]


def test_a_frame_with_no_joints_is_meshed_and_an_empty_one_refused():
    trunk = replace(table_layers()[2], chain=None)
    assert len(build_sheets([trunk], None).vertices) == pytest.approx(1700, rel=0.02)
    with pytest.raises(Refusal, match="covers 0 px"):
        build_sheets([replace(trunk, image=trunk.image * 0)], None)


def test_no_edge_of_any_sheet_crosses_a_cut():
    sheets = build_sheets(table_layers(), SKELETON, vertices=600, cuts=[[(0, 52.3), (70, 52.3)]])
    ends = sheets.vertices[edges_of(sheets.triangles)]
    rows = ends[ends[..., 0].max(axis=1) < 68, :, 1]
    assert not ((rows.min(axis=1) < 52.1) & (rows.max(axis=1) > 52.5)).any()


def test_the_file_holds_the_documented_arrays(tmp_path):
    sheets = build_sheets(table_layers(), SKELETON, vertices=200)
    write_sheets(tmp_path / "mesh.npz", sheets)
    assert set(np.load(tmp_path / "mesh.npz")) == {"vertices", "triangles", "layer"}
    assert np.array_equal(read_sheets(tmp_path / "mesh.npz").layer, sheets.layer)

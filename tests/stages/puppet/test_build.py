from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest
from foundrig.geometry.mesh import signed_areas
from foundrig.plumbing.errors import Refusal
from foundrig.poses.pose import Pose
from foundrig.poses.posture import skin, skin_matrices
from foundrig.poses.solve import solve
from foundrig.puppet.build import build_puppet
from foundrig.puppet.model import read_puppet, write_puppet
from foundrig.puppet.sampling import locate, piece_pixels, weights_at
from foundrig.puppet.settings import Budget

from tests.exported import SUBJECTS, puppet_of, rig, rigged
from tests.shapes import blob, table, table_anatomy
from tests.silhouettes import still


def grey(mask):
    return np.full((*mask.shape, 3), 200, np.uint8)


def assert_fit_for_the_editor(puppet):
    """Each piece is a disc whose rim is its first vertices, in order, around all that shows."""
    for piece in puppet.pieces:
        edges = Counter(frozenset((t[i - 1], t[i])) for t in piece.triangles for i in range(3))
        rim = {frozenset((i, (i + 1) % piece.hull)) for i in range(piece.hull)}
        assert {edge for edge, count in edges.items() if count == 1} == rim
        assert len(piece.vertices) - len(edges) + len(piece.triangles) == 1
        assert (signed_areas(piece.vertices, piece.triangles) > 0).all()
        assert piece.uvs.min() >= 0 and piece.uvs.max() <= 1
        assert piece.weights.min() >= 0 and np.allclose(piece.weights.sum(axis=1), 1)
        # Bilinear filtering spreads a texel as far as the centres of its neighbours.
        near_visible = cv2.dilate(piece.image[..., 3], np.ones((3, 3))) > 0
        rim_texels = near_visible & ~(cv2.erode(near_visible.astype(np.uint8), None) > 0)
        points = puppet.to_view(piece_pixels(puppet, piece)[rim_texels])
        assert locate(piece.vertices, piece.triangles, points)[1].min() > -1e-6


@pytest.mark.parametrize("name", SUBJECTS)
def test_a_view_fits_the_budget_and_the_editor(name):
    puppet = puppet_of(name)
    assert puppet.vertex_count <= 400 and puppet.max_influences <= 4
    # Head on, legs meet along hairline gaps whose pixels could belong to either.
    assert 0 < puppet.joined_error < (0.02 if name == "head-on dog" else 0.01)
    assert_fit_for_the_editor(puppet)


def test_a_smaller_budget_is_kept_and_costs_accuracy():
    small = build_puppet(*rigged("dog"), Budget(max_vertices=120, max_influences=2))
    assert small.vertex_count <= 120 and small.max_influences == 2
    assert small.joined_error > 2 * puppet_of("dog").joined_error
    assert_fit_for_the_editor(small)


def test_legs_lie_either_side_of_the_body():
    names = [piece.name for piece in puppet_of("dog").pieces]
    assert names == ["hind_far", "front_far", "tail", "body", "hind_near", "front_near"]


def test_emitted_weights_are_the_solved_ones():
    _, _, mesh, anatomy, solved = rigged("person")
    difference = np.abs(weights_at(puppet_of("person"), mesh.vertices) - solved)
    assert difference.shape[1] == len(anatomy.handles) and difference.mean() < 0.005


def two_legged_table():
    mask, anatomy = table(), table_anatomy()
    mask[60:, 40:140] = False
    kept = tuple(handle for handle in anatomy.handles if "_far" not in handle.name)
    legs = tuple(leg for leg in anatomy.legs if leg.side == "near")
    return rig(grey(mask), mask, replace(anatomy, handles=kept, legs=legs))


def test_a_merged_pair_gets_a_shaded_copy_on_bones_of_its_own():
    puppet = build_puppet(*two_legged_table(), Budget())
    assert sorted(puppet.copied_legs) == ["front_far", "hind_far"]
    copy = puppet.pieces[0]
    assert copy.copied and copy.image[copy.image[..., 3] == 255, :3].max() == 140
    used = {puppet.bones[bone].name for bone in np.flatnonzero(copy.weights.any(axis=0))}
    assert {"hind_far_lower", "hind_far_foot"} <= used and "hind_near_lower" not in used
    assert_fit_for_the_editor(puppet)


def test_a_copy_is_of_the_leg_though_the_head_is_larger(data):
    horse = still(data, "horse182")
    puppet = build_puppet(*rig(horse.picture, horse.mask), Budget())
    pieces = {piece.name: piece for piece in puppet.pieces}
    assert "hind_far" in puppet.copied_legs
    for leg in puppet.legs:
        piece, sole = pieces[leg.name], np.array([puppet.bones[leg.foot].end])
        assert locate(piece.vertices, piece.triangles, sole)[1].min() > -1e-6


def test_completing_legs_can_be_turned_off():
    puppet = build_puppet(*two_legged_table(), Budget(complete_legs=False))
    assert [piece.name for piece in puppet.pieces] == ["body", "hind_near", "front_near"]


def test_paws_that_touch_come_apart_with_no_web_between_them():
    mask = table()
    mask[110:120, 30:50] = True
    puppet = build_puppet(*rig(grey(mask), mask, table_anatomy()), Budget())
    assert 0 < puppet.parted < 0.15
    apart = skin_matrices(puppet, solve(puppet, Pose(swing={"hind_near": -25, "hind_far": 25})))
    for piece in (piece for piece in puppet.pieces if piece.name.startswith("hind")):
        paw = piece.vertices[:, 1] < 14
        posed = skin(piece.vertices, piece.weights, apart)
        assert np.ptp(posed[paw, 0]) < np.ptp(piece.vertices[paw, 0]) + 8
    assert_fit_for_the_editor(puppet)


def test_added_handles_become_bones():
    added = {"ear": ("point", [(155, 24)]), "saddle": ("cage", [(70, 22), (99, 22), (85, 32)])}
    puppet = build_puppet(*rig(grey(table()), table(), table_anatomy(**added)), Budget())
    assert puppet.weights[:, [puppet.index("ear"), puppet.index("saddle")]].max(axis=0).min() > 0.7


def test_a_handle_may_not_take_the_name_of_a_generated_bone():
    anatomy = table_anatomy(hind_near_foot=("point", [(90, 25)]))
    with pytest.raises(Refusal, match="hind_near_foot"):
        build_puppet(*rig(grey(table()), table(), anatomy), Budget())


def test_a_subject_larger_than_a_page_is_scaled_to_fit():
    picture, mask, mesh, anatomy, weights = rig(grey(table()), table(), table_anatomy())
    big = [cv2.resize(a, None, fx=17, fy=17, interpolation=0) for a in (picture, mask)]
    joints = {name: (17 * x + 8, 17 * y + 8) for name, (x, y) in anatomy.joints.items()}
    legs = tuple(replace(leg, foot=joints[f"{leg.name}_foot"]) for leg in anatomy.legs)
    mesh = replace(mesh, vertices=17 * mesh.vertices + 8)
    puppet = build_puppet(*big, mesh, replace(anatomy, joints=joints, legs=legs), weights, Budget())
    assert 1800 < max(max(piece.image.shape) for piece in puppet.pieces) <= 2044
    assert puppet.height == 1700 and puppet.error < 0.01


@pytest.mark.parametrize("seed", range(12))
def test_any_blob_gives_a_sound_puppet_or_a_refusal(seed):
    _, patches = cv2.connectedComponents(blob(seed).astype(np.uint8), connectivity=4)
    mask = patches == 1 + np.bincount(patches.ravel())[1:].argmax()
    try:
        body = ("generic", "quadruped", "generic", "biped")[seed % 4]
        puppet = build_puppet(*rig(grey(mask), mask, body=body), Budget())
    except Refusal as refusal:
        assert refusal.reason
    else:
        assert_fit_for_the_editor(puppet)


def test_a_puppet_survives_its_file(tmp_path):
    write_puppet(tmp_path / "a.npz", puppet_of("dog"))
    write_puppet(tmp_path / "b.npz", read_puppet(tmp_path / "a.npz"))
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()
    assert read_puppet(tmp_path / "b.npz").bones == puppet_of("dog").bones

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest
from foundrig.geometry.mesh import Mesh, interpolate, signed_areas
from foundrig.model.anatomy import Handle
from foundrig.model.kinematics import articulate, skin, skin_matrices
from foundrig.plumbing.errors import Refusal
from foundrig.puppet.sampling import piece_pixels, weights_at
from foundrig.puppet.settings import Budget
from foundrig.puppet.stored import read_character, write_character

from tests.rigs import SUBJECTS, character_of, rig, rigged, rigged_table
from tests.shapes import blob, table_layers


def assert_fit_for_the_editor(character, *, slit=0):
    """Each piece is a disc whose rim is its first vertices, in order, around all that shows."""
    for piece in character.pieces:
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
        points = character.to_view(piece_pixels(character, piece)[rim_texels])
        drawn = interpolate(Mesh(piece.vertices, piece.triangles), piece.vertices, points)
        assert np.abs(drawn - points).max() < slit + 1e-6


def piece_of(character, name):
    return next(piece for piece in character.pieces if piece.name == name)


def turned(character, piece, **degrees):
    skeleton = character.skeleton
    turns = np.radians([degrees.get(name, 0) for name in skeleton.names])
    return skin(piece.vertices, piece.weights, skin_matrices(skeleton, articulate(skeleton, turns)))


@pytest.mark.parametrize("name", SUBJECTS)
def test_a_view_fits_the_budget_and_the_editor(name):
    character = character_of(name)
    assert character.vertex_count <= 400 and character.max_influences <= 4
    assert 0 < character.error < 0.01
    assert_fit_for_the_editor(character)


def test_a_smaller_budget_is_kept_and_costs_accuracy():
    small = replace(rigged("dog"), budget=Budget(max_vertices=120, max_influences=2)).character
    assert small.vertex_count <= 120 and small.max_influences == 2
    assert small.error > 2 * character_of("dog").error
    assert_fit_for_the_editor(small)


def test_the_pieces_are_the_layers_in_their_order_and_places():
    dog = rigged("dog")
    assert [piece.name for piece in dog.character.pieces] == [layer.name for layer in dog.layers]
    for piece, layer in zip(dog.character.pieces, dog.layers, strict=True):
        shown = piece.image[..., 3] > 0
        x, y = np.rint(piece_pixels(dog.character, piece)[shown] - layer.corner).astype(int).T
        assert np.array_equal(piece.image[shown], layer.image[y, x])
        assert shown.sum() == np.count_nonzero(layer.image[..., 3])


def test_the_body_is_measured_on_its_layers():
    table = rigged_table().character
    assert (table.anchor, table.height) == ((90.5, 119.5), 100)
    assert table.belly == pytest.approx(22, abs=1)
    radii = dict(zip(table.skeleton.names, table.radii, strict=True))
    assert (radii["back"], radii["hind_far_upper"]) == pytest.approx((20, 6), abs=0.6)


def test_emitted_weights_are_the_solved_ones():
    person = rigged("person")
    for index in person.sheets.indices:
        mesh, used = person.sheets.sheet(index)
        piece = piece_of(person.character, person.layers[index].name)
        emitted = weights_at(person.character, piece, mesh.vertices)[:, : person.weights.shape[1]]
        assert np.abs(emitted - person.weights[used]).mean() < 0.005


def test_swinging_every_leg_leaves_the_trunk_as_it_is():
    dog = character_of("dog")
    body, legs = (
        piece_of(dog, "body"),
        [dog.skeleton.names[leg.bones[0]] for leg in dog.skeleton.legs],
    )
    assert turned(dog, body, **dict.fromkeys(legs, 60)) == pytest.approx(body.vertices)


def test_a_joint_bends_by_sixty_degrees_without_folding():
    table = rigged_table().character
    leg = piece_of(table, "hind_near")
    posed = turned(table, leg, hind_near_lower=60)
    centres = leg.vertices[leg.triangles].mean(axis=1)
    flesh = np.abs(centres[:, 0] + table.anchor[0] - 29.5) < 5
    assert (signed_areas(posed, leg.triangles)[flesh] > 0).all()
    assert leg.weights[leg.triangles[-1], table.skeleton.names.index("hind_near_foot")].min() > 0.9


def two_legged_table(**budget):
    table, layers = rigged_table(), table_layers()
    joints = {name: at for name, at in table.anatomy.joints.items() if "_far" not in name}
    for far, near in ((0, 3), (1, 4)):
        shaded = (layers[near].image * (0.7, 0.7, 0.7, 1)).astype(np.uint8)
        seen = np.zeros_like(layers[far].seen)
        layers[far] = replace(layers[far], image=shaded, seen=seen, copy_of=layers[near].name)
    anatomy = replace(table.anatomy, joints=joints)
    return replace(table, anatomy=anatomy, given_layers=layers, budget=Budget(**budget)).character


def test_a_merged_pair_gets_a_made_limb_on_bones_of_its_own():
    character = two_legged_table()
    assert character.copied_legs == ["hind_far", "front_far"]
    copy = character.pieces[0]
    assert copy.copied and copy.image[..., :3].max() == 140
    used = {character.skeleton.names[bone] for bone in np.flatnonzero(copy.weights.any(axis=0))}
    assert used - {"back"} == {f"hind_far_{end}" for end in ("upper", "middle", "lower", "foot")}
    assert len(character.radii) == len(character.skeleton)
    assert_fit_for_the_editor(character)


def test_completing_legs_can_be_turned_off():
    character = two_legged_table(complete_legs=False)
    assert [piece.name for piece in character.pieces] == ["body", "hind_near", "front_near"]
    assert len(character.skeleton.legs) == 2


@pytest.mark.parametrize(
    "cuts",
    [
        [[(70, 49), (170, 49)]],
        [[(1e7, 49), (100, 49), (70, 49), (70, 45)]],
        [[(70, 70), (70, 49), (170, 49)]],
        [[(70, 49), (170, 49)], [(90, 0), (90, 100)]],
    ],
)
def test_a_cut_parts_the_emitted_piece(cuts):
    character = replace(rigged_table(jaw=("bone", [(95, 54), (125, 54)])), cuts=cuts).character
    body = piece_of(character, "body")
    sides = character.to_view(np.array([(120.0, 48.5), (120.0, 49.5)]))
    posed = interpolate(
        Mesh(body.vertices, body.triangles), turned(character, body, jaw=-30), sides
    )
    above, below = np.linalg.norm(posed - sides, axis=1)
    assert above < 0.5 and below > 5
    assert_fit_for_the_editor(character, slit=0.05)


def test_added_handles_become_bones():
    added = {"ear": ("point", [(155, 24)]), "saddle": ("cage", [(70, 22), (99, 22), (85, 32)])}
    character = rigged_table(**added).character
    assert character.skeleton.names[-2:] == ("ear", "saddle")
    assert character.weights[:, -2:].max(axis=0).min() > 0.7


def test_a_handle_named_after_an_ankle_leaves_the_leg_its_foot():
    table = rigged_table()
    spur = Handle("hind_near_ankle", "point", ("hind_near_ankle",), "hind_near_lower")
    character = replace(table, anatomy=replace(table.anatomy, added=(spur,))).character
    assert {"hind_near_foot", "hind_near_ankle"} <= {*character.skeleton.names}


@pytest.mark.parametrize("name", ["hind_near_foot", "view", "ear_skin"])
def test_a_handle_may_not_take_the_name_of_a_generated_bone(name):
    with pytest.raises(Refusal, match=name):
        assert rigged_table(**{name: ("point", [(90, 25)])}).character


def test_a_subject_larger_than_a_page_is_scaled_to_fit():
    def enlarged(pixels):
        return pixels.repeat(17, axis=0).repeat(17, axis=1)

    table = rigged_table()
    joints = {name: (17 * x + 8, 17 * y + 8) for name, (x, y) in table.anatomy.joints.items()}
    character = replace(
        table,
        mask=enlarged(table.mask),
        anatomy=replace(table.anatomy, joints=joints),
        given_layers=[
            replace(a, image=enlarged(a.image), seen=enlarged(a.seen)) for a in table.layers
        ],
    ).character
    assert 1800 < max(max(piece.image.shape) for piece in character.pieces) <= 2044
    assert character.height == 1700 and character.error < 0.01


@pytest.mark.parametrize("seed", range(8))
def test_any_blob_gives_a_sound_character_or_a_refusal(seed):
    _, patches = cv2.connectedComponents(blob(seed).astype(np.uint8), connectivity=4)
    mask = patches == 1 + np.bincount(patches.ravel())[1:].argmax()
    try:
        body = ("generic", "quadruped", "generic", "biped")[seed % 4]
        character = rig(np.full((*mask.shape, 3), 200, np.uint8), mask, body=body).character
    except Refusal as refusal:
        assert refusal.reason
    else:
        assert_fit_for_the_editor(character)


def test_a_character_survives_its_file(tmp_path):
    character = two_legged_table()
    write_character(tmp_path / "a.npz", character)
    write_character(tmp_path / "b.npz", read_character(tmp_path / "a.npz"))
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()
    read = read_character(tmp_path / "b.npz")
    assert read.skeleton.names == character.skeleton.names
    assert read.copied_legs == character.copied_legs

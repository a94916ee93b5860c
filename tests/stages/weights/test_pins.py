import numpy as np
import pytest
from foundrig.geometry.mesh import interpolate
from foundrig.handles.find import find_anatomy
from foundrig.mesh.triangulate import build_mesh
from foundrig.plumbing.errors import Refusal
from foundrig.weights import solve_bbw
from foundrig.weights.pins import MAX_HANDLES, pin_handles

from tests.shapes import table, table_anatomy
from tests.synthetic import DOG


@pytest.fixture(scope="module")
def mesh():
    return build_mesh(table())


def held(mesh, anatomy):
    pinned, values = pin_handles(mesh, anatomy)
    assert len(set(pinned)) == len(pinned)
    assert (values.sum(axis=1) == 1).all()
    return {h.name: mesh.vertices[pinned[values[:, c] == 1]] for c, h in enumerate(anatomy.handles)}


def test_a_leg_is_pinned_along_its_bones_and_free_in_the_trunk_and_at_the_knee(mesh):
    pins = held(mesh, table_anatomy())
    upper, lower = pins["hind_near_upper"], pins["hind_near_lower"]
    assert np.abs(np.vstack([upper, lower])[:, 0] - 30).max() < 2.5
    assert 66 < upper[:, 1].min() < upper[:, 1].max() < 84
    assert 92 < lower[:, 1].min() < 115 < lower[:, 1].max()


def test_the_belly_stays_with_the_back(mesh):
    weights = solve_bbw(mesh.vertices, mesh.triangles, *pin_handles(mesh, table_anatomy())).weights
    belly = np.array([[75.0, 59], [90, 59], [105, 59]])
    assert interpolate(mesh, weights, belly)[:, 0].min() > 0.97


def test_the_skull_moves_with_the_head_alone():
    mask = DOG.mask(0)
    mesh, anatomy = build_mesh(mask), find_anatomy(mask, facing="right")
    weights = solve_bbw(mesh.vertices, mesh.triangles, *pin_handles(mesh, anatomy)).weights
    (skull,) = interpolate(mesh, weights, np.array([anatomy.joints["head"]]))
    assert skull[[handle.name for handle in anatomy.handles].index("head")] > 0.99


def test_a_point_holds_one_vertex_and_a_cage_all_inside_it(mesh):
    corners = [(70, 22), (110, 22), (110, 50), (70, 50)]
    pins = held(mesh, table_anatomy(ear=("point", [(155, 25)]), saddle=("cage", corners)))
    assert pins["ear"] == pytest.approx(np.array([[155, 25]]), abs=2)
    inside = ((mesh.vertices > (70, 22)) & (mesh.vertices < (110, 50))).all(axis=1)
    assert np.array_equal(pins["saddle"], mesh.vertices[inside])


def test_a_tiny_cage_and_a_bone_on_top_of_another_still_hold_a_vertex(mesh):
    speck = ("cage", [(90, 30), (90.01, 30), (90, 30.01)])
    pins = held(mesh, table_anatomy(speck=speck, twin=("bone", [(30, 88), (30, 117)])))
    assert all(len(vertices) for vertices in pins.values())


def test_a_bone_across_a_gap_is_pinned_round_it(mesh):
    pins = held(mesh, table_anatomy(strut=("bone", [(90, 40), (130, 80)])))["strut"]
    assert table()[tuple(np.rint(pins).astype(int).T[::-1])].all()


def test_two_points_on_one_vertex_are_refused_by_name(mesh):
    anatomy = table_anatomy(ear=("point", [(155, 25)]), eye=("point", [(155.01, 25)]))
    with pytest.raises(Refusal, match='"ear" and "eye" fall on one vertex'):
        pin_handles(mesh, anatomy)


def test_too_many_handles_are_refused(mesh):
    points = {f"p{k}": ("point", [(22 + 2 * k, 30)]) for k in range(MAX_HANDLES)}
    with pytest.raises(Refusal, match=f"the limit is {MAX_HANDLES}"):
        pin_handles(mesh, table_anatomy(**points))

import numpy as np
import pytest
from foundrig.geometry.mesh import interpolate, nearest_vertex
from foundrig.geometry.walks import EdgeGraph
from foundrig.mesh.triangulate import build_mesh

from tests.shapes import table


@pytest.fixture(scope="module")
def mesh():
    return build_mesh(table())


def test_interpolation_is_exact_inside_and_takes_the_edge_outside(mesh):
    inside = np.random.default_rng(0).uniform((22, 22), (158, 58), (200, 2))
    assert interpolate(mesh, mesh.vertices, inside) == pytest.approx(inside)
    above = interpolate(mesh, mesh.vertices, np.array([[90.0, 10.0]]))
    assert above[0] == pytest.approx((90, 19.5), abs=0.2)


def test_distance_goes_round_a_gap(mesh):
    first, second = (nearest_vertex(mesh.vertices, np.array([x, 110])) for x in (30, 50))
    assert EdgeGraph(mesh).distances(np.array([first]))[second] == pytest.approx(116, rel=0.1)


def test_a_path_keeps_to_its_bone(mesh):
    path = mesh.vertices[EdgeGraph(mesh).follow(np.array([[30.0, 40.0], [30.0, 115.0]]))]
    assert np.abs(path[:, 0] - 30).max() < 2.5
    assert path[[0, -1], 1] == pytest.approx((40, 115), abs=2.5)

import numpy as np
import pytest
from foundrig.geometry.mesh import Mesh, interpolate, locate
from foundrig.geometry.rasters import crop, pixels_at
from foundrig.mesh.triangulate import build_mesh

from tests.shapes import table


def test_interpolation_is_exact_inside_and_takes_the_edge_outside():
    mesh = build_mesh(table())
    inside = np.random.default_rng(0).uniform((22, 22), (158, 58), (200, 2))
    assert interpolate(mesh, mesh.vertices, inside) == pytest.approx(inside)
    above = interpolate(mesh, mesh.vertices, np.array([[90.0, 10.0]]))
    assert above[0] == pytest.approx((90, 19.5), abs=0.2)


def test_a_long_triangle_is_found_among_small_ones_and_the_last_of_two_wins():
    small = [np.add([(0, 0), (1, 0), (0, 1)], (90 + x, 3)) for x in range(30)]
    long, flat = [(0, 0), (100, 0), (100, 2)], [(98, 1), (99, 1), (100, 1)]
    vertices = np.vstack([*small, long, long, flat]).astype(float)
    mesh = Mesh(vertices, np.arange(len(vertices)).reshape(-1, 3))
    corners, shares = locate(mesh, np.array([[99.0, 1.0]]))
    assert corners.tolist() == [[93, 94, 95]]
    assert shares[0] == pytest.approx((0.01, 0.49, 0.5))


def test_there_is_nothing_beyond_a_picture():
    pixels = np.array([[1, 2], [3, 4]])
    assert crop(pixels, -1, 1, 3, 2).tolist() == [[0, 3, 4], [0, 0, 0]]
    assert not crop(pixels, -5, -5, 2, 2).any() and not crop(pixels, 5, 0, 2, 2).any()
    assert pixels_at(pixels, np.array([[1.2, 0], [-1, 0], [0, 1e30]])).tolist() == [2, 0, 0]

import numpy as np
import pytest
from foundrig.geometry.mesh import edges_of, signed_areas
from foundrig.mesh.settings import MAX_VERTICES, MeshSettings
from foundrig.mesh.triangulate import build_mesh
from foundrig.plumbing.errors import Refusal
from pydantic import ValidationError
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tests.shapes import table
from tests.silhouettes import stills


def area(mesh):
    return signed_areas(mesh.vertices, mesh.triangles).sum()


def pieces_and_holes(mesh):
    edges, count = edges_of(mesh.triangles), len(mesh.vertices)
    graph = sparse.coo_array((np.ones(len(edges)), tuple(edges.T)), (count, count))
    pieces = connected_components(graph, directed=False)[0]
    return pieces, pieces - (count - len(edges) + len(mesh.triangles))


@pytest.mark.parametrize("scale", [60 / 140, 1, 21])
def test_the_count_and_the_shape_do_not_depend_on_resolution(scale):
    mask = table(scale)
    mesh = build_mesh(mask)
    assert len(mesh.vertices) == pytest.approx(1700, abs=20)
    assert area(mesh) == pytest.approx(mask.sum(), rel=0.025)
    assert signed_areas(mesh.vertices, mesh.triangles).min() > 0
    rows, columns = np.nonzero(mask)
    assert mesh.vertices.min(axis=0) == pytest.approx(
        (columns.min() - 0.5, rows.min() - 0.5), abs=0.6
    )
    assert mesh.vertices.max(axis=0) == pytest.approx(
        (columns.max() + 0.5, rows.max() + 0.5), abs=0.6
    )


@pytest.mark.parametrize("count", [200, 6000])
def test_the_count_is_a_setting(count):
    assert len(build_mesh(table(), vertices=count).vertices) == pytest.approx(count, rel=0.02)


def test_too_many_vertices_are_refused():
    with pytest.raises(ValidationError, match=str(MAX_VERTICES)):
        MeshSettings(vertices=MAX_VERTICES + 1)


def test_thin_limbs_are_finer():
    mesh = build_mesh(table())
    areas = signed_areas(mesh.vertices, mesh.triangles)
    in_leg = mesh.vertices[mesh.triangles, 1].mean(axis=1) > 70
    assert np.median(areas[in_leg]) < 0.5 * np.median(areas[~in_leg])


def test_a_winding_gap_of_one_pixel_is_not_bridged():
    mask = np.zeros((900, 1400), bool)
    mask[50:850, 50:1350] = True
    columns = 700 + np.rint(6 * np.sin(np.arange(900) / 9)).astype(int)
    for row in range(899):
        low, high = sorted(columns[row : row + 2])
        mask[row, low : high + 1] = False
    assert pieces_and_holes(build_mesh(mask)) == (2, 0)


def test_islands_and_holes_stay_and_specks_and_pinholes_go():
    mask = table(3)
    mask[260:270, 60:110] = False  # a post across a leg
    mask[100:130, 250:280] = False
    mask[100, 400], mask[5:7, 5:7] = False, True
    assert pieces_and_holes(build_mesh(mask)) == (2, 1)


def test_no_edge_crosses_a_cut():
    mask = table()
    mask[60:120, 36:44] = True
    mesh = build_mesh(mask, cuts=[[(40, 60), (40, 125)]])
    ends = mesh.vertices[edges_of(mesh.triangles)]
    crossing = (ends[:, :, 0].min(axis=1) < 39.7) & (ends[:, :, 0].max(axis=1) > 40.3)
    assert ends[crossing, :, 1].max() < 61
    assert area(mesh) == pytest.approx(mask.sum(), rel=0.015)
    assert pieces_and_holes(build_mesh(mask, cuts=[[(0, 70), (40, 90), (90, 70)]])) == (2, 0)


def test_a_cut_far_outside_changes_nothing():
    cut = build_mesh(table(), cuts=[[(1e12, 1e12), (2e12, 1e12)]])
    assert np.array_equal(cut.vertices, build_mesh(table()).vertices)


@pytest.mark.parametrize(
    ("mask", "reason"),
    [
        (np.zeros((50, 50), bool), "covers 0 px"),
        (np.kron(np.indices((80, 80)).prod(axis=0) % 2, np.ones((9, 9))) > 0, "too ragged"),
    ],
)
def test_what_cannot_be_meshed_is_refused(mask, reason):
    with pytest.raises(Refusal, match=reason):
        build_mesh(mask)


def test_real_silhouettes_are_covered_with_sound_triangles(data):
    for still in stills(data)[::6]:
        mask = still.mask
        mesh = build_mesh(mask)
        corners = mesh.vertices[mesh.triangles]
        squares = ((corners - np.roll(corners, 1, axis=1)) ** 2).sum(axis=(1, 2))
        quality = 4 * np.sqrt(3) * signed_areas(mesh.vertices, mesh.triangles) / squares
        assert 1100 <= len(mesh.vertices) <= 2300, still.name
        assert area(mesh) == pytest.approx(mask.sum(), rel=0.025), still.name
        assert np.percentile(quality, 1) > 0.2, still.name

import numpy as np
import pytest
from foundrig.mesh.triangulate import build_mesh
from foundrig.weights import ConvergenceError, bbw, solve_bbw
from foundrig.weights.active_set import minimise
from foundrig.weights.cholesky import Matrix, solve_subset
from scipy import sparse

from tests.shapes import LEG_COLUMNS, blob, table


@pytest.fixture(scope="module")
def problem():
    mesh = build_mesh(table(), vertices=700)
    x, y = mesh.vertices.T
    back, feet = abs(y - 38) < 3, [(abs(x - leg) < 8) & (y > 105) for leg in LEG_COLUMNS.values()]
    columns, pinned = np.nonzero([back, *feet])
    return mesh.vertices, mesh.triangles, pinned, np.eye(5)[columns]


def as_matrix(dense):
    rows = sparse.csr_array(dense)
    return Matrix(rows.indptr.astype(np.uint32), rows.indices.astype(np.uint32), rows.data)


def libigl(*problem):
    return pytest.importorskip("igl").bbw(*problem, max_iter=1000)


def assert_sound(solution):
    assert solution.raw.min() >= 0
    assert solution.raw.max() <= 1
    assert solution.weights.sum(axis=1) == pytest.approx(1, abs=1e-12)
    assert solution.residual < 1e-8


def test_the_optimum_is_libigls(problem):
    solution = solve_bbw(*problem)
    assert_sound(solution)
    assert np.array_equal(solution.raw[problem[2]], problem[3])
    assert np.abs(solution.raw - libigl(*problem)).max() < 1e-7


@pytest.mark.parametrize("seed", [1, 4, 13])
def test_point_pins_with_shared_values_agree_with_libigl(seed):
    mesh, rng = build_mesh(blob(seed), vertices=500), np.random.default_rng(seed)
    pinned, values = rng.choice(400, 9, replace=False), rng.dirichlet([0.3] * 4, 9)
    problem = mesh.vertices, mesh.triangles, pinned, values
    assert np.abs(solve_bbw(*problem).raw - libigl(*problem)).max() < 1e-6


def test_a_long_thin_strip_converges():
    mesh = build_mesh(np.ones((4, 1500), bool), vertices=3000)
    pinned = np.argsort(mesh.vertices[:, 0])[[300, 700]]
    assert_sound(solve_bbw(mesh.vertices, mesh.triangles, pinned, np.eye(2)))


@pytest.mark.parametrize("scale", [1e-6, -1, 1e6])
def test_units_and_winding_do_not_matter(problem, scale):
    vertices, triangles, pinned, values = problem
    other = solve_bbw(vertices * scale, triangles[:, ::-1].astype(np.int32), list(pinned), values)
    assert other.raw == pytest.approx(solve_bbw(*problem).raw, abs=1e-7)


def test_an_unpinned_island_and_a_stray_vertex_follow_the_nearest_limb(problem):
    vertices, triangles, pinned, values = problem
    count = len(vertices)
    added = [[28, 123], [32, 123], [49, 135], [150, 125]]
    solution = solve_bbw(
        np.vstack([vertices, added]), np.vstack([triangles, count + np.arange(3)]), pinned, values
    )
    assert_sound(solution)
    assert solution.weights[count:].argmax(axis=1).tolist() == [1, 1, 1, 4]


@pytest.mark.parametrize("offset", [0, 1e-12, 1e-7, 1e-3])
@pytest.mark.parametrize("along", [0, 0.5])
def test_repeated_points_and_slivers_barely_change_the_weights(problem, along, offset):
    vertices, triangles, pinned, values = problem
    a, b, c = triangles[::25].T
    new = len(vertices) + np.arange(len(a))
    on_edge = vertices[a] + along * (vertices[b] - vertices[a])
    points = on_edge + offset * (vertices[c] - on_edge)
    fans = [np.stack(corners, axis=1) for corners in [(a, b, new), (b, c, new), (c, a, new)]]
    kept = np.delete(triangles, np.s_[::25], axis=0)
    split = np.vstack([kept, *fans, [[0, 0, 0], [a[0], b[0], b[0]]]])
    solution = solve_bbw(np.vstack([vertices, points]), split, pinned, values)
    assert_sound(solution)
    assert solution.weights[: len(vertices)] == pytest.approx(solve_bbw(*problem).weights, abs=0.1)


def test_a_mesh_with_no_area_or_no_free_vertex_is_solved():
    assert_sound(solve_bbw(np.zeros((3, 2)), [[0, 1, 2]], [0, 1], np.eye(2)))
    assert_sound(solve_bbw([[0, 0], [1, 0], [2, 0]], [[0, 1, 2]], [0, 2], np.eye(2)))
    assert_sound(solve_bbw([[0, 0], [1, 0], [0, 1]], [[0, 1, 2]], [0, 1, 2], np.eye(3)))


def test_running_out_of_rounds_is_an_error(problem, monkeypatch):
    monkeypatch.setattr(bbw, "ROUNDS_PER_VERTEX", 0)
    with pytest.raises(ConvergenceError, match="residual"):
        solve_bbw(*problem)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"vertices": [[0, 0], [1, np.nan], [0, 1]]}, "finite"),
        ({"vertices": np.zeros((bbw.MAX_VERTICES + 1, 2))}, "limits"),
        ({"values": np.ones((2, bbw.MAX_HANDLES + 1))}, "limits"),
        ({"triangles": [[0, 1, 3]]}, "triangles must hold vertex indices from 0 to 2"),
        ({"triangles": [[0, 1]]}, r"\(t, 3\)"),
        ({"pinned": []}, "pinned must hold"),
        ({"pinned": [1, 1]}, "vertex 1 is pinned twice"),
        ({"values": [[2, 0], [0, 1]]}, "between 0 and 1"),
        ({"values": np.eye(3)}, "shapes"),
    ],
)
def test_bad_arguments_are_named(change, message):
    good = {
        "vertices": np.eye(3, 2),
        "triangles": [[0, 1, 2]],
        "pinned": [0, 1],
        "values": np.eye(2),
    }
    with pytest.raises(ValueError, match=message):
        solve_bbw(**good | change)


@pytest.mark.parametrize("size", [1, 4, 7, 50])
def test_part_of_a_matrix_is_solved(size):
    rng = np.random.default_rng(size)
    root = rng.normal(size=(60, 60)) * (rng.random((60, 60)) < 0.05)
    dense, rights = root @ root.T + np.eye(60), rng.normal(size=(2, size))
    subset, solved = np.sort(rng.choice(60, size, replace=False)), rights.copy()
    solve_subset(as_matrix(dense), subset, solved)
    assert solved @ dense[np.ix_(subset, subset)] == pytest.approx(rights)


def test_a_problem_on_which_plain_active_sets_cycle_is_solved():
    # From six of the eight starting sets, changing every wrong guess never ends.
    dense, right = np.array([[4.0, 5, -5], [5, 9, -5], [-5, -5, 7]]), np.array([2, 1, -3]) / 100
    for bound in np.ndindex(2, 2, 2):
        x, _ = minimise(as_matrix(dense), dense.diagonal().copy(), right, -np.array(bound), 200)
        assert x == pytest.approx([0.005, 0, 0])

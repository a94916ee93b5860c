import numpy as np
import pytest
from foundrig.fit.smooth import _roughness, _solve_banded


@pytest.fixture
def pose(body):
    return np.random.default_rng(0).normal(0, 0.3, body.size)


def test_derivatives_are_those_of_the_points(body, pose):
    points, jacobian = body.linearise(pose)
    nudged = np.transpose([body.points(pose + step) for step in 1e-6 * np.eye(body.size)])
    assert points == pytest.approx(body.points(pose))
    x, y = jacobian(np.arange(len(points)))
    assert np.abs((nudged - points[:, None]) / 1e-6 - (x + 1j * y)).max() < 1e-2


def test_no_pose_changes_the_length_of_a_limb(body, pose):
    bones = [bone for leg in body.skeleton.legs for bone in leg.bones]
    lengths = np.abs(body.ends(pose) - body.starts(pose))[bones] / body.zoom
    assert lengths == pytest.approx(body.skeleton.lengths[bones])
    for leg in body.skeleton.legs:
        assert body.ends(pose)[leg.bones[:-1]] == pytest.approx(body.starts(pose)[leg.bones[1:]])


@pytest.mark.parametrize("count", [1, 2, 3, 9])
def test_banded_solve_equals_the_dense_one(count):
    rng = np.random.default_rng(count)
    roots, weights, right = rng.random((count, 4, 4)), rng.random(4), rng.random((count, 4))
    blocks = roots @ roots.transpose(0, 2, 1) + np.eye(4)
    coupling = _roughness(np.cumsum(rng.uniform(0.5, 2, count)))
    dense = np.kron(coupling.toarray(), np.diag(weights))
    for index, block in enumerate(blocks):
        dense[4 * index : 4 * index + 4, 4 * index : 4 * index + 4] += block
    solution = _solve_banded(blocks, coupling, weights, right)
    assert dense @ solution.ravel() == pytest.approx(right.ravel())

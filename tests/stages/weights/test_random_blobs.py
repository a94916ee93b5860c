"""Any mask gives valid weights or a named refusal, through mesh, handles and weights."""

import numpy as np
import pytest
from foundrig.geometry.mesh import signed_areas
from foundrig.handles.find import find_anatomy
from foundrig.mesh.triangulate import build_mesh
from foundrig.plumbing.errors import Refusal
from foundrig.weights.seams import solve_rig

from tests.shapes import blob

BLOBS = 15


def check_rig(mask, body):
    mesh = build_mesh(mask, vertices=900)
    assert signed_areas(mesh.vertices, mesh.triangles).min() > 0
    assert len(np.unique(mesh.triangles)) == len(mesh.vertices)
    anatomy = find_anatomy(mask, body=body)
    assert np.isfinite(list(anatomy.joints.values())).all()
    solution, _, _ = solve_rig(mesh, anatomy)
    assert solution.weights.min() >= 0
    assert solution.weights.sum(axis=1) == pytest.approx(1, abs=1e-12)
    assert solution.weights.max(axis=0).tolist() == [1] * len(anatomy.handles)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("body", "first_seed"), [("quadruped", 0), ("biped", 100), ("generic", 200)]
)
def test_a_blob_is_rigged_or_refused(body, first_seed):
    refusals = []
    for seed in range(first_seed, first_seed + BLOBS):
        try:
            check_rig(blob(seed), body)
        except Refusal as refusal:
            refusals.append(refusal)
        except Exception as error:
            error.add_note(f"blob({seed})")
            raise
    assert all(r.stage in ("mesh", "handles", "weights") and r.reason for r in refusals)
    assert len(refusals) < BLOBS

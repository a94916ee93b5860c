"""Any mask gives valid weights or a named refusal, through handles, layers, mesh and weights."""

from dataclasses import replace

import numpy as np
import pytest
from foundrig.geometry.mesh import signed_areas
from foundrig.plumbing.errors import Refusal

from tests.rigs import rig
from tests.shapes import blob

BLOBS = 6


def check_rig(mask, body):
    rigging = replace(rig(np.full((*mask.shape, 3), 200, np.uint8), mask, body=body), vertices=900)
    mesh, anatomy, solution = rigging.sheets, rigging.anatomy, rigging.solution
    assert signed_areas(mesh.vertices, mesh.triangles).min() > 0
    assert len(np.unique(mesh.triangles)) == len(mesh.vertices)
    assert np.isfinite(list(anatomy.joints.values())).all()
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
    assert all(r.stage in ("handles", "layers", "mesh", "weights") and r.reason for r in refusals)
    assert len(refusals) < BLOBS

import numpy as np
from foundrig.geometry.mesh import interpolate
from foundrig.mesh.triangulate import build_mesh
from foundrig.weights import solve_bbw
from foundrig.weights.pins import pin_handles
from foundrig.weights.seams import solve_rig

from tests.shapes import table, table_anatomy

ANATOMY = table_anatomy()
HIND_FAR = [c for c, handle in enumerate(ANATOMY.handles) if handle.name.startswith("hind_far")]


def merged_hind_legs():
    mask = table()
    mask[60:100, 30:50] = True
    return build_mesh(mask)


def test_legs_that_merge_do_not_drag_each_other():
    mesh = merged_hind_legs()
    beside_the_seam = np.array([[36.5, y] for y in range(76, 100, 4)])

    def leak(solution):
        return interpolate(mesh, solution.weights, beside_the_seam)[:, HIND_FAR].sum(axis=1).max()

    assert leak(solve_bbw(mesh.vertices, mesh.triangles, *pin_handles(mesh, ANATOMY))) > 0.15
    assert leak(solve_rig(mesh, ANATOMY)[0]) < 0.03


def test_the_result_is_the_optimum_for_the_pins_that_it_reports():
    mesh = merged_hind_legs()
    solution, pinned, values = solve_rig(mesh, ANATOMY)
    held, held_values = pin_handles(mesh, ANATOMY)
    assert len(pinned) > len(held)
    assert np.array_equal(solution.weights[held], held_values)
    assert np.allclose(values.sum(axis=1), 1)
    again = solve_bbw(mesh.vertices, mesh.triangles, pinned, values)
    assert np.array_equal(again.raw, solution.raw)

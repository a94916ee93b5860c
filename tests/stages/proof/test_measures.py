from dataclasses import replace

import numpy as np
import pytest
from foundrig.geometry.mesh import nearest_vertex
from foundrig.mesh.sheets import build_sheets
from foundrig.proof.invariants import broken_invariant
from foundrig.proof.leak import leak_sites, measure_leak, shepard_weights
from foundrig.proof.measures import spread_and_mass
from foundrig.proof.rig import Rig
from foundrig.proof.stability import measure_stability
from foundrig.proof.summary import summarise

from tests.rigs import rig as start_rigging
from tests.rigs import rigged_table
from tests.shapes import table_layers
from tests.synthetic import DOG
from tests.true_layers import true_anatomy
from tests.true_leak import true_leak, with_a_pair_swapped


@pytest.fixture(scope="module")
def rig():
    table = rigged_table()
    return Rig(table.sheets, table.layers, table.anatomy, table.weights)


def planted_leak(rig, point):
    weights = np.zeros((len(rig.mesh.vertices), len(rig.names)))
    columns = [rig.names.index(f"hind_far_{part}") for part in ("upper", "lower")]
    weights[nearest_vertex(rig.mesh.vertices, np.array(point)), columns] = 0.1, 0.2
    return measure_leak(leak_sites(rig), weights)


@pytest.mark.parametrize(
    ("point", "leak", "clear_leak"),
    [
        ((30, 110), 0.3, 0.3),
        ((150, 80), 0.3, 0.3),
        ((30, 70), 0, 0),  # above the lower 60%
        ((50, 110), 0, 0),  # the leg itself
    ],
)
def test_leak_is_another_legs_weight_low_on_a_leg(rig, point, leak, clear_leak):
    figures = planted_leak(rig, point)
    assert (figures["leak"]["max"], figures["clear_leak"]["max"]) == pytest.approx(
        (leak, clear_leak)
    )


def test_a_merged_seam_counts_as_leak_but_not_as_clear_leak(rig):
    layers = table_layers()
    for layer, columns in ((layers[0], np.s_[40:44]), (layers[3], np.s_[36:40])):
        layer.image[60:120, columns, 3], layer.seen[60:120, columns] = 255, True
    merged = replace(rig, layers=layers, mesh=build_sheets(layers, rig.anatomy.skeleton))
    figures = planted_leak(merged, (37, 100))
    assert (figures["leak"]["max"], figures["clear_leak"]["max"]) == pytest.approx((0.3, 0))


def test_the_baseline_leaks_across_a_gap_and_the_solved_weights_do_not(rig):
    sites = leak_sites(rig)
    assert measure_leak(sites, shepard_weights(rig))["leak"]["max"] > 0.05
    assert measure_leak(sites, rig.weights)["leak"]["max"] < 1e-3


def test_swapped_legs_leak_against_the_true_layers():
    movie = DOG.scaled(0.4)
    picture, mask, true = movie.picture(20), movie.mask(20), true_anatomy(movie, 20)
    right, swapped = (
        true_leak(start_rigging(picture, mask, anatomy).character, movie.layers(20))
        for anatomy in (true, with_a_pair_swapped(true))
    )
    assert right < 0.05 and swapped > 0.3


def test_one_leg_has_no_leak(rig):
    joints = {name: at for name, at in rig.anatomy.joints.items() if at[0] < 35 or at[1] < 40}
    lame = replace(rig, anatomy=replace(rig.anatomy, joints=joints))
    assert measure_leak(leak_sites(lame), rig.weights) == {"leak": None, "clear_leak": None}


def test_stability_ignores_an_affine_move_and_meets_each_sheet_with_its_own(rig):
    def move(points):
        return np.array(points) @ [[-1.5, 0.2], [0.1, 0.9]] + (300, 7)

    joints = {name: tuple(move(point)) for name, point in rig.anatomy.joints.items()}
    mesh = replace(rig.mesh, vertices=move(rig.mesh.vertices))
    moved = replace(rig, mesh=mesh, anatomy=replace(rig.anatomy, joints=joints))
    assert measure_stability(rig, moved)["mean"] < 1e-9


def test_stability_counts_a_handle_that_the_neighbour_lacks(rig):
    joints = {name: at for name, at in rig.anatomy.joints.items() if name != "back_2"}
    weights = np.delete(rig.weights, 1, axis=1)
    weights[:, 0] += rig.weights[:, 1]
    stiff = replace(rig, anatomy=replace(rig.anatomy, joints=joints), weights=weights)
    figures, lost = measure_stability(rig, stiff), rig.weights[:, 1].mean()
    assert (figures["moved"], figures["mean"]) == pytest.approx((lost, 2 * lost / len(rig.names)))


def test_spread_and_mass_of_a_rectangle(rig):
    mesh, count = build_sheets(rig.layers[2:3], None), len(rig.names)
    even = replace(rig, mesh=mesh, weights=np.full((len(mesh.vertices), count), 1 / count))
    expected = {"spread": np.sqrt((40**2 + 140**2) / 12) / 40, "mass": 1 / count}
    assert spread_and_mass(even)["back"] == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ([np.nan, 1], "not all numbers"),
        ([-0.1, 1.1], "outside 0 to 1"),
        ([0.5, 0.4999], "sum of 1"),
    ],
)
def test_broken_invariants_are_named(row, fault):
    assert fault in broken_invariant(np.array([[0.5, 0.5], row]))


def test_the_summary_averages_means_and_keeps_the_worst_of_the_rest():
    def frame(number, leak, mass):
        weights = {
            "leak": {"mean": leak / 10, "max": leak},
            "clear_leak": None,
            "raw_sum": {"min": 1 - leak},
            "handles": {"min": {"mass": mass}},
        }
        baseline = {"leak": {"mean": 0.1, "max": 0.25}, "clear_leak": None}
        return {
            "subject": "dog",
            "frame": number,
            "baseline": baseline,
            "solved": weights,
            "emitted": weights,
        }

    refused = {"subject": "dog", "frame": 7, "refusal": {}}
    dog = summarise([frame(0, 0.1, 0.2), frame(1, 0.3, 0.4), refused])["dog"]
    assert (dog["rigged"], dog["refused"]) == (2, ["f007"])
    solved = dog["solved"]
    assert solved["leak"] == pytest.approx({"mean": 0.02, "max": 0.3, "max_below_baseline": 0.5})
    assert solved["raw_sum"]["min"] == pytest.approx(0.7)
    assert solved["handles"]["min"]["mass"] == pytest.approx(
        {"mean": 0.3, "deviation": 0.1, "frames": 2}
    )

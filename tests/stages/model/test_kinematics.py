import math

import numpy as np
import pytest
from foundrig.model.ik import Hinges, hinges_of, reach, with_true_hinges
from foundrig.model.kinematics import articulate, local_rotations, posed_tails, skin, skin_matrices
from hypothesis import given
from hypothesis import strategies as st

from tests.figures import drawn_crab

SKELETON = drawn_crab()[2].skeleton


def test_a_child_rides_the_end_of_a_stretched_and_turned_bone():
    rotations, stretch = np.zeros(len(SKELETON)), np.ones((len(SKELETON), 2))
    rotations[0], stretch[0, 0] = math.pi / 2, 2
    posture = articulate(SKELETON, rotations, stretch=stretch)
    assert posture.origins[1] == pytest.approx((100, 250))
    assert posed_tails(SKELETON, posture)[1] == pytest.approx((100, 310))


def test_many_postures_are_posed_and_skinned_as_each_is_alone():
    rotations = np.random.default_rng(0).normal(size=(5, len(SKELETON)))
    postures = articulate(SKELETON, rotations)
    assert postures[3].origins == pytest.approx(articulate(SKELETON, rotations[3]).origins)
    assert local_rotations(SKELETON, postures.turns) == pytest.approx(rotations)
    tails = skin(SKELETON.tails, np.eye(len(SKELETON)), skin_matrices(SKELETON, postures))
    assert tails == pytest.approx(posed_tails(SKELETON, postures))


@given(st.floats(4.5, 11.9), st.floats(-3, 3), st.floats(0.05, 1))
def test_a_leg_folds_as_a_z_to_reach_any_point_in_range(distance, angle, rate):
    lengths, signs = np.array([4.0, 5, 3]), np.array([-1.0, 1])
    hinges = Hinges(signs, np.full(2, 0.5), np.full(2, 2.6))
    chord = distance * np.array([math.cos(angle), math.sin(angle)])
    directions = reach(lengths, hinges, hinges.bends, np.array([1, rate]), chord)
    assert lengths @ np.exp(1j * directions) == pytest.approx(complex(*chord), abs=1e-3)
    assert (np.diff(directions) * signs > 0).all()


def test_a_joint_that_is_bent_backwards_is_moved_across():
    for forward in (1, -1):
        skeleton = with_true_hinges(SKELETON.transformed(np.diag([1.0, -1, 1])[:2]), forward)
        assert all(hinges_of(skeleton, leg, forward).bends > 0.05 for leg in skeleton.legs)

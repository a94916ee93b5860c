import math

import pytest
from foundrig.handles.sequence import follow_limbs, odd_facings
from foundrig.handles.sides import exchanged
from foundrig.model.anatomy import Anatomy
from foundrig.settings.plans import read_plan

EXCHANGE = {"front_near": "front_far", "front_far": "front_near"}


def stride(frame, facing="right", sure=0.7):
    """Two forelegs that pass each other every ten frames."""
    swing = 30 * math.sin(math.pi * (frame + 0.5) / 10)
    plan, joints = read_plan("quadruped"), {"hip": (0, 0), "shoulder": (100, 0)}
    for side, way in (("near", 1), ("far", -1)):
        for k, name in enumerate(plan.chains[f"front_{side}"].joints):
            joints[name] = (100 + way * swing * k / 4, 25 * k)
    confidence = {name: 0.6 if "near" in name else 0.9 for name in joints}
    return Anatomy(plan, facing, 1, joints, confidence=confidence, side_confidence={"front": sure})


def test_legs_that_pass_each_other_keep_their_names():
    assert follow_limbs({frame: stride(frame) for frame in range(40)}) == {}


@pytest.mark.parametrize("wrong", [[4], [0, 1], [10, 11, 12], [3, 17, 18, 39]])
def test_frames_with_exchanged_names_are_found(wrong):
    frames = {n: exchanged(stride(n), EXCHANGE) if n in wrong else stride(n) for n in range(40)}
    assert follow_limbs(frames) == dict.fromkeys(wrong, EXCHANGE)


def test_names_are_followed_over_frames_where_the_legs_merge():
    frames = {n: stride(n) for n in range(30) if n not in (9, 10, 19, 20)}
    frames[11] = exchanged(frames[11], EXCHANGE)
    assert follow_limbs(frames) == {11: EXCHANGE}


def test_a_side_that_a_person_gave_is_believed_and_spreads():
    frames = {
        n: stride(n, sure=1) if n == 4 else exchanged(stride(n, sure=0.55), EXCHANGE)
        for n in range(9)
    }
    assert list(follow_limbs(frames)) == [0, 1, 2, 3, 5, 6, 7, 8]


def test_nothing_is_followed_over_long_gaps():
    assert follow_limbs({n: stride(n) for n in range(0, 90, 10)}) == {}


def test_an_exchange_moves_the_joints_and_their_confidence_and_keeps_the_plans_order():
    renamed = exchanged(stride(3), EXCHANGE)
    assert renamed.handles == stride(3).handles
    assert renamed.joints["front_far_foot"] == stride(3).joints["front_near_foot"]
    assert renamed.confidence["front_far_foot"] == 0.6


def test_one_frame_facing_the_other_way_is_odd_but_a_turn_is_not():
    facings = ["right", "left", "right", "right", "front", "left", "left"]
    assert odd_facings({n: stride(n, facing) for n, facing in enumerate(facings)}) == [1]

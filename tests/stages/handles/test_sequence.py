import math

import pytest
from foundrig.handles.anatomy import Anatomy, Handle, Leg
from foundrig.handles.sequence import follow_limbs, odd_facings

EXCHANGE = {"front_near": "front_far", "front_far": "front_near"}


def stride(frame, facing="right", sure=0.7):
    """Two forelegs that pass each other every ten frames."""
    swing = 30 * math.sin(math.pi * (frame + 0.5) / 10)
    joints, legs, handles = {}, [], []
    for side, x in (("near", 100 + swing), ("far", 100 - swing)):
        name = f"front_{side}"
        joints |= {f"{name}_knee": (50 + x / 2, 60), f"{name}_foot": (x, 100)}
        legs.append(Leg(name, "front", side, (x, 100)))
        handles.append(Handle(f"{name}_lower", "bone", (f"{name}_knee", f"{name}_foot"), "back"))
    return Anatomy(
        "quadruped", facing, 1, joints, tuple(legs), tuple(handles), side_confidence={"front": sure}
    )


def test_legs_that_pass_each_other_keep_their_names():
    assert follow_limbs({frame: stride(frame) for frame in range(40)}) == {}


@pytest.mark.parametrize("wrong", [[4], [0, 1], [10, 11, 12], [3, 17, 18, 39]])
def test_frames_with_exchanged_names_are_found(wrong):
    frames = {n: stride(n).renamed(EXCHANGE) if n in wrong else stride(n) for n in range(40)}
    assert follow_limbs(frames) == dict.fromkeys(wrong, EXCHANGE)


def test_names_are_followed_over_frames_where_the_legs_merge():
    frames = {n: stride(n) for n in range(30) if n not in (9, 10, 19, 20)}
    frames[11] = frames[11].renamed(EXCHANGE)
    assert follow_limbs(frames) == {11: EXCHANGE}


def test_a_side_that_a_person_gave_is_believed_and_spreads():
    frames = {
        n: stride(n, sure=1) if n == 4 else stride(n, sure=0.55).renamed(EXCHANGE) for n in range(9)
    }
    assert list(follow_limbs(frames)) == [0, 1, 2, 3, 5, 6, 7, 8]


def test_nothing_is_followed_over_long_gaps():
    assert follow_limbs({n: stride(n) for n in range(0, 90, 10)}) == {}


def test_renaming_keeps_the_order_of_the_weights_columns():
    renamed = stride(3).renamed(EXCHANGE)
    assert [handle.name for handle in renamed.handles] == ["front_far_lower", "front_near_lower"]
    assert renamed.joints["front_far_foot"] == stride(3).joints["front_near_foot"]
    assert renamed.legs[0].side == "far"


def test_one_frame_facing_the_other_way_is_odd_but_a_turn_is_not():
    facings = ["right", "left", "right", "right", "front", "left", "left"]
    assert odd_facings({n: stride(n, facing) for n, facing in enumerate(facings)}) == [1]

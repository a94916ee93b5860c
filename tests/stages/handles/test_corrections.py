import math

import numpy as np
import pytest
from foundrig.handles.find import find_anatomy
from foundrig.handles.settings import Override
from foundrig.model.anatomy import Handle
from foundrig.plumbing.errors import Refusal
from foundrig.settings.plans import read_plan
from pydantic import ValidationError

from tests.drawn import LEGS, check_valid, dog, person

MASK, PICTURE = dog()


def corrected(**override):
    found = find_anatomy(MASK, PICTURE, override=Override(**override), place="subjects.dog.f007")
    check_valid(found, MASK)
    return found


@pytest.fixture(scope="module")
def plain():
    return corrected()


def test_a_given_joint_is_kept_exactly_and_moves_no_other_chain(plain):
    x, y = plain.joints["hind_near_knee"]
    found = corrected(joints={"Hind_Near_Knee": (x + 0.25, y - 6)})
    assert found.joints["hind_near_knee"] == (x + 0.25, y - 6)
    assert found.confidence["hind_near_knee"] == 1
    moved = [name for name, at in plain.joints.items() if math.dist(at, found.joints[name]) > 1]
    assert all(name.startswith("hind_near") for name in moved)


def test_a_joint_just_outside_is_snapped_with_a_warning():
    found = corrected(joints={"nose": (386, 92)})
    assert found.joints["nose"] == (381, 92)
    assert found.warnings == (
        'Joint "nose" at [386, 92] is 5 px outside the mask; snapped to [381, 92].',
    )


@pytest.mark.parametrize(
    ("override", "reason"),
    [
        (
            {"joints": {"nose": (390, 200)}},
            r'Joint "nose" at \[390, 200\].*subjects.dog.f007.joints',
        ),
        ({"joints": {"nose": (1e300, -5)}}, 'Joint "nose"'),
        ({"joints": {"noze": (372, 92)}}, 'Did you mean "nose"'),
        ({"joints": {"head": (372, 92), "nose": (372, 92)}}, 'Bone "head" has no length'),
        ({"joints": {"tail_base": (90, 110)}, "absent": "tail"}, "Add tail_tip"),
        ({"near": [330, 80]}, "on no limb"),
        ({"handles": {"ear": {"point": (10, 280)}}}, 'Handle "ear"'),
        ({"handles": {"box": {"cage": [(0, 0), (9, 0), (0, 9)]}}}, 'Cage "box" holds none'),
        ({"handles": {"neck": {"point": (320, 70)}}}, '"neck", which is taken'),
        ({"handles": {"ear": {"point": (320, 70), "parent": "haed"}}}, 'Did you mean "head"'),
        ({"handles": {"ear": {"point": (320, 70), "parent": "ear"}}}, "form a loop"),
    ],
)
def test_an_override_that_cannot_hold_is_refused_by_name(override, reason):
    with pytest.raises(Refusal, match=reason):
        corrected(**override)


def test_facing_in_an_override_beats_the_subjects():
    found = find_anatomy(MASK, PICTURE, facing="left", override=Override(facing="right"))
    assert (found.facing, found.facing_confidence) == ("right", 1)


@pytest.mark.parametrize(
    "override",
    [{"near": [222, 240]}, {"far": [[278, 240]]}, {"joints": {"front_near_foot": (224, 262)}}],
)
def test_naming_one_leg_gives_its_twin_the_other_side(plain, override):
    found = corrected(**override)
    assert math.dist(found.joints["front_near_foot"], plain.joints["front_far_foot"]) < 8
    assert found.joints["front_far_foot"] == plain.joints["front_near_foot"]
    assert found.joints["hind_near_foot"] == plain.joints["hind_near_foot"]
    assert found.side_confidence["front"] == 1


def test_a_side_that_is_already_right_changes_nothing(plain):
    assert corrected(near=[278, 240]).joints == plain.joints


def test_an_absent_limb_loses_its_handles():
    found = corrected(absent=["tail", "hind_far"])
    assert not [each for each in found.handles if each.name.startswith(("tail", "hind_far"))]
    assert (found.roles["tail"], found.roles["hind_far"]) == ("absent", "absent")


def test_a_cut_parts_merged_legs():
    mask, picture = dog(LEGS | {"front_far": [(245, 140), (262, 215), (272, 264)]})
    assert find_anatomy(mask, picture).roles["front_far"] == "merged"
    cut = Override(cuts=[[(256, 170), (267, 215), (279, 275)]])
    assert find_anatomy(mask, picture, override=cut).roles["front_far"] == "found"


def test_a_far_foot_adds_a_leg_beside_a_merged_one():
    mask, picture = dog(LEGS | {"front_far": [(245, 140), (262, 215), (272, 264)]})
    found = find_anatomy(mask, picture, override=Override(joints={"front_far_foot": (271, 262)}))
    assert len(found.skeleton.legs) == 4
    assert found.joints["front_near_foot"][0] > 284


@pytest.mark.parametrize("name", ["neck_2", "back_2", "front_near_elbow", "front_near_ankle"])
def test_an_added_handle_takes_its_name_from_an_inner_bone_or_joint(plain, name):
    found = corrected(handles={name: {"point": (280, 255) if "ankle" in name else (255, 150)}})
    assert (found.handles[-1].name, found.handles[-1].kind) == (name, "point")
    assert [len(leg.bones) >= 3 for leg in found.skeleton.legs] == [True] * 4
    assert found.skeleton.names[found.skeleton.legs[0].bones[-1]] == "front_near_foot"
    assert found.confidence.keys() == found.joints.keys()


@pytest.mark.parametrize("top", [(255, 140), (260, 172)], ids=["in the trunk", "at the elbow"])
def test_a_leg_given_as_top_knee_and_foot_gets_its_other_joints_between_them(top):
    given = {"front_near_top": top, "front_near_knee": (272, 215), "front_near_foot": (292, 268)}
    skeleton = corrected(joints=given).skeleton
    leg = skeleton.chain("front_near")
    assert len(leg.bones) == 4
    assert (np.diff(skeleton.joints(leg)[:4, 1]) > 8).all()
    assert skeleton.lengths[leg.bones].min() > 5


def test_added_handles_follow_their_parents():
    found = corrected(
        handles={
            "tip": {"point": (318, 56), "parent": "ear"},
            "ear": {"bone": [(320, 75), (316, 62)], "parent": "head"},
            "saddle": {"cage": [(150, 60), (210, 60), (210, 120), (150, 120)]},
        }
    )
    assert found.handles[-3:] == (
        Handle("ear", "bone", ("ear_start", "ear_end"), "head"),
        Handle("tip", "point", ("tip",), "ear"),
        Handle("saddle", "cage", ("saddle_1", "saddle_2", "saddle_3", "saddle_4"), "back"),
    )
    assert found.joints["saddle_1"] == (150, 60)


@pytest.mark.parametrize(
    ("body", "joints"),
    [
        (
            "quadruped",
            {"nose": (205, 50), "front_near_foot": (160, 98), "hind_near_foot": (55, 98)},
        ),
        ("biped", {"crown": (110, 12), "neck": (110, 35), "pelvis": (110, 90)}),
    ],
)
def test_a_refused_frame_is_rigged_by_the_joints_that_its_refusal_asks_for(body, joints):
    rows, columns = np.ogrid[-60:60, -110:110]
    mask = np.hypot(rows / 50, columns / 100) < 1
    with pytest.raises(Refusal) as refused:
        find_anatomy(mask, plan=read_plan(body))
    assert all(name in refused.value.reason for name in joints)
    found = find_anatomy(mask, plan=read_plan(body), override=Override(joints=joints))
    check_valid(found, mask)
    assert found.joints.items() >= joints.items()


def test_a_hand_adds_an_arm_that_lies_along_the_trunk():
    mask = person() & (np.abs(np.arange(240) - 120) < 44)
    found = find_anatomy(
        mask, plan=read_plan("biped"), override=Override(joints={"arm_near_hand": (148, 195)})
    )
    check_valid(found, mask)
    assert found.joints["arm_near_top"][1] < found.joints["arm_near_elbow"][1] < 180


def test_a_generic_shapes_joint_can_be_moved():
    found = find_anatomy(
        MASK, plan=read_plan("generic"), override=Override(joints={"body_end": (200, 120)})
    )
    assert found.joints["body_end"] == (200, 120)


@pytest.mark.parametrize(
    "override",
    [
        {"handles": {"ear": {}}},
        {"handles": {"ear": {"point": (1, 2), "bone": [(1, 2), (3, 4)]}}},
        {"handles": {"ear": {"bone": [(1, 2), (1, 2)]}}},
        {"handles": {"box": {"cage": [(1, 2), (3, 4)]}}},
        {"cuts": [[(1, 2)]]},
        {"joints": {"nose": (1, 2), "Nose": (3, 4)}},
    ],
)
def test_a_malformed_override_is_not_accepted(override):
    with pytest.raises(ValidationError):
        Override(**override)

"""The fit alone, given maps whose peaks are known."""

import math
from pathlib import Path

import numpy as np
import pytest
from foundrig.handles.find import find_anatomy
from foundrig.handles.settings import Override
from foundrig.settings.plans import read_plan

from tests.drawn import CLAW, CRAB_FEET, NOSE, TAIL_TIP, check_valid, crab, dog, sighting_of, stroke
from tests.figures import drawn_crab

MASK, _ = dog()
CRAB = read_plan(Path(__file__).with_name("crab.yaml"))
PLAN = read_plan("quadruped")
LEGS = {
    "front_near": [(255, 135), (262, 172), (272, 215), (282, 258), (292, 268)],
    "front_far": [(248, 135), (239, 175), (228, 215), (218, 252), (224, 262)],
    "hind_near": [(105, 130), (100, 185), (66, 220), (68, 260), (77, 268)],
    "hind_far": [(112, 130), (135, 185), (118, 220), (132, 250), (138, 262)],
}
JOINTS = {"hip": (108, 122), "shoulder": (250, 124), "head": (320, 74), "nose": NOSE}
JOINTS |= {"tail_base": (85, 108), "tail_tip": TAIL_TIP}
for leg, points in LEGS.items():
    JOINTS |= dict(zip(PLAN.chains[leg].joints, points, strict=True))


def fitted(peaks, mask=MASK, hidden=(), **options):
    found = find_anatomy(mask, sighting=sighting_of(mask, JOINTS | peaks, hidden=hidden), **options)
    check_valid(found, mask)
    return found


def leg_of(found, name):
    return found.skeleton.joints(found.skeleton.chain(name))


def as_leg(name, points):
    return dict(zip(PLAN.chains[name].joints, points, strict=True))


def test_sharp_peaks_are_kept_and_raise_no_doubt():
    found = fitted({})
    assert all(math.dist(found.joints[name], point) < 8 for name, point in JOINTS.items())
    assert min(found.confidence.values()) > 0.8
    assert found.warnings == ()


def test_a_joint_at_the_edge_of_its_limb_is_centred():
    assert (
        math.dist(fitted({"front_near_knee": (280, 213)}).joints["front_near_knee"], (272, 215)) < 3
    )


def test_maps_that_cannot_tell_the_sides_still_give_each_chain_one_whole_leg():
    both = list(zip(LEGS["front_near"], LEGS["front_far"], strict=True))
    found = fitted(as_leg("front_near", both) | as_leg("front_far", both))
    legs = sorted((leg_of(found, f"front_{side}") for side in ("near", "far")), key=np.sum)
    np.testing.assert_allclose(legs, [LEGS["front_far"], LEGS["front_near"]], atol=10)
    assert found.side_confidence["front"] < 0.75 < 0.9 < found.side_confidence["hind"]


def test_two_chains_never_share_one_leg():
    mask, _ = dog({name: points for name, points in LEGS.items() if name != "front_far"})
    found = fitted(as_leg("front_far", np.add(LEGS["front_near"], (3, 0))), mask)
    assert (found.roles["front_near"], found.roles["front_far"]) == ("found", "merged")


def test_a_leg_that_shows_only_under_the_far_name_is_the_near_one():
    mask, _ = dog({name: points for name, points in LEGS.items() if name != "hind_near"})
    found = fitted(as_leg("hind_near", LEGS["hind_far"]), mask, hidden=["hind_near"])
    assert (found.roles["hind_near"], found.roles["hind_far"]) == ("found", "merged")


def test_a_curled_tail_is_followed_round():
    _, picture = dog(tail=False)
    curl = [(85, 108), (50, 90), (45, 45), (80, 25), (115, 45)]
    stroke(picture, curl, 8, 5)
    mask = picture.any(axis=2)
    tail = leg_of(fitted({"tail_tip": curl[-1]}, mask), "tail")
    assert len(tail) == 6
    assert all(mask[round(y), round(x)] for x, y in (tail[1:] + tail[:-1]) / 2)


def test_a_tail_that_hangs_against_a_leg_is_not_lost_to_a_stump():
    _, picture = dog(tail=False)
    stroke(picture, [(85, 108), (72, 150), (64, 205)], 9, 9)
    tips = [(83, 112), (83, 112), (64, 205)]
    assert (
        math.dist(fitted({"tail_tip": tips}, picture.any(axis=2)).joints["tail_tip"], tips[-1]) < 9
    )


def test_a_scattered_map_gives_a_warning_that_names_the_joint():
    found = fitted({"nose": [(x, y) for x in range(100, 380, 30) for y in (90, 130)]})
    assert found.confidence["nose"] < 0.5
    assert [warning.split(" (")[0] for warning in found.warnings] == ["Check nose"]


def test_a_trunk_seen_end_on_is_given_a_length():
    assert fitted({"hip": (250, 124)}).skeleton.lengths[:2].min() > 5


def test_a_facing_that_the_model_contradicts_is_fitted_to_the_outline():
    found = find_anatomy(MASK, sighting=sighting_of(MASK, JOINTS, facing="left"), facing="right")
    assert math.dist(found.joints["nose"], NOSE) < 15
    assert len(found.skeleton.legs) == 4
    assert "Check nose" in found.warnings[0]


@pytest.mark.parametrize("given", [(), ("mid_far",), tuple(CRAB_FEET)], ids=len)
def test_a_users_plan_takes_the_outlines_tips_and_the_feet_that_are_given(given):
    mask, override = crab(), Override(joints={f"{leg}_foot": CRAB_FEET[leg] for leg in given})
    found = find_anatomy(mask, plan=CRAB, facing="right", override=override)
    check_valid(found, mask)
    assert math.dist(found.joints["claw_tip"], CLAW) < 12
    for leg, (x, y) in CRAB_FEET.items():
        assert math.dist(found.joints[f"{leg}_foot"], (x, y)) < 8
        assert math.dist(found.joints[f"{leg}_knee"], (x + 14, 170)) < 14
        assert (f"{leg}_foot" in found.warnings[0]) == (leg not in given)


def test_the_manuals_crab_needs_only_its_trunks_ends_and_its_feet():
    _, mask, truth = drawn_crab()
    ends = [truth.plan.trunk.joints[0], *(chain.tip for chain in truth.plan.chains.values())]
    override = Override(joints={name: truth.joints[name] for name in ends})
    found = find_anatomy(mask > 127, plan=truth.plan, override=override)
    assert (found.facing, found.warnings) == ("right", ())
    assert all(math.dist(found.joints[name], at) < 20 for name, at in truth.joints.items())

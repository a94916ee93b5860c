"""Legs fitted as a pair, where the maps are wrong about one of them."""

import math

import numpy as np
import pytest
from foundrig.handles.settings import Override

from tests.drawn import dog, stroke
from tests.stages.handles.test_fitting import LEGS, as_leg, fitted

STANDING = [(255, 135), (256, 175), (256, 215), (256, 256), (264, 268)]
LIFTED = [(255, 135), (270, 168), (286, 203), (246, 216), (228, 218)]  # passes behind its twin
STUB = [(112, 130), (135, 160), (140, 175), (141, 186), (141, 194)]


def slender_forelegs(far):
    _, picture = dog({name: points for name, points in LEGS.items() if "hind" in name})
    for points in (STANDING, far):
        stroke(picture, points, 10, 6)
    return picture.any(axis=2)


def test_a_leg_that_stops_short_goes_on_behind_its_twin_to_its_own_foot():
    short = [*LIFTED[:3], (276, 206), (268, 209)]
    peaks = as_leg("front_near", STANDING) | as_leg("front_far", short)
    found = fitted(peaks, slender_forelegs(LIFTED))
    assert math.dist(found.joints["front_far_foot"], LIFTED[-1]) < 12
    assert math.dist(found.joints["front_near_foot"], STANDING[-1]) < 8


def test_two_feet_that_touch_go_one_to_each_leg():
    far = [(255, 135), (273, 175), (275, 215), (275, 256), (287, 268)]
    mask = slender_forelegs(far)
    mask[190:273, 254:277] = True
    crossed, peg = [*STANDING[:-1], far[-1]], [*far[:3], (275, 232), (275, 240)]
    found = fitted(as_leg("front_near", crossed) | as_leg("front_far", peg), mask)
    feet = sorted(found.joints[f"front_{side}_foot"] for side in ("near", "far"))
    np.testing.assert_allclose(feet, [STANDING[-1], far[-1]], atol=10)


@pytest.mark.parametrize(
    ("override", "role"),
    [
        ({}, "merged"),
        ({"joints": {"hind_far_foot": STUB[-1]}}, "found"),
        ({"far": [STUB[-1]]}, "found"),
    ],
    ids=["alone", "placed", "pointed at"],
)
def test_a_stub_is_no_leg_unless_the_user_says_so(override, role):
    mask, _ = dog(LEGS | {"hind_far": STUB})
    found = fitted(as_leg("hind_far", STUB), mask, override=Override(**override))
    assert (found.roles["hind_near"], found.roles["hind_far"]) == ("found", role)

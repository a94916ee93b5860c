import math

import pytest
from foundrig.poses.stance import stance_of
from foundrig.settings.plans import read_plan

from tests.figures import drawn
from tests.rigs import rig

BODY = {
    "back": ([(120, 130), (150, 122), (180, 115)], 32),
    "neck": ([(180, 115), (200, 92), (207, 70), (210, 55), (214, 40)], 10),
    "head": ([(214, 40), (255, 44)], 10),
}


def stance(near, far):
    legs = {"leg_near": (near, 5), "leg_far": (far, 5)}
    character = rig(*drawn(read_plan("bird"), BODY | legs)).character
    return stance_of(character), character


def test_a_crouching_bird_stays_on_its_soles_and_puts_a_raised_foot_down_flat():
    crouched = [(150, 140), (120, 175), (160, 205), (186, 208)]
    found, _ = stance(crouched, [(140, 140), (105, 170), (150, 175), (150, 195)])
    assert found.feet["leg_near"].paw == 0
    assert math.degrees(found.feet["leg_far"].paw) == pytest.approx(83, abs=2)
    assert abs(found.rise) < 4


def test_legs_that_perspective_makes_unequal_meet_halfway_and_keep_their_tops():
    found, character = stance(
        [(160, 140), (150, 190), (160, 240), (184, 244)],
        [(130, 140), (122, 176), (130, 212), (150, 215)],
    )
    near, far = found.feet["leg_near"], found.feet["leg_far"]
    assert 0.85 < near.stretch < 0.95 and 1.05 < far.stretch < 1.2
    assert near.draw_down == far.draw_down == near.floor == 0
    assert far.floor == pytest.approx(0.03 * character.height)

"""A10 plays a tame rig only once, so no tame rig may ever be non-finite."""

from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest

from rigc.outline import Outline
from rigc.runtime import Skeleton
from rigc.validation.tame import is_tame
from tests.rigc.fish import edit

LEG = {
    "skeleton": {},
    "bones": [
        {"name": "root"},
        {"name": "upper", "parent": "root", "length": 9},
        {"name": "lower", "parent": "upper", "x": 9, "length": 9},
        {"name": "goal", "parent": "root", "x": 9},
        {"name": "tail", "parent": "root", "length": 9},
    ],
    "constraints": [
        {"name": "leg", "type": "ik", "bones": ["upper", "lower"], "target": "goal"},
        {"name": "wag", "type": "physics", "bone": "tail", "rotate": 1, "gravity": 9},
    ],
    "animations": {"a": {"bones": {"goal": {"translatex": [{}, {"time": 1, "value": -18}]}}}},
}


def judge(changes):
    document = deepcopy(LEG)
    edit(document, changes)
    poses = Skeleton(document).play("a", np.arange(601) / 60)
    finite = all(np.isfinite(pose.world()).all() for pose in poses)
    return is_tame(document, Outline(document, Path()).timelines), finite


def test_a_plain_leg_is_tame_even_with_its_goal_on_its_hip():
    assert judge({}) == (True, True)


@pytest.mark.parametrize(
    "changes",
    [
        {"bones.2.length": 0},
        {"constraints.1.mass": 0},
        {"constraints.1.strength": 1e9},
        {"animations.a.bones.upper": {"scaley": [{"value": 1}, {"time": 0.5, "value": 0}]}},
        {"animations.a.physics": {"wag": {"mass": [{"time": 0.5, "value": 0}]}}},
    ],
)
def test_what_can_go_wrong_later_is_not_tame(changes):
    assert judge(changes) == (False, False)

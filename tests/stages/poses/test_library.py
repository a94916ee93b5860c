import pytest
from foundrig.poses.library import builtin_clips, user_clip
from foundrig.poses.settings import ClipSettings
from pydantic import ValidationError

from tests.exported import puppet_of


def clip(**settings):
    return user_clip(puppet_of("dog"), ClipSettings(**settings))


@pytest.mark.parametrize(
    ("name", "clips"),
    [
        ("dog", "idle walk trot lie_down get_up look"),
        ("person", "idle walk reach"),
        ("shape", "idle"),
    ],
)
def test_each_body_has_its_clips(name, clips):
    assert list(builtin_clips(puppet_of(name))) == clips.split()


def test_a_channel_holds_until_a_key_changes_it():
    bow = clip(
        keys=[{"at": 1, "neck": -20, "lift": {"front": 0.1}}, {"at": 2, "lift": {"hind": 0.2}}]
    )
    assert (bow.pose_at(0).neck, bow.pose_at(0.5).neck, bow.pose_at(2).neck) == (0, -10, -20)
    assert bow.pose_at(2).lift == {"front": 0.1, "hind": 0.2} and bow.pose_at(2).stand == 1


@pytest.mark.parametrize(
    ("ease", "quarter"), [("linear", 8), ("smooth", 5), ("in", 2), ("Out", 14)]
)
def test_eases(ease, quarter):
    assert clip(keys=[{"at": 1, "neck": 32, "ease": ease}]).pose_at(0.25).neck == quarter


@pytest.mark.parametrize(("duration", "length"), [(None, 0.8), (1, 1)])
def test_a_loop_returns_to_its_first_pose(duration, length):
    wag = clip(keys=[{"at": 0, "tail": -20}, {"at": 0.4, "tail": 30}], loop=True, duration=duration)
    assert wag.duration == length and wag.pose_at(length).tail == -20


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "needs either keys"),
        ({"keys": [{"at": 1}], "motion": "a.json"}, "needs either keys"),
        ({"keys": [{"at": 1}, {"at": 0.5}]}, "in order of time"),
        ({"keys": [{"at": 2}], "duration": 1}, "past the duration"),
        ({"keys": [{"at": 0}]}, "no length"),
        ({"keys": [{"at": 1, "neck": 61}]}, "60"),
        ({"keys": [{"at": 1, "swing": {"left": 5}}]}, "front_near"),
        ({"motion": "a.json", "loop": True}, "states its own"),
    ],
)
def test_mistakes_in_a_clip_are_named(settings, message):
    with pytest.raises(ValidationError, match=message):
        ClipSettings(**settings)

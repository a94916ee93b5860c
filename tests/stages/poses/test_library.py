import numpy as np
import pytest
from foundrig.poses.idle_channels import idle_channels
from foundrig.poses.library import builtin_clips, user_clip
from foundrig.poses.play import play
from foundrig.poses.settings import ClipSettings, Manner
from pydantic import ValidationError

from tests.figures import figure

STEPS = [
    {"at": 0, "step": {"near": 0.1, "far": -0.1}},
    {"at": 0.25, "ease": "linear", "step": {"near": 0, "far": 0}, "lift": {"far": 0.05}},
    {"at": 0.5, "ease": "linear", "step": {"near": -0.1, "far": 0.1}, "lift": {"far": 0}},
    {"at": 0.75, "ease": "linear", "step": {"near": 0, "far": 0}, "lift": {"near": 0.05}},
    {"at": 1, "ease": "linear", "step": {"near": 0.1, "far": -0.1}, "lift": {"near": 0}},
]


def clip(name="mine", **settings):
    return user_clip(figure("dog"), name, ClipSettings(**settings))


@pytest.mark.parametrize(
    ("name", "clips"),
    [
        ("dog", "idle walk trot gallop jump sit lie_down get_up look eat attack hit die"),
        ("walker", "idle walk run jump reach wave sit attack hit die"),
        ("bird", "idle walk hop eat hit die fly"),
        ("fish", "idle swim dart hit die"),
        ("shape", "idle"),
    ],
)
def test_each_body_has_its_clips(name, clips):
    assert list(builtin_clips(figure(name))) == clips.split()


def test_four_times_the_height_takes_twice_the_time_for_the_same_stride():
    small, large = (builtin_clips(figure("dog"), Manner(height=height)) for height in (0.5, 2))
    for name in ("walk", "gallop", "jump"):
        assert large[name].duration == pytest.approx(2 * small[name].duration, abs=0.03)
    strides = [clips["walk"].speed * clips["walk"].duration for clips in (small, large)]
    assert strides[0] == pytest.approx(strides[1])


def test_only_a_hoofed_animal_kneels_to_lie_down():
    pawed, hoofed = (builtin_clips(figure("dog"), Manner(hoofed=h)) for h in (False, True))
    assert hoofed["lie_down"].pose_at(1).kneel > 0.5 and not pawed["lie_down"].pose_at(1).kneel


def test_a_built_in_clip_is_tuned_under_its_own_name():
    trot = builtin_clips(figure("dog"))["trot"]
    quick, short = clip("trot", speed=2), clip("trot", stride=0.5)
    assert (quick.duration, quick.speed) == pytest.approx((trot.duration / 2, 2 * trot.speed))
    assert short.speed * short.duration == pytest.approx(trot.speed * trot.duration / 2)
    assert clip("trot", carriage=20).pose_at(0).neck == pytest.approx(trot.pose_at(0).neck + 20)
    first = [leg for time, leg in clip("trot", pace=True).footsteps if time == 0]
    assert first == ["front_near", "hind_near"]


def test_keys_add_to_the_clip_that_they_start_from():
    walk = builtin_clips(figure("dog"))["walk"]
    keys = [{"at": 0.8 * walk.duration, "neck": -30}, {"at": 1.5 * walk.duration, "neck": 0}]
    prowl, time = clip(**{"from": "walk"}, keys=keys), keys[0]["at"]
    assert (prowl.duration, prowl.speed, prowl.loop) == (2 * walk.duration, walk.speed, True)
    assert len(prowl.footsteps) == 8
    assert prowl.pose_at(time).neck == pytest.approx(walk.pose_at(time).neck - 30)


def test_keyed_steps_give_a_speed_and_footsteps():
    walker = figure("walker")
    motion = play(walker, user_clip(walker, "mine", ClipSettings(keys=STEPS, loop=True)))
    assert motion.speed == pytest.approx(0.4 * walker.height, rel=0.02)
    assert [(e.time, e.text) for e in motion.events] == [(0, "leg_near"), (0.5, "leg_far")]


@pytest.mark.parametrize("name", ["idle", "jump", "attack", "lie_down"])
def test_a_move_on_the_spot_has_no_speed(name):
    assert play(figure("dog"), builtin_clips(figure("dog"))[name]).speed == 0


def test_keys_fire_events_and_tint():
    flash = clip(keys=[{"at": 1, "tint": "#FF000080", "event": "ouch", "ease": "linear"}])
    assert [(event.time, event.name) for event in flash.events] == [(1, "ouch")]
    assert flash.tint_at(0.5) == pytest.approx(np.array([1, 0.5, 0.5, 0.75]), abs=0.01)


def test_channels_that_move_nothing_are_found():
    keys = [{"at": 1, "reach": 1, "sit": 1, "limp": 1, "lift": {"leg_near": 0.1, "near": 0.1}}]
    assert idle_channels(figure("dog"), ClipSettings(keys=keys)) == ["reach", "lift.leg_near"]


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
        ({"keys": [{"at": 1}], "motion": "a.json"}, "needs either keys"),
        ({"keys": [{"at": 1}, {"at": 0.5}]}, "in order of time"),
        ({"keys": [{"at": 2}], "duration": 1}, "past the duration"),
        ({"keys": [{"at": 0}]}, "no length"),
        ({"keys": [{"at": 1, "neck": 61}]}, "60"),
        ({"keys": [{"at": 1, "tint": "red"}]}, "#ff8080"),
        ({"keys": [{"at": 1}], "stride": 0.5}, "from: walk"),
        ({"motion": "a.json", "loop": True}, "states its own"),
        ({"bvh": "a.bvh", "pace": True}, "bvh takes only"),
    ],
)
def test_mistakes_in_a_clip_are_named(settings, message):
    with pytest.raises(ValidationError, match=message):
        ClipSettings(**settings)

import copy
import json
import random

import numpy as np
import pytest

from rigc.atlas import parse_atlas
from rigc.errors import RigcError, UsageError
from rigc.runtime import Skeleton, load_draws, save_draws
from rigc.runtime.ik import Ik
from tests.oracle.random_rigs import ATLAS, RandomRig
from tests.rigc.fish import edit

SQUARE = {"width": 2, "height": 2}
ARM = {
    "bones": [
        {"name": "root"},
        {"name": "upper", "parent": "root", "length": 3},
        {"name": "lower", "parent": "upper", "x": 3, "length": 4},
        {"name": "goal", "parent": "root", "x": 5},
    ],
    "slots": [
        {"name": "hand", "bone": "lower", "attachment": "hand"},
        {"name": "mark", "bone": "goal", "attachment": "mark"},
    ],
    "constraints": [{"name": "reach", "type": "ik", "bones": ["upper", "lower"], "target": "goal"}],
    "skins": [
        {"name": "default", "attachments": {"hand": {"hand": SQUARE}, "mark": {"mark": {**SQUARE}}}}
    ],
    "events": {"tap": {}},
    "animations": {
        "lift": {
            "bones": {"goal": {"translatey": [{"time": 0.5}, {"time": 1.5, "value": 2}]}},
            "events": [{"time": 2, "name": "tap"}],
        }
    },
}


def arm(changes=None, **options):
    return Skeleton(edit(copy.deepcopy(ARM), changes or {}), **options)


def test_a_pair_of_bones_reaches_its_moving_target():
    skeleton = arm()
    assert (skeleton.durations, skeleton.events("lift")) == ({"lift": 2}, [(2, "tap")])
    for time, height in ((0, 0), (1, 1), (9, 2)):
        assert skeleton.pose("lift", time).bone("lower") @ [4, 0, 1] == pytest.approx([5, height])


def test_constraints_that_nothing_visible_needs_are_not_solved(monkeypatch):
    calls = []
    monkeypatch.setattr(Ik, "apply", lambda self, *_: calls.append(self.name))
    assert [draw.slot for draw in arm({"slots.0.attachment": None}).pose().draws()] == ["mark"]
    assert calls == []
    arm().pose().draws()
    assert calls == ["reach"]


def test_a_very_deep_chain_needs_no_recursion():
    bones = [{"name": "0"}] + [{"name": str(i + 1), "parent": str(i), "x": 1} for i in range(5000)]
    assert Skeleton({"bones": bones}).pose().bone("5000")[0, 2] == 5000


def test_a_loop_wraps_time():
    (pose,) = arm().play("lift", [5], loop=True)
    assert pose.bone("goal")[1, 2] == pytest.approx(1)


def test_physics_trails_only_when_played():
    skeleton = arm({"constraints.0": {"name": "lag", "type": "physics", "bone": "goal", "y": 1}})
    played = list(skeleton.play("lift", np.arange(19) / 30))
    assert 0 < played[-1].bone("goal")[1, 2] < skeleton.pose("lift", 0.6).bone("goal")[1, 2] - 0.01


FLAT_ROOT = {"bones.0.scaleY": 0, "bones.1.x": 2}


@pytest.mark.parametrize(
    ("changes", "lost"),
    [
        ({"bones.1.scaleY": 0}, True),
        ({"bones.1.scaleY": 0, "bones.2.length": 0}, False),
        ({"bones.2.length": 0}, False),
        ({"bones.2.length": 0, "bones.3.x": 3}, True),
        ({"bones.2.length": 0, "constraints.0.softness": 1}, True),
        (FLAT_ROOT, False),
        (FLAT_ROOT | {"bones.2.length": 0}, True),
        (FLAT_ROOT | {"bones.1.scaleX": 0}, True),
        (FLAT_ROOT | {"bones.1.scaleX": 0, "bones.2.length": 0}, False),
    ],
)
def test_a_limb_is_nan_where_spine_loses_it(changes, lost):
    assert np.isnan(arm(changes).pose().bone("lower")).any() == lost


@pytest.mark.parametrize(("end", "clipped"), [("hand", [True, False]), (None, [True, True])])
def test_a_clip_lasts_until_its_end_slot(end, clipped):
    dart = {"type": "clipping", "end": end, "vertexCount": 4, "vertices": [0, 0, 4, 0, 1, 1, 0, 4]}
    slots = [{"name": "clip", "bone": "goal", "attachment": "c"}, *ARM["slots"]]
    draws = arm({"slots": slots, "skins.0.attachments.clip": {"c": dart}}).pose().draws()
    assert [draw.clip is not None for draw in draws] == clipped
    assert draws[0].clip.polygon == pytest.approx(np.array([[5, 0], [9, 0], [6, 1], [5, 4]]))
    inverse = {"c": {**dart, "inverse": True}}
    clip = arm({"slots": slots, "skins.0.attachments.clip": inverse}).pose().draws()[0].clip
    assert (clip.inverse, len(clip.polygon)) == (True, 3)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"constraints.0": {"name": "rail", "type": "path"}}, '"slot" is missing'),
        ({"constraints.0": {"name": "dial", "type": "slider"}}, '"animation" is missing'),
        ({"ik": [{"name": "old"}]}, "Spine 4.2"),
        ({"bones.1.parent": "lower"}, 'unknown earlier bone "lower"'),
        ({"bones.3.name": "upper"}, "used twice"),
        ({"constraints.0.bones": ["upper", "goal"]}, "child of the first"),
        ({"animations.lift.bones.goal.translatey.0.time": 2}, "Sort the keys"),
        ({"animations.lift.bones.goal.translatey.0.curve": [1]}, "four numbers"),
        ({"animations.lift.drawOrder": [{"offsets": [{"slot": "mark", "offset": 1}]}]}, "-1 to 0"),
        ({"skins.0.attachments.hand.hand": {"height": 2}}, '"width" is missing'),
    ],
)
def test_what_cannot_be_played_is_refused_by_name(changes, message):
    with pytest.raises(RigcError, match=message):
        arm(changes).pose("lift").draws()


def test_unknown_names_are_usage_errors():
    for call in (lambda: arm(skin="x"), lambda: arm().pose("x"), lambda: arm().pose().bone("x")):
        with pytest.raises(UsageError, match="Known: "):
            call()


def places(value, path=""):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield f"{path}{key}"
        if isinstance(value[key], dict | list):
            yield from places(value[key], f"{path}{key}.")


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_mutated_skeleton_plays_or_is_refused():
    rng, atlas, outcomes = random.Random(0), parse_atlas(ATLAS, "atlas"), set()
    junk = [None, True, 0, -1, 0.5, 2e9, -2e9, 1e-300, "", "b0", [], {}, [0], [{}], {"b0": 1}]
    for seed in range(10):
        text = json.dumps(RandomRig(seed, physics=True).document())
        for place in rng.sample(list(places(json.loads(text))), 80):
            document = edit(json.loads(text), {place: rng.choice(junk)})
            try:
                for pose in Skeleton(document, atlas).play("move", [0, 0.4, 0.9]):
                    pose.draws()
                outcomes.add("played")
            except RigcError:
                outcomes.add("refused")
    assert outcomes == {"played", "refused"}


def test_draw_lists_survive_a_file(tmp_path):
    clip = {"c": {"type": "clipping", "vertexCount": 3, "vertices": [0, 0, 4, 0, 0, 4]}}
    slot = {"name": "clip", "bone": "root", "attachment": "c"}
    slots = [{**ARM["slots"][0], "dark": "102030", "blend": "screen"}, slot, ARM["slots"][1]]
    skeleton = arm({"slots": slots, "skins.0.attachments.clip": clip})
    frames = [skeleton.pose("lift", 0).draws(), [], skeleton.pose("lift", 1).draws()]
    save_draws(tmp_path / "a.npz", frames)
    loaded = load_draws(tmp_path / "a.npz")
    assert [len(frame) for frame in loaded] == [2, 0, 2]
    for before, after in zip(frames[2], loaded[2], strict=True):
        for name in ("vertices", "uvs", "triangles"):
            assert getattr(after, name) == pytest.approx(getattr(before, name), abs=1e-6)
        for name in ("slot", "attachment", "page", "colour", "dark", "blend"):
            assert getattr(after, name) == getattr(before, name)
    assert loaded[2][1].clip.polygon == pytest.approx(frames[2][1].clip.polygon)
    save_draws(tmp_path / "b.npz", loaded)
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()

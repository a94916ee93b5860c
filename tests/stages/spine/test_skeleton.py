"""The emitted skeleton, as a runtime plays it."""

import json
from functools import cache

import numpy as np
import pytest
from foundrig.model.kinematics import skin, skin_matrices
from foundrig.plumbing.files import read_png
from foundrig.poses.library import builtin_clips
from foundrig.poses.play import play
from foundrig.poses.settings import Manner
from foundrig.spine.emit import write_skeleton
from foundrig.spine.keys import animate
from foundrig.spine.rig import Cast

from rigc.runtime import load_skeleton
from tests import exported
from tests.exported import LABEL, vertices_of
from tests.figures import figure
from tests.oracle.spine_core import largest_gaps
from tests.rigs import rigged

NAMES = ["dog", "mirrored dog", "head-on dog", "person", "walker", "bird", "fish", "crab", "shape"]


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """For a figure's name: its folder, its skeleton and the index of its clips."""

    @cache
    def export(name):
        folder = tmp_path_factory.mktemp("skeleton")
        clips = exported.export(folder, figure(name), Manner(hoofed=name == "mirrored dog"))
        return folder, load_skeleton(folder), clips

    return export


def test_spine_core_agrees_with_our_runtime_on_every_frame(exports, spine_packages):
    folders = [exports(name)[0] for name in ("dog", "person", "bird")]
    assert max(largest_gaps(folders, fps=10)) < 0.01


@pytest.mark.parametrize("name", NAMES)
def test_the_setup_pose_has_every_vertex_in_its_place(exports, name):
    assert np.abs(vertices_of(exports(name)[1].pose()) - figure(name).vertices).max() < 0.01


@pytest.mark.parametrize("name", ["head-on dog", "person", "shape"])
def test_the_setup_pose_is_the_picture(exports, name):
    (folder, skeleton, _), rigging = exports(name), rigged(name)
    assert exported.setup_psnr(folder, skeleton, figure(name), rigging.picture, rigging.mask) >= 35


@pytest.mark.parametrize(
    ("name", "gait"),
    [
        *((name, gait) for name in ("dog", "mirrored dog") for gait in ("walk", "trot", "gallop")),
        *(("walker", "walk"), ("walker", "run"), ("bird", "walk"), ("bird", "hop")),
        ("crab", "walk"),
    ],
)
def test_planted_feet_stand_on_the_ground_and_hold_at_the_stated_speed(exports, name, gait):
    _, skeleton, clips = exports(name)
    speed = clips[gait]["speed"]
    assert exported.foot_gap(skeleton, figure(name), gait) < 0.01
    assert exported.foot_slip(skeleton, figure(name), speed, gait) < 0.01
    assert exported.foot_slip(skeleton, figure(name), 0.9 * speed, gait) > 0.01


@pytest.mark.parametrize(
    ("gait", "order"),
    [
        ("walk", {"hind_near": 0, "front_near": 0.25, "hind_far": 0.5, "front_far": 0.75}),
        ("trot", {"hind_near": 0, "front_far": 0, "hind_far": 0.5, "front_near": 0.5}),
    ],
)
def test_feet_land_in_order_and_on_their_events(exports, gait, order):
    folder, skeleton, _ = exports("dog")
    period = skeleton.durations[gait]
    events = json.loads((folder / "skeleton.json").read_bytes())["animations"][gait]["events"]
    assert {e["string"]: e["time"] / period for e in events} == pytest.approx(order, abs=1e-4)
    for leg, phase in order.items():
        before, landed, after = (
            skeleton.pose(gait, (phase + step) % 1 * period).bone(f"{LABEL}/{leg}_foot")[1, 2]
            for step in (-0.1, 0, 0.1)
        )
        assert before > landed + 0.5 and after == pytest.approx(landed, abs=0.2)


@pytest.mark.parametrize("name", ["dog", "mirrored dog", "walker", "bird"])
def test_loops_close_and_moves_start_from_one_stance(exports, name):
    _, skeleton, clips = exports(name)

    def gap(one, other):
        return np.abs(vertices_of(skeleton.pose(*one)) - vertices_of(skeleton.pose(*other))).max()

    for clip, facts in clips.items():
        end = (clip, facts["duration"])
        if facts["loop"]:
            assert gap(end, (clip, 0)) < 0.3, clip
        elif clip not in ("sit", "die"):
            assert gap(end, ("get_up" if clip == "lie_down" else "idle", 0)) < 0.3, clip
        assert facts["loop"] or clip == "get_up" or gap((clip, 0), ("idle", 0)) < 0.3, clip


@pytest.mark.parametrize("name", ["dog", "mirrored dog", "walker", "person", "bird"])
def test_no_leg_goes_through_the_floor_in_any_clip(name):
    character = figure(name)
    joints = [bone for leg in character.skeleton.legs for bone in leg.bones]
    for clip_name, clip in builtin_clips(character, Manner(hoofed=name != "dog")).items():
        lowest = play(character, clip).postures.origins[:, joints, 1].min()
        assert lowest > -0.01 * character.height, clip_name


def test_keys_are_sparse_beziers(exports):
    motion = json.loads((exports("dog")[0] / "motion.json").read_bytes())
    keys = [track["keys"] for track in motion["animations"]["walk"]["tracks"]]
    assert np.mean([len(each) for each in keys]) < 9  # of 49 samples
    assert np.mean(["curve" in key for each in keys for key in each[:-1]]) > 0.6


@pytest.mark.parametrize(("ik", "tolerance"), [(True, None), (False, None), (True, 0)])
@pytest.mark.parametrize(("name", "clip"), [("mirrored dog", "die"), ("head-on dog", "lie_down")])
def test_keys_play_the_motion_that_they_were_made_from(tmp_path, name, clip, ik, tolerance):
    dog = figure(name)
    motion = play(dog, builtin_clips(dog)[clip])
    animation = animate(LABEL, dog, motion, ik=ik, tolerance=tolerance)
    animation["tracks"] = [track for track in animation["tracks"] if "slot" not in track]
    assert ("ik" in animation) != ik
    write_skeleton(tmp_path, Cast("dog", {LABEL: dog}, LABEL), {"a": animation})
    played = [vertices_of(pose) for pose in load_skeleton(tmp_path).play("a", motion.times)]
    wanted = skin(dog.vertices, dog.weights, skin_matrices(dog.skeleton, motion.postures))
    assert np.abs(played - wanted).max() < 0.01 * dog.height


@pytest.mark.parametrize("leg", ["front_near", "hind_far"])
def test_dragging_the_one_target_folds_every_joint_and_the_ankle_lands_on_it(tmp_path, leg):
    dog, drag = figure("dog"), np.array([0.1, 0.15]) * figure("dog").height
    keys = [{"t": 0, "v": [0, 0]}, {"t": 1, "v": drag.tolist()}]
    track = {"bone": f"{LABEL}/{leg}_target", "property": "translate", "keys": keys}
    animations = {"a": {"duration": 1, "tracks": [track]}}
    write_skeleton(tmp_path, Cast("dog", {LABEL: dog}, LABEL), animations)
    skeleton = load_skeleton(tmp_path)
    bones = [f"{LABEL}/{leg}_{part}" for part in ("upper", "middle", "lower", "foot")]
    before, after = (np.array([skeleton.pose("a", t).bone(b) for b in bones]) for t in (0, 1))
    assert after[-1, :, 2] - before[-1, :, 2] == pytest.approx(drag, abs=0.01)
    turns = np.angle((after[:3, :, 0] @ (1, 1j)) / (before[:3, :, 0] @ (1, 1j)))
    assert (np.diff(turns) * ([1, -1] if "front" in leg else [-1, 1]) > 0.3).all()


def test_a_tail_trails_by_physics(exports):
    _, skeleton, _ = exports("dog")
    *_, trailing = skeleton.play("hit", np.linspace(0, 0.15, 10))
    keyed, tip = skeleton.pose("hit", 0.15), f"{LABEL}/tail_tip"
    assert np.abs(trailing.bone(tip) - keyed.bone(tip))[:, 2].max() > 0.01 * figure("dog").height


def test_only_leaves_stretch(exports):
    document = json.loads((exports("dog")[0] / "skeleton.json").read_bytes())
    parents = {bone.get("parent") for bone in document["bones"]}
    timelines = [item for clip in document["animations"].values() for item in clip["bones"].items()]
    scaled = {bone for bone, tracks in timelines if {"scale", "scalex"} & {*tracks}}
    assert scaled and not scaled & parents


def test_a_premultiplied_atlas_draws_the_same(exports, tmp_path):
    dog, shape = figure("dog"), rigged("dog").mask.shape
    write_skeleton(tmp_path, Cast("dog", {LABEL: dog}, LABEL), {}, premultiplied=True)
    page = read_png(tmp_path / "skeleton.png", "RGBA")
    assert (page[..., :3].max(axis=-1) <= page[..., 3]).all()
    drawn = [
        exported.in_frame(folder, load_skeleton(folder).pose(), dog, shape).astype(float)
        for folder in (tmp_path, exports("dog")[0])
    ]
    assert np.abs((drawn[0] - drawn[1]) * drawn[0][..., 3:] / 255).max() <= 3

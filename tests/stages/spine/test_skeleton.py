"""The emitted skeleton, as a runtime plays it."""

import json

import cv2
import numpy as np
import pytest
from foundrig.plumbing.files import read_png
from foundrig.poses.library import builtin_clips
from foundrig.poses.posture import flipped_share, skin, skin_matrices
from foundrig.poses.solve import solve
from foundrig.puppet.sampling import solved_in_view
from foundrig.spine.emit import write_skeleton
from foundrig.spine.keys import animate
from foundrig.spine.rig import Cast

from rigc.runtime import load_skeleton
from tests import exported
from tests.exported import LABEL, SUBJECTS, puppet_of, rigged, vertices_of
from tests.oracle.spine_core import largest_gaps


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """By subject: its folder, its skeleton and the index of its clips."""
    folders = {name: tmp_path_factory.mktemp("skeleton") for name in SUBJECTS}
    clips = {name: exported.export(folder, puppet_of(name)) for name, folder in folders.items()}
    return {name: (folder, load_skeleton(folder), clips[name]) for name, folder in folders.items()}


def intended(puppet, posture):
    return skin(puppet.vertices, puppet.weights, skin_matrices(puppet, posture))


def test_spine_core_agrees_with_our_runtime_on_every_frame(exports, spine_packages):
    assert max(largest_gaps([folder for folder, _, _ in exports.values()], fps=25)) < 0.01


@pytest.mark.parametrize("name", SUBJECTS)
def test_the_setup_pose_is_the_picture(exports, name):
    folder, skeleton, _ = exports[name]
    assert np.abs(vertices_of(skeleton.pose()) - puppet_of(name).vertices).max() < 0.01
    assert exported.setup_psnr(folder, skeleton, puppet_of(name), *rigged(name)[:2]) >= 35


@pytest.mark.parametrize("name", SUBJECTS)
def test_next_to_nothing_flips_in_any_clip(exports, name):
    _, skeleton, clips = exports[name]
    assert max(exported.worst_flips(skeleton, puppet_of(name), clip) for clip in clips) < 0.005


def test_skinning_alone_would_flip_more():
    dog = puppet_of("dog")
    lying = solve(dog, builtin_clips(dog)["lie_down"].pose_at(2))
    assert flipped_share(dog.vertices, intended(dog, lying), dog.triangles) > 0.005


@pytest.mark.parametrize("name", ["dog", "mirrored dog", "walking dog"])
@pytest.mark.parametrize("gait", ["walk", "trot"])
def test_planted_feet_hold_at_the_stated_speed(exports, name, gait):
    _, skeleton, clips = exports[name]
    speed = clips[gait]["speed"]
    assert exported.foot_slip(skeleton, puppet_of(name), speed, gait) < 0.01
    assert exported.foot_slip(skeleton, puppet_of(name), 0.9 * speed, gait) > 0.01


@pytest.mark.parametrize(
    ("gait", "order"),
    [
        ("walk", {"hind_near": 0, "front_near": 0.25, "hind_far": 0.5, "front_far": 0.75}),
        ("trot", {"hind_near": 0, "front_far": 0, "hind_far": 0.5, "front_near": 0.5}),
    ],
)
def test_feet_land_in_order_and_on_their_events(exports, gait, order):
    folder, skeleton, _ = exports["dog"]
    period = skeleton.durations[gait]
    events = json.loads((folder / "skeleton.json").read_bytes())["animations"][gait]["events"]
    assert {e["string"]: e["time"] / period for e in events} == pytest.approx(order, abs=1e-4)
    for leg, phase in order.items():
        before, landed, after = (
            skeleton.pose(gait, (phase + step) % 1 * period).bone(f"{LABEL}/{leg}_foot")[1, 2]
            for step in (-0.1, 0, 0.1)
        )
        assert before > landed + 0.5 and after == pytest.approx(landed, abs=0.1)


@pytest.mark.parametrize("name", ["dog", "person"])
def test_loops_close_and_clips_join(exports, name):
    _, skeleton, clips = exports[name]
    following = {"walk": "walk", "trot": "trot", "lie_down": "get_up"}
    for clip, facts in clips.items():
        end = vertices_of(skeleton.pose(clip, facts["duration"]))
        assert np.abs(end - vertices_of(skeleton.pose(following.get(clip, "idle"), 0))).max() < 0.05


def test_keys_are_sparse_beziers(exports):
    motion = json.loads((exports["dog"][0] / "motion.json").read_bytes())
    keys = [track["keys"] for track in motion["animations"]["walk"]["tracks"]]
    assert np.mean([len(each) for each in keys]) < 9  # of 61 samples
    assert np.mean(["curve" in key for each in keys for key in each[:-1]]) > 0.6


@pytest.mark.parametrize(("ik", "tolerance"), [(True, None), (False, None), (True, 0)])
def test_keys_play_the_postures_that_they_were_made_from(tmp_path, ik, tolerance):
    dog, times = puppet_of("mirrored dog"), np.linspace(0, 2, 41)
    postures = [solve(dog, builtin_clips(dog)["lie_down"].pose_at(time)) for time in times]
    animation = animate(LABEL, dog, times, postures, ik=ik, tolerance=tolerance, mend=False)
    write_skeleton(tmp_path, Cast("dog", {LABEL: dog}, LABEL), {"a": animation})
    for pose, posture in zip(load_skeleton(tmp_path).play("a", times), postures, strict=True):
        assert np.abs(vertices_of(pose) - intended(dog, posture)).max() < 0.005 * dog.height


@pytest.mark.parametrize("time", [0, 0.3, 0.6, 0.9])
def test_no_crack_opens_at_a_seam_in_a_walk(tmp_path, time):
    """Without deform keys, which move the skin from where the solved mesh has it."""
    dog, (_, mask, mesh, _, weights) = puppet_of("dog"), rigged("dog")
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, 5)[*mesh.vertices.round().astype(int).T[::-1]]
    posture = solve(dog, builtin_clips(dog)["walk"].pose_at(time))
    matrices = skin_matrices(dog, posture)
    animation = animate(LABEL, dog, [0], [posture], mend=False)
    write_skeleton(tmp_path, Cast("dog", {LABEL: dog}, LABEL), {"a": animation})
    points, by_bone = solved_in_view(dog, mesh.vertices, weights)
    second_leg = np.sort([by_bone[:, leg.bones].sum(axis=1) for leg in dog.legs], axis=0)[-2]
    inside = skin(points, by_bone, matrices)[(depth > 4) & (second_leg < 0.05)]  # legs do part
    columns, rows = np.rint(inside * (1, -1) + dog.anchor).astype(int).T
    alpha = exported.in_frame(tmp_path, load_skeleton(tmp_path).pose("a", 0), dog, mask.shape)[
        ..., 3
    ]
    assert len(rows) > 400 and alpha[rows, columns].min() >= 250


def test_only_leaves_stretch(exports):
    document = json.loads((exports["dog"][0] / "skeleton.json").read_bytes())
    parents = {bone.get("parent") for bone in document["bones"]}
    timelines = [item for clip in document["animations"].values() for item in clip["bones"].items()]
    scaled = {bone for bone, tracks in timelines if "scale" in tracks}
    assert scaled and not scaled & parents


def test_a_premultiplied_atlas_draws_the_same(exports, tmp_path):
    dog, shape = puppet_of("dog"), rigged("dog")[1].shape
    write_skeleton(tmp_path, Cast("dog", {LABEL: dog}, LABEL), {}, premultiplied=True)
    page = read_png(tmp_path / "skeleton.png", "RGBA")
    assert (page[..., :3].max(axis=-1) <= page[..., 3]).all()
    drawn = [
        exported.in_frame(folder, load_skeleton(folder).pose(), dog, shape).astype(float)
        for folder in (tmp_path, exports["dog"][0])
    ]
    assert np.abs((drawn[0] - drawn[1]) * drawn[0][..., 3:] / 255).max() <= 2

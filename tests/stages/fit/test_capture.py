import re
from dataclasses import replace

import numpy as np
import pytest
from foundrig.fit.body import Body
from foundrig.fit.capture import UnexplainedError, capture
from foundrig.fit.energy import Fitter
from foundrig.fit.footage import FrameRange, load_reel
from foundrig.fit.identity import exchanged, pairs_of, untangle
from foundrig.fit.keys import NAME, key_motion, world_vertices
from foundrig.fit.measure import draw_on_frame
from foundrig.fit.retarget import gait_of, retarget
from foundrig.fit.track import track
from foundrig.poses.library import builtin_clips
from foundrig.poses.play import play

from tests.figures import figure
from tests.rigs import character_of
from tests.synthetic import PERSON
from tests.true_layers import true_anatomy


def captured(body, footage, own=None, loop=False):
    return capture(body, load_reel(footage, body.zoom), own, loop=loop, min_iou=0.72)


def test_legs_exchanged_after_a_crossing_are_put_back(body, footage_of):
    take, fitter = load_reel(footage_of(range(21, 34)), body.zoom).take, Fitter(body)
    explained, start = np.ones(len(take), bool), len(take) - 1
    right = untangle(fitter, take, track(fitter, take, start, 0.72)[0], explained, start)
    wrong = right.copy()
    for pair in pairs_of(body):
        wrong[:6] = [exchanged(body, pose, pair) for pose in wrong[:6]]
    mended = untangle(fitter, take, wrong, explained, start)
    assert np.abs(body.ends(wrong[0]) - body.ends(right[0])).max() > 40
    assert np.abs(body.ends(mended[0]) - body.ends(right[0])).max() < 10


def test_a_turn_is_flagged_and_the_pose_holds(body, footage_of):
    frames = range(57, 100, 3)
    found = captured(body, footage_of(frames))
    explained = {frame: each.explained for frame, each in zip(frames, found.frames, strict=True)}
    assert all(explained[frame] for frame in frames if frame <= 63)
    assert not any(explained[frame] for frame in frames if frame >= 72)
    assert "turned" in found.frames[frames.index(72)].flags
    held = found.motion.postures.turns[found.motion.times >= found.frames[frames.index(72)].time]
    assert np.ptp(held, axis=0).max() < 0.05  # planted legs give a little


def test_frames_without_a_mask_are_flagged_and_bridged(body, footage_of):
    found = captured(body, footage_of([None, 27, 28, None, 30, 31, None]))
    assert [each.flags for each in found.frames[::3]] == [["no mask"]] * 3
    foot = body.skeleton.names.index("front_near_foot")
    before, between, after = np.interp(
        np.arange(2, 5) / 24, found.motion.times, found.motion.postures.origins[:, foot, 0]
    )
    assert before < between < after


@pytest.mark.parametrize("loop", [False, True])
@pytest.mark.parametrize("frames", [[33, 34], [33, 33, 33], [33, 78], [33, 34, 78, 78, 35]])
def test_the_smallest_ranges_give_a_clip(body, footage_of, frames, loop):
    clip = captured(body, footage_of(frames), own=0, loop=loop).motion
    assert clip.duration > 0
    assert np.isfinite(clip.postures.origins).all()
    assert np.isfinite(clip.speed)


def test_a_view_that_explains_nothing_is_refused(body, footage_of):
    with pytest.raises(UnexplainedError):
        captured(body, footage_of([78, 81]))


def test_a_jump_leaves_the_ground_and_a_slope_does_not(body, footage_of):
    still = footage_of([33])
    ticks = np.arange(24)
    lift = np.rint(np.maximum(25 - (ticks - 12) ** 2, 0)).astype(int)

    def moved(image, index):
        return np.roll(np.pad(image, [(60, 0), *[(0, 0)] * (image.ndim - 1)]), -up[index], axis=0)

    up = lift + ticks
    footage = FrameRange(
        ticks / 24, lambda i: moved(still.picture(0), i), lambda i: moved(still.mask(0), i)
    )
    heights = captured(body, footage, 0).motion.postures.origins[:, 0, 1]
    assert heights[12] - heights[2] == pytest.approx(25, abs=5)
    assert heights[22] == pytest.approx(heights[2], abs=4)


def test_a_biped_lifts_its_arm():
    person, frames = PERSON.scaled(0.5), range(0, 24, 4)
    cutouts = [person.cutout(frame) for frame in frames]
    body = Body(character_of("person"))
    footage = FrameRange(
        np.array(frames) / 24,
        lambda i: cutouts[i][..., :3].copy(),
        lambda i: cutouts[i][..., 3].copy(),
    )
    turns = captured(body, footage, own=0).motion.postures.turns[-1]
    arms = sorted(turns[body.skeleton.names.index(f"arm_{side}_upper")] for side in ("near", "far"))
    assert arms == pytest.approx(np.radians([0, 15]), abs=0.07)


@pytest.mark.parametrize(("name", "clip"), [("crab", "walk"), ("bird", "walk"), ("fish", "swim")])
def test_any_plan_is_fitted_to_its_own_clip(name, clip):
    character = figure(name)
    true = play(character, builtin_clips(character)[clip])
    keyed = key_motion(
        "f000", character, replace(true, travel=np.zeros((len(true.times), 2))), root_motion=True
    )
    times, to_frame = (
        np.linspace(0, true.duration / 2, 7),
        character.to_frame + np.array([0, 0, 40]),
    )
    frames = [
        (
            255 * draw_on_frame(keyed.skeleton, keyed.textures, NAME, time, to_frame, (340, 400))
        ).astype(np.uint8)
        for time in times
    ]
    footage = FrameRange(
        times, lambda i: frames[i][..., :3].copy(), lambda i: frames[i][..., 3].copy()
    )
    found = captured(Body(character), footage)
    for fitted, time in zip(found.frames, times, strict=True):
        vertices = (
            world_vertices(character, keyed.skeleton, time) @ to_frame[:, :2].T + to_frame[:, 2]
        )
        assert np.linalg.norm(fitted.vertices - vertices, axis=1).mean() < 0.03 * character.height
    assert retarget(gait_of(character, found.motion), character).duration == pytest.approx(
        times[-1], abs=1e-3
    )


def test_the_sides_that_a_user_gave_a_rigged_frame_are_followed(body, footage_of, movie):
    true = true_anatomy(movie, 21)
    other = {"hind_near": "hind_far", "hind_far": "hind_near"}
    joints = {
        re.sub("hind_(near|far)", lambda m: other[m[0]], name): at
        for name, at in true.joints.items()
    }
    corrected = replace(true, joints=joints, side_confidence={"hind": 1})
    footage = replace(footage_of(range(21, 34)), anatomies={0: corrected})
    first = captured(body, footage, own=12).motion.postures[0]
    near, far = first.origins[[leg.bones[-1] for leg in body.skeleton.legs[2:]], 0]
    assert (near - far) * (joints["hind_near_foot"][0] - joints["hind_far_foot"][0]) > 0

"""Walks, windows, the store and flags, with a segmenter that goes by colour in SAM's place."""

import threading
import tracemalloc

import cv2
import numpy as np
import pytest
from foundrig.mask.prompts import Prompt, SamSettings
from foundrig.track import store
from foundrig.track.clicks import merge_prompts
from foundrig.track.flags import Flag, Watch
from foundrig.track.glimpse import Glimpse, Memory
from foundrig.track.latest import LatestMasks
from foundrig.track.quick import QuickSegmenter
from foundrig.track.settings import TrackSettings
from foundrig.track.tracking import track
from foundrig.track.walks import plan_walks

from tests.media import FUR, animal, iou, paint, save

SHAPE = (240, 480)
BOX = (30, 80, 128, 168)


class ByColour:
    def __init__(self, fail_after=None):
        self.frames, self.fail_after = 0, fail_after

    def look(self, view):
        return view

    def propose(self, view, points, labels):
        return [self.follow(view, None)]

    def follow(self, view, recall):
        fur = (np.abs(view.astype(np.int16) - FUR).max(axis=2) < 80).astype(np.float32)
        logits = cv2.resize(fur, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA) - 0.5
        return Glimpse(logits, bool(fur.any()), np.zeros(4, np.float32))

    def remember(self, view, glimpse, prompted):
        if self.frames == self.fail_after:
            raise KeyboardInterrupt
        self.frames += 1
        return Memory(np.zeros((64, 32, 32), np.float16), glimpse.pointer)


def at(shift):
    return np.roll(np.pad(animal(), ((60, 60), (0, 320))), shift, axis=1)


def film(folder, pictures):
    for frame, picture in enumerate(pictures):
        save(folder / f"frames/{frame}.png", picture, compress_level=1)


def follow(folder, segmenter, prompts, frames, watch=None, identity=b""):
    sam = SamSettings(prompts=prompts)
    settings = TrackSettings(subject="dog", sam=sam, frames=frames, height=240, width=480)
    source, cache = folder / "frames", folder / "cache"
    return track(source, settings, lambda: segmenter, identity, cache, watch or Watch())


def frames_redone(folder, prompts, frames=range(10), **options):
    segmenter = ByColour()
    assert dict(follow(folder, segmenter, prompts, frames, **options)).keys() >= set(frames)
    return segmenter.frames


@pytest.fixture
def walking(tmp_path):
    film(tmp_path, [paint(at(3 * frame)) for frame in range(10)])
    return tmp_path


@pytest.mark.parametrize(
    ("prompts", "needed", "walks"),
    [
        ([{"frame": 5, "box": BOX}], {8}, [[5, 6, 7, 8]]),
        ([{"frame": 5, "box": BOX}], {3}, [[5, 4, 3]]),
        ([{"frame": 0, "box": BOX}, {"frame": 9, "box": BOX}], {9, 10}, [[9, 10]]),
        ([{"frame": 1, "include": [9, 9]}, {"frame": 2, "box": BOX}], {0}, [[2, 1, 0]]),
        ([{"frame": 2, "include": [9, 9]}, {"frame": 1, "include": [9, 9]}], {1}, [[2, 1]]),
    ],
)
def test_only_frames_on_the_way_to_a_needed_one_are_walked(prompts, needed, walks):
    assert list(map(list, plan_walks([Prompt(**p) for p in prompts], needed))) == walks


@pytest.mark.parametrize(
    "prompt", [{"frame": 2, "box": (40, 80, 138, 168)}, {"frame": 2, "include": [70, 110]}]
)
def test_the_window_keeps_up_with_leaps_in_both_directions(tmp_path, prompt):
    shifts = [200, 40, 10, 14, 50, 300]
    film(tmp_path, [paint(at(shift)) for shift in shifts])
    masks = dict(follow(tmp_path, ByColour(), [prompt], range(6)))
    assert min(iou(masks[frame], at(shift)) for frame, shift in enumerate(shifts)) > 0.95


def test_an_interrupted_track_resumes(walking):
    prompts = [{"box": BOX}]
    with pytest.raises(KeyboardInterrupt):
        list(follow(walking, ByColour(fail_after=6), prompts, range(10)))
    torn = max((walking / "cache").glob("*.npz"), key=lambda path: path.stat().st_mtime_ns)
    torn.write_bytes(torn.read_bytes()[:300])
    assert frames_redone(walking, prompts) == 5
    assert frames_redone(walking, prompts) == 0
    assert frames_redone(walking, prompts, identity=b"another model") == 10


@pytest.mark.parametrize(("quality", "segmented"), [("fast", 3), ("full", 5)])
def test_only_the_fast_quality_skips_a_repeated_frame(tmp_path, quality, segmented):
    shifts, rng = [0, 3, 3, 4, 4], np.random.default_rng(0)
    noisy = (paint(at(shift)) + rng.normal(0, 1.5, (*SHAPE, 3)) for shift in shifts)
    film(tmp_path, [picture.clip(0, 255).astype(np.uint8) for picture in noisy])
    segmenter, sam = ByColour(), SamSettings(prompts=[{"box": BOX}], quality=quality)
    settings = TrackSettings(subject="dog", sam=sam, frames=range(5), height=240, width=480)
    masks = dict(track(tmp_path / "frames", settings, lambda: segmenter, b"", tmp_path, Watch()))
    assert segmenter.frames == segmented
    assert min(iou(masks[frame], at(shift)) for frame, shift in enumerate(shifts)) > 0.9


def test_a_click_redoes_only_the_frames_that_it_can_affect(walking):
    boxes = [{"frame": 3, "box": BOX}, {"frame": 8, "box": BOX}]
    assert frames_redone(walking, boxes) == 10
    assert frames_redone(walking, [*boxes, {"frame": 6, "exclude": [20, 90]}]) == 2
    assert frames_redone(walking, [*boxes, {"frame": 0, "include": [70, 110]}]) == 1
    assert frames_redone(walking, boxes) == 0


def test_a_click_edits_the_likeliest_part_that_undoes_no_other_click():
    clicks = merge_prompts([Prompt(exclude=[38, 100], include=[96, 100])])
    legs = animal() & (np.arange(120) >= 70)[:, None]
    hind_leg = legs & (np.arange(160) < 60)
    assert clicks.unmet(animal()) == [1]
    edited = clicks.edit(animal(), 1, [animal(), legs, hind_leg])
    assert not edited[hind_leg].any()
    assert iou(edited, animal() & ~hind_leg) > 0.99


def test_the_latest_masks_are_those_of_every_frame_passed_through(walking):
    latest = LatestMasks(walking / "cache")
    frames_redone(walking, [{"box": BOX}], [6])
    assert iou(latest.load(4)[0], at(12)) > 0.95 and latest.load(7) is None
    assert latest.load(0)[1] and not latest.load(4)[1]
    frames_redone(walking, [{"box": BOX}], [2])
    assert latest.load(4) is None


def test_quick_clicks_wait_for_no_embedding_and_then_share_one(walking):
    sides, allowed = [], threading.Event()

    class Slow(ByColour):
        def look(self, view):
            if len(view) == 1024:
                allowed.wait(60)
            sides.append(len(view))
            return view

    quick, picture = QuickSegmenter(Slow()), paint(at(0))
    assert iou(quick.answer(picture, merge_prompts([Prompt(box=BOX)]), None), at(0)) > 0.9
    allowed.set()
    quick._native.result()
    prompt = {"box": BOX, "exclude": [[150, 60]]}  # outside the box
    mask = quick.answer(picture, merge_prompts([Prompt(**prompt)]), None)
    assert sides == [512, 1024]
    assert np.array_equal(mask, dict(follow(walking, ByColour(), [prompt], [0]))[0])


def test_a_click_that_cannot_be_met_is_flagged(walking):
    watch = Watch()
    frames_redone(walking, [{"box": BOX}, {"frame": 4, "include": [300, 20]}], watch=watch)
    assert watch.flags() == [Flag(4, "unmet")]


def test_more_frames_or_one_new_picture_redo_only_what_follows(walking):
    assert frames_redone(walking, [{"box": BOX}], [0, 4]) == 5
    assert frames_redone(walking, [{"box": BOX}]) == 5
    save(walking / "frames/7.png", paint(at(20)))
    assert frames_redone(walking, [{"box": BOX}]) == 3


def test_the_store_keeps_a_bounded_number_of_unused_frames(walking, monkeypatch):
    monkeypatch.setattr(store, "SPARE", 2)
    frames_redone(walking, [{"box": BOX}])
    frames_redone(walking, [{"box": BOX}], [2])
    assert len(list((walking / "cache").glob("*.npz"))) == 5


def test_memory_does_not_grow_with_the_clip(tmp_path):
    film(tmp_path, [paint(at(0))] * 61)
    peaks = []
    for start in (20, 60):
        tracemalloc.start()
        for _ in follow(
            tmp_path, ByColour(), [{"frame": start, "box": BOX}], range(start), None, bytes(start)
        ):
            pass
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.1 * peaks[0]


@pytest.mark.parametrize("start", [0, 9])
def test_a_cut_a_loss_and_a_jump_are_flagged_by_frame(tmp_path, start):
    masks = [at(0)] * 10
    masks[2] = masks[2] & False
    masks[4] = masks[4] | at(35) | np.roll(at(0), -20, axis=0)
    pictures = [paint(mask) for mask in masks[:7]] + [paint(at(0), (20, 30, 200))] * 3
    pictures[1] = (pictures[1] * 0.75).astype(np.uint8)  # flicker is not a cut
    film(tmp_path, pictures)
    watch = Watch()
    found = dict(follow(tmp_path, ByColour(), [{"frame": start, "box": BOX}], range(10), watch))
    back = Flag(3 if start else 5, "jump")
    assert set(watch.flags()) == {Flag(2, "lost"), Flag(4, "jump"), back, Flag(7, "cut")}
    assert min(iou(found[frame], at(0)) for frame in (1, 3)) > 0.95

"""What `init --source` chooses, with a detector that goes by colour in DETR's place."""

import importlib.util

import cv2
import numpy as np
import pytest
from foundrig import cli
from foundrig.decode.source import read_pictures
from foundrig.pipeline.settings import Pipeline
from foundrig.plumbing.errors import InputError
from foundrig.plumbing.files import read_png
from foundrig.settings.document import read_document
from foundrig.starter import look, scout, start
from foundrig.starter.sheets import MARK
from foundrig.starter.stride import find_stretch, miniature
from foundrig.starter.subjects import box_overlap
from foundrig.track.spotted import Spotted
from foundrig.track.window import bounds

from tests.media import save

RED, BLUE = (220, 40, 40), (40, 40, 220)
SCENERY = cv2.resize(np.random.default_rng(0).integers(60, 190, (12, 24, 3), np.uint8), (320, 160))


def draw_walker(picture, x, phase, colour=RED, length=70):
    """Draw a body on two pairs of legs, which are alike, and return its box."""
    cv2.ellipse(picture, (x, 70), (length // 2, 16), 0, 0, 360, colour, -1)
    for hip in (x - length // 4, x + length // 4):
        for swing in np.array([1, -1]) * 14 * np.sin(2 * np.pi * phase):
            cv2.line(picture, (hip, 75), (round(hip + swing), 120), colour, 5)
    return x - length // 2, 54, x + length // 2, 123


def by_colour(picture):
    boxes = (bounds((picture == colour).all(axis=2)) for colour in (BLUE, RED))
    return [Spotted(box, {"quadruped": 0.9}, hoofed=0.98) for box in boxes if box]


@pytest.fixture
def init(tmp_path, monkeypatch):
    """Run the command on these frames, and return its status and the subject that it wrote."""
    monkeypatch.setattr(look, "_detector", lambda: by_colour)
    monkeypatch.setattr(scout, "see", lambda picture, mask: None)
    monkeypatch.setattr(look, "rough_mask", lambda picture, box: None)
    for module in (look, start):
        monkeypatch.setattr(module, "has_extra", lambda: True)

    def run(pictures, *flags):
        for frame, picture in enumerate(pictures):
            save(tmp_path / f"it/{frame}.png", picture, compress_level=1)
        status = cli.main(["init", str(tmp_path / "new"), "--source", str(tmp_path / "it"), *flags])
        if status:
            return None
        return read_document(tmp_path / "new/pipeline.yaml").parse(Pipeline).subjects["it"]

    return run


def pair():
    picture = SCENERY.copy()
    return picture, draw_walker(picture, 150, 0, RED, 100), draw_walker(picture, 50, 0, BLUE, 60)


@pytest.mark.parametrize("period", [12, 20, 36])
def test_the_stretch_holds_one_stride_and_not_two(period):
    frames, boxes = [SCENERY.copy() for _ in range(90)], []
    for frame, picture in enumerate(frames):
        boxes.append(draw_walker(picture, 60 + 2 * frame, frame / period))
    small = {frame: miniature(picture, boxes[45]) for frame, picture in enumerate(frames)}
    stretch = find_stretch(small, 45, boxes[45], 24)
    assert stretch.frames[0] < 45 < stretch.frames[-1] and stretch.rhythm > 0
    assert 1.2 * period < np.ptp(stretch.frames) < 2 * period


def test_a_standing_subject_has_no_rhythm_and_a_cut_ends_its_stretch():
    picture = SCENERY.copy()
    box = draw_walker(picture, 100, 0.2)
    small = {frame: miniature(picture if frame < 30 else SCENERY[::-1], box) for frame in range(60)}
    stretch = find_stretch(small, 25, box, 24)
    assert (stretch.frames, stretch.rhythm) == (range(30), 0)


def test_only_the_side_view_is_tracked_and_its_stride_is_the_gait(init, tmp_path):
    frames = [SCENERY.copy() for _ in range(96)]
    for frame, picture in enumerate(frames):
        draw_walker(picture, 60 + 2 * frame, frame / 16, length=40 if frame < 40 else 90)
    it = init(frames)
    assert (it.body, it.hoofed) == ("quadruped", True)
    gait = it.fit["gait"]
    assert gait.loop and min(gait.frames) >= 40 and 20 <= len(gait.frames) < 32
    assert {*it.frames, it.mask.sam.prompts[0].frame} <= set(gait.frames)
    assert "fit: gait" in (tmp_path / "new/archive/score.yaml").read_text()
    sheet = read_png(tmp_path / "new/frames.png")
    marked = (sheet[:: len(sheet) // 8, 100::266] == MARK).all(axis=2).ravel()
    assert set(np.flatnonzero(marked) * 2) == set(gait.frames) & set(range(0, 96, 2))


@pytest.mark.parametrize(("flags", "which"), [([], 1), (["--subject", "2"], 2)])
def test_the_main_subject_is_taken_unless_another_is_picked(init, tmp_path, flags, which):
    scene = pair()
    (prompt,) = init([scene[0]], *flags).mask.sam.prompts
    assert box_overlap(prompt.box, scene[which]) > 0.9
    assert (tmp_path / "new/subjects.png").is_file()


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--subject", "3"], "only subjects 1 to 2"), (["--box", *"9944"], "is not a box inside")],
)
def test_a_wrong_subject_or_box_writes_nothing(init, tmp_path, capsys, flags, message):
    assert init([pair()[0]], *flags) is None
    assert message in capsys.readouterr().err
    assert not (tmp_path / "new").exists()


def test_a_plain_backdrop_is_keyed_out_with_no_sam(init):
    picture = np.full_like(SCENERY, (0, 177, 64))
    draw_walker(picture, 150, 0.2)
    assert init([picture]).mask.kind == "colour"


def test_with_nothing_in_view_the_project_asks_for_a_box(init, capsys):
    assert init([SCENERY] * 3).mask.sam.prompts == ()
    assert "Saw no person or animal" in capsys.readouterr().out


def test_without_the_detector_the_project_asks_for_a_box(init, monkeypatch, capsys):
    def offline():
        raise InputError("could not be downloaded")

    monkeypatch.setattr(look, "_detector", offline)
    assert init([pair()[0]]).mask.sam.prompts == ()
    said = capsys.readouterr().out
    assert "could not be downloaded" in said and "Saw no" not in said


def test_make_without_the_extra_gives_the_command_and_writes_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    save(tmp_path / "it.png", pair()[0])
    assert cli.main(["make", str(tmp_path / "it.png"), str(tmp_path / "new")]) == 1
    assert '-m pip install "torch' in capsys.readouterr().err
    assert not (tmp_path / "new").exists()


def test_detr_finds_a_camel_a_person_and_nothing_in_scenery(sam, data):
    from foundrig.track.detr import Detector

    detector = Detector()
    for name, body, box in [
        ("davis-camel", "quadruped", (261, 85, 708, 429)),
        ("davis-hike", "biped", (413, 140, 577, 428)),
    ]:
        [(_, picture)] = read_pictures(data / "footage" / name / "frames", [0])
        found = max(detector(picture), key=lambda each: box_overlap(each.box, box))
        assert box_overlap(found.box, box) > 0.8 and found.bodies[body] > 0.7
    assert not detector(SCENERY)

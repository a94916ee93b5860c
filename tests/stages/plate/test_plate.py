import json

import numpy as np
import pytest
from foundrig.plate.camera_path import follow_camera
from foundrig.plate.make import make_plate
from foundrig.plate.survey import survey
from foundrig.plate.synthesis import synthesise
from PIL import Image

from tests.pans import film_pan, psnr, yard
from tests.projects import Project

FRAME = 3
COUNT = 12


@pytest.fixture(scope="module")
def scene():
    return yard(1)


@pytest.fixture(scope="module")
def handheld(scene):
    return film_pan(scene, 1, count=COUNT, zoom=1.2, exposure=0.6)


@pytest.fixture(scope="module")
def plate(handheld):
    return make_plate(FRAME, range(COUNT), handheld.read, handheld.masks.__getitem__)


def test_a_zooming_pan_with_drifting_exposure_is_restored_shadow_and_all(handheld, plate):
    truth = handheld.truths[FRAME]
    for region in (handheld.masks[FRAME], handheld.shadows[FRAME]):
        assert psnr(handheld.pictures[FRAME], truth, region) < 20
        assert psnr(plate.picture, truth, region) > 36
    assert (plate.picture[:20] == handheld.pictures[FRAME][:20]).all()


def test_the_survey_finds_the_lens_the_shade_and_the_level_walk(handheld, plate):
    found = survey(plate)
    assert found.fov == pytest.approx(48, abs=4)
    assert found.shade == pytest.approx([0.55, 0.58, 0.64], abs=0.07)
    rows = np.nonzero(handheld.masks[FRAME])[0]
    assert found.stations[0][1:] == pytest.approx([rows.max() + 1, np.ptp(rows) + 1], abs=1)
    assert np.ptp(np.array(found.stations)[:, 2]) < 4  # though the zoom makes it 15 px taller


def test_frames_without_masks_are_used_too(scene):
    pan = film_pan(scene, 2, count=24, pan=0, walk=0.7)
    plate = make_plate(FRAME, range(24), pan.read, {FRAME: pan.masks[FRAME]}.get)
    assert psnr(plate.picture, pan.truths[FRAME], pan.masks[FRAME] | pan.shadows[FRAME]) > 36
    assert survey(plate).fov is None


def test_a_pan_is_followed_between_the_masks_of_a_subject_that_fills_the_frame(scene):
    rows, columns = np.indices((240, 320))
    subject = (np.abs(rows - 120) < 15) | (np.abs(columns - 160) < 15)
    pictures = [scene[120:360, 9 * f : 9 * f + 320] * ~subject[..., None] for f in range(7)]
    masks = [None if frame % 3 else subject for frame in range(7)]
    last = follow_camera(range(7), pictures, masks, 0)[-1]
    assert last.warp[:2, 2] == pytest.approx([-54, 0], abs=0.5)


def test_nothing_is_taken_from_beyond_a_cut(handheld):
    other = np.random.default_rng(0).integers(100, 255, handheld.pictures[0].shape, np.uint8)

    def read(frames):
        return ((f, other if f > FRAME + 1 else handheld.pictures[f]) for f in frames)

    plate = make_plate(FRAME, range(COUNT), read, handheld.masks.__getitem__)
    assert max(each.frame for each in plate.registered) == FRAME + 1


def test_one_photograph_loses_its_subject_and_shadow_and_keeps_its_texture(handheld):
    plate = make_plate(FRAME, [FRAME], handheld.read, handheld.masks.__getitem__)
    truth, subject = handheld.truths[FRAME], handheld.masks[FRAME]
    assert psnr(plate.picture, truth, handheld.shadows[FRAME]) > 26
    assert psnr(plate.picture, truth, subject) > 22
    detail = [
        np.abs(np.diff(p.astype(int), axis=1))[subject[:, 1:]] for p in (plate.picture, truth)
    ]
    assert detail[0].mean() > 0.7 * detail[1].mean()


def test_stripes_go_on_through_a_hole():
    stripes = np.zeros((80, 120, 3), np.uint8)
    stripes[np.arange(80) // 10 % 2 == 1] = 200
    hole = np.zeros((80, 120), bool)
    hole[15:65, 45:75] = True
    assert psnr(synthesise(stripes * ~hole[..., None], hole) + 1, stripes, hole) > 30


@pytest.mark.parametrize("box", [np.s_[:9, :9], np.s_[1:, 1:], np.s_[:, 10:14]])
def test_a_hole_at_the_edge_or_over_nearly_all_is_filled(box):
    picture, hole = np.full((20, 31, 3), 90, np.uint8), np.zeros((20, 31), bool)
    picture[box], hole[box] = 0, True
    assert (synthesise(picture, hole) == 90).all()


def test_the_task_runs_when_named_and_reads_masks_of_frames_that_are_not_rigged(tmp_path, handheld):
    walker = {"source": "archive/frames", "frames": [0], "mask": {"files": "archive/masks"}}
    project = Project(tmp_path, {"subjects": {"dog": walker, "toy": {"source": "archive/toy.png"}}})
    for name, pictures in (("frames", handheld.pictures), ("masks", handheld.masks)):
        (tmp_path / "archive" / name).mkdir()
        for frame, picture in enumerate(pictures):
            Image.fromarray(picture).save(tmp_path / "archive" / name / f"{frame:03d}.png")
    Image.new("RGBA", (40, 40)).save(tmp_path / "archive/toy.png")

    assert "plate:dog:f003" in project.doit("plate:dog:f003").built
    picture = np.asarray(Image.open(tmp_path / "build/dog/f003/plate.png"))
    assert psnr(picture, handheld.truths[FRAME], handheld.masks[FRAME]) > 36
    assert len(json.loads((tmp_path / "build/dog/f003/survey.json").read_text())["stations"]) == 12
    assert not (tmp_path / "build/dog/f000/plate.png").exists()

    assert "is a cut-out" in project.doit("plate:toy:f000", check=False).output
    assert "The frames are 0 to 11" in project.doit("plate:dog:f012", check=False).output


def test_the_thin_tip_of_another_frames_shadow_is_not_borrowed():
    ground, pictures, masks = 190 + yard(1, 320, 180) // 8, [], []
    for left in range(50, 90, 5):  # it walks along its own shadow, and never clears it
        mask, shadow = np.zeros((2, 180, 320), bool)
        mask[60:145, left : left + 55] = True
        shadow[138:150, left + 10 : left + 90] = shadow[142:144, left + 90 : left + 100] = True
        picture = ground * (1 - 0.35 * shadow[..., None])
        pictures.append(np.where(mask[..., None], (120, 80, 50), picture).astype(np.uint8))
        masks.append(mask)
    plate = make_plate(
        4, range(8), lambda some: ((f, pictures[f]) for f in some), masks.__getitem__
    )
    assert (ground.astype(int) - plate.picture)[135:153, 150:].max() < 25

from fractions import Fraction

import cv2
import numpy as np
import pytest
from foundrig.decode import info
from foundrig.decode.source import describe, read_pictures
from foundrig.plumbing.errors import InputError

from tests.media import HEIGHT, WIDTH, animal, cutout, iou, paint, write_video

CLEAN = [paint(animal(2 * frame)) for frame in range(8)]


def subject(picture):
    return picture[..., 0] > 120


def assert_clean(path, frames=range(8)):
    found = describe(path)
    assert (found.count, found.width, found.height) == (8, WIDTH, HEIGHT)
    pictures = dict(read_pictures(path, frames))
    assert list(pictures) == list(frames)
    for frame, picture in pictures.items():
        assert np.abs(picture.astype(int) - CLEAN[frame]).mean() < 4
        assert iou(subject(picture), animal(2 * frame)) > 0.96


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("dog.MP4", "libx264"),
        ("собака é %03d.mkv", "libx264"),
        ("dog.ts", "libx264"),
        ("dog.h264", "libx264"),
        ("dog.webm", "libvpx-vp9"),
        ("dog.avi", "mpeg4"),
    ],
)
def test_containers_give_the_same_frames(tmp_path, name, codec):
    path = write_video(tmp_path / name, CLEAN, codec)
    assert_clean(path, [1, 6])
    assert describe(path).fps == 10
    assert describe(path).times == pytest.approx(np.arange(8) / 10)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_rotation_metadata_is_applied_once(tmp_path, turns, mirrored):
    stored = [np.rot90(p[:, ::-1] if mirrored else p, -turns).copy() for p in CLEAN]

    def prepare(stream):
        stream.set_display_rotation(90 * turns, hflip=mirrored)

    assert_clean(write_video(tmp_path / "phone.mov", stored, prepare=prepare))


def test_pixels_are_made_square_before_the_turn(tmp_path):
    stored = [cv2.resize(np.rot90(p, -1), (HEIGHT // 2, WIDTH), interpolation=3) for p in CLEAN]

    def prepare(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)
        stream.set_display_rotation(90)

    assert_clean(write_video(tmp_path / "wide.mp4", stored, pixels="yuv444p", prepare=prepare))


@pytest.mark.parametrize("name", ["dog.mp4", "dog.mkv"])
def test_a_variable_rate_is_timed_by_timestamps(tmp_path, name):
    ticks = [0, 4, 8, 30, 34, 90, 94, 98]
    path = write_video(tmp_path / name, CLEAN, ticks=ticks)
    assert describe(path).times == pytest.approx(np.array(ticks) / 100)
    assert_clean(path)


def test_interlaced_frames_lose_their_combs(tmp_path):
    woven = [paint(animal(4 * frame)) for frame in range(6)]
    for frame, picture in enumerate(woven):
        picture[1::2] = paint(animal(4 * frame + 2))[1::2]
    encoder = {"x264-params": "tff=1", "crf": "5"}
    path = write_video(tmp_path / "tape.mp4", woven, pixels="yuv444p", encoder=encoder)

    def combs(picture):
        rows = subject(picture)
        return ((rows[1:-1] != rows[:-2]) & (rows[1:-1] != rows[2:])).sum()

    pictures = [picture for _, picture in read_pictures(path)]
    assert len(pictures) == describe(path).count == 6
    assert max(map(combs, pictures)) < 0.05 * min(map(combs, woven))


def test_an_odd_size_is_kept(tmp_path):
    path = write_video(tmp_path / "odd.mkv", [p[:-1, :-1].copy() for p in CLEAN], "ffv1", "bgr0")
    assert np.array_equal(dict(read_pictures(path))[7], CLEAN[7][:-1, :-1])


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [("dog.mov", "qtrle", "argb"), ("dog.webm", "libvpx-vp9", "yuva420p")],
)
def test_a_video_keeps_its_alpha(tmp_path, name, codec, pixels):
    path = write_video(tmp_path / name, [cutout(animal(s)) for s in range(3)], codec, pixels)
    assert describe(path).alpha
    assert iou(dict(read_pictures(path))[2][..., 3] >= 128, animal(2)) > 0.99


@pytest.mark.parametrize("share", [0.3, 0.6, 0.8])
@pytest.mark.parametrize(
    ("name", "codec", "muxer"),
    [
        ("cut.mp4", "libx264", {}),
        ("cut.mp4", "libx264", {"movflags": "faststart"}),
        ("cut.mkv", "libx264", {}),
        ("cut.avi", "mpeg4", {}),
    ],
)
def test_a_truncated_video_is_refused(tmp_path, name, codec, muxer, share):
    noise = np.random.default_rng(0).integers(0, 256, (12, 64, 64, 3), np.uint8)
    path = write_video(tmp_path / name, noise, codec, muxer=muxer)
    assert describe(path).count == 12
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=f"{name} is truncated"):
        describe(path)


def test_files_that_are_not_footage_are_refused(tmp_path):
    for name in ("notes.txt", "page.mp4"):
        (tmp_path / name).write_text("A dog walks.\n" * 200, encoding="utf-8")
        with pytest.raises(InputError, match=name):
            describe(tmp_path / name)


def test_too_many_frames_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(info, "MAX_FRAMES", 7)
    with pytest.raises(InputError, match="past the limit of 7 frames"):
        describe(write_video(tmp_path / "long.mkv", CLEAN))

import json
from dataclasses import replace

import av
import numpy as np
import pytest
from foundrig.clips import sprites
from foundrig.clips.alpha_video import write_alpha_video
from foundrig.clips.gif import write_gif
from foundrig.clips.shot import Shot, scale_for
from foundrig.plumbing.files import read_png
from PIL import Image, ImageSequence

from rigc.raster import Textures
from rigc.runtime import load_skeleton
from tests.exported import export
from tests.rigs import character_of


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("skeleton")
    export(folder, character_of("dog"))
    skeleton, textures = load_skeleton(folder), Textures(folder / "skeleton.atlas")
    return Shot(skeleton, textures, "walk", True, False, 12, scale_for(skeleton, 120))


def on(frame, level):
    alpha = frame[..., 3:] / 255
    return frame[..., :3] * alpha + level * (1 - alpha)


def read_gif(path):
    with Image.open(path) as gif:
        assert gif.info["loop"] == 0
        return [
            (np.array(f.convert("RGBA")), f.info["duration"]) for f in ImageSequence.Iterator(gif)
        ]


@pytest.mark.parametrize("fps", [7, 24, 30, 50])
def test_a_gif_takes_the_clips_own_time(walk, tmp_path, fps):
    write_gif(tmp_path / "a.gif", replace(walk, fps=fps), "e8e8e8")
    delays = [delay for _, delay in read_gif(tmp_path / "a.gif")]
    assert (
        sum(delays) == pytest.approx(1000 * walk.skeleton.durations["walk"], abs=5)
        and min(delays) >= 20
    )


@pytest.mark.parametrize("background", ["202020", "transparent"])
def test_a_gif_shows_the_drawn_frames(walk, tmp_path, background):
    write_gif(tmp_path / "a.gif", walk, background)
    for (shown, _), drawn in zip(read_gif(tmp_path / "a.gif"), walk.frames(), strict=True):
        assert np.abs(on(shown, 32) - on(drawn, 32)).mean() < 2
        assert (shown[drawn[..., 3] == 0, 3] == (0 if background == "transparent" else 255)).all()


@pytest.mark.parametrize("animation", ["walk", "lie_down", "look"])
def test_the_subject_never_leaves_the_picture(walk, animation):
    seen = np.max(
        [f[..., 3] for f in replace(walk, animation=animation, loop=False).frames()], axis=0
    )
    assert not seen[[0, -1]].any() and not seen[:, [0, -1]].any()
    assert seen.any(axis=0).mean() > 0.8


@pytest.mark.parametrize(("limit", "paged"), [(4096, False), (250, True)])
def test_a_sheet_holds_the_same_frames_as_the_sequence(walk, tmp_path, monkeypatch, limit, paged):
    monkeypatch.setattr(sprites, "MAX_SHEET", limit)
    sprites.write_sheet(tmp_path / "sheet", walk, speed=10)
    sprites.write_sequence(tmp_path / "frames", walk)
    index = json.loads((tmp_path / "sheet/sheet.json").read_bytes())
    assert (len(index["meta"]["pages"]) > 1) == paged
    for entry, file in zip(index["frames"], sorted((tmp_path / "frames").iterdir()), strict=True):
        x, y, w, h = entry["frame"].values()
        cell = read_png(tmp_path / "sheet" / entry["image"], "RGBA")[y : y + h, x : x + w]
        assert (cell == read_png(file, "RGBA")).all()
    lowest = np.flatnonzero(cell[..., 3].any(axis=1))[-1]
    assert entry["pivot"]["y"] * h == pytest.approx(lowest, abs=4)


@pytest.mark.parametrize(("name", "decoder"), [("a.webm", "libvpx-vp9"), ("a.mov", "prores")])
def test_video_keeps_alpha_and_is_reproducible(walk, tmp_path, name, decoder):
    write_alpha_video(tmp_path / name, walk)
    first = (tmp_path / name).read_bytes()
    write_alpha_video(tmp_path / name, walk)
    assert (tmp_path / name).read_bytes() == first
    with av.open(tmp_path / name) as container:
        seconds = walk.skeleton.durations["walk"]
        assert container.duration / av.time_base == pytest.approx(seconds, abs=0.01)
        context = av.CodecContext.create(decoder, "r")  # FFmpeg's own VP9 decoder drops alpha
        context.width, context.height = walk.size
        context.codec_tag = container.streams[0].codec_context.codec_tag
        frames = [frame for packet in container.demux() for frame in context.decode(packet)]
    for frame, drawn in zip(frames, walk.frames(), strict=True):
        shown = frame.reformat(format="rgba", src_colorspace="ITU709").to_ndarray()
        assert np.abs(on(shown, 255) - on(drawn, 255)).mean() < 2.5

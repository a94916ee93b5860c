import wave
from itertools import pairwise

import av
import numpy as np
import pytest
from foundrig.plumbing.video import VideoWriter, join_segments, read_frames


def write(path, colours, size=(64, 48), fps=24):
    with VideoWriter(path, *size, fps) as writer:
        for colour in colours:
            writer.write(np.full((size[1], size[0], 3), colour, np.uint8))
    return path


def test_colours_survive_and_an_odd_size_is_padded(tmp_path):
    colours = [(200, 30, 40), (20, 180, 60), (30, 40, 220)]
    frames = list(read_frames(write(tmp_path / "a.mp4", colours, size=(53, 41))))
    assert frames[0].shape == (42, 54, 3)
    assert np.abs(np.array([frame[20, 20] for frame in frames], int) - colours).max() <= 4


def test_bytes_do_not_depend_on_what_was_in_memory(tmp_path):
    rng = np.random.default_rng(0)
    texture = rng.integers(0, 255, (30, 60, 3), np.uint8).repeat(3, 0).repeat(3, 1)
    files = set()
    for _ in range(30):
        litter = [rng.bytes(rng.integers(100, 100_000)) for _ in range(100)]
        del litter
        with VideoWriter(tmp_path / "a.mp4", 160, 90, 8) as writer:
            for shift in range(8):
                writer.write(texture[:, shift : shift + 160])
        files.add((tmp_path / "a.mp4").read_bytes())
    assert len(files) == 1


@pytest.mark.parametrize("fps", [24, 30000 / 1001])
def test_joined_segments_keep_count_order_timing_tags_and_sound(tmp_path, fps):
    greys = np.arange(30) * 8
    cuts = [0, 1, 13, 15, 29, 30]
    parts = [write(tmp_path / f"{a}.mp4", greys[a:b], fps=fps) for a, b in pairwise(cuts)]
    click = np.zeros((48000, 2), "<i2")
    click[24000:24010] = 20000
    with wave.open(str(tmp_path / "s.wav"), "wb") as sound:
        sound.setparams((2, 2, 48000, 0, "NONE", ""))
        sound.writeframes(click.tobytes())
    film = tmp_path / "film.mp4"
    join_segments(parts, film, fps, tmp_path / "s.wav")

    assert np.abs([frame[9, 9, 1] for frame in read_frames(film)] - greys).max() <= 4
    with av.open(str(film)) as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.colorspace, codec.color_primaries) == ("h264", 1, 1)
        times = [frame.time for frame in container.decode(video=0)]
    assert times == pytest.approx(np.arange(30) / fps, abs=1e-4)
    with av.open(str(film)) as container:
        blocks = list(container.decode(audio=0))
    heard = np.concatenate([block.to_ndarray()[0] for block in blocks])
    assert blocks[0].time + heard.argmax() / 48000 == pytest.approx(0.5, abs=0.001)

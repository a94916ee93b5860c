"""Phones' and drawing programs' files, and frames that are decoded only once."""

import gzip
from pathlib import Path

import av
import numpy as np
import pytest
from foundrig.decode import action
from foundrig.decode.settings import DecodeSettings
from foundrig.decode.source import describe, read_pictures
from foundrig.plumbing.errors import InputError
from foundrig.plumbing.paths import View
from foundrig.plumbing.step import Job

from tests.media import FUR, animal, iou, paint, write_video

GREEN = (0, 177, 64)
SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" {}>'
    '<rect id="a" x="10" y="10" width="10" height="10" fill="#c8783c"/>'
    '<use xlink:href="#a" x="10"/>{}</svg>'
)


def first(path):
    return next(iter(read_pictures(path)))[1]


@pytest.mark.parametrize(
    ("size", "width"),
    [('width="400" height="300"', 400), ('width="4in" height="3in"', 384), ("", 1024)],
)
def test_an_svg_is_drawn_on_transparency(tmp_path, size, width):
    text = SVG.format(f'{size} viewBox="0 0 40 30"', "")
    (tmp_path / "a.svg").write_text(text, encoding="utf-16")
    (tmp_path / "a.SVGZ").write_bytes(gzip.compress(text.encode()))
    picture = first(tmp_path / "a.svg")
    assert picture.shape == (width * 3 // 4, width, 4)
    assert picture[width * 3 // 8, width * 5 // 8].tolist() == [*FUR, 255]
    assert picture[0, 0, 3] == 0
    assert np.array_equal(first(tmp_path / "a.SVGZ"), picture)


def test_an_svg_does_not_read_other_files(tmp_path):
    (tmp_path / "a.svg").write_text(SVG.format("", '<image xlink:href="b.png"/>'))
    with pytest.raises(InputError, match=r'links to the picture "b\.png"'):
        describe(tmp_path / "a.svg")


def test_a_heic_is_read():
    picture = first(Path(__file__).with_name("animal.heic"))
    assert iou(picture[..., 0] > 120, animal()) > 0.98


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("dog.xcf", b"gimp xcf v011"),
        ("dog.png", b"gimp xcf v011"),
        ("dog.pdf", b"%PDF-1.7"),
        ("dog.NEF", b"MM\0*"),
        ("dog.procreate", b"PK\x03\x04"),
        ("dog.jpg", b"8BPS"),
        ("dog.jxl", b"\xff\x0a"),
    ],
)
def test_a_known_format_is_told_what_to_export(tmp_path, name, start):
    (tmp_path / name).write_bytes(start + bytes(200))
    for source in (tmp_path / name, tmp_path):
        with pytest.raises(InputError, match="xport a") as raised:
            describe(source)
        assert "damaged" not in str(raised.value)


def hlg_of(colour):
    """BT.2100's HLG signal for an sRGB colour, with white at 203 cd/m² of 1,000."""
    value = np.divide(colour, 255)
    light = np.where(value < 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)
    to_2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]]
    shown = 0.203 * (to_2020 @ light)
    scene = shown * (shown @ [0.2627, 0.678, 0.0593]) ** (-0.2 / 1.2)
    upper = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene < 1 / 12, np.sqrt(3 * scene), upper)


@pytest.mark.parametrize(
    ("signal", "weights", "size", "tags"),
    [
        (np.divide(GREEN, 255), (0.299, 0.114), (640, 480), ""),
        (np.divide(GREEN, 255), (0.2126, 0.0722), (720, 1280), ""),
        (np.divide((86, 175, 81), 255), (0.2126, 0.0722), (64, 64), "smpte432 bt709 bt709"),
        (hlg_of(GREEN), (0.2627, 0.0593), (64, 64), "bt2020 arib-std-b67 bt2020nc"),
    ],
    ids=["untagged SD", "untagged HD", "Display P3", "HLG"],
)
def test_video_colours_become_srgb(tmp_path, signal, weights, size, tags):
    luma = signal @ [weights[0], 1 - sum(weights), weights[1]]
    blue, red = ((signal[i] - luma) / (2 - 2 * k) for i, k in ((2, weights[1]), (0, weights[0])))
    frame = av.VideoFrame(*size, "yuv420p10le")
    values = 64 + 876 * luma, 512 + 896 * blue, 512 + 896 * red
    for plane, value in zip(frame.planes, values, strict=True):
        plane.update(np.full(plane.buffer_size // 2, round(value), "<u2").tobytes())
    keys = zip(("colorprim", "transfer", "colormatrix"), tags.split(), strict=False)
    options = {"x264-params": ":".join(["qp=1", *map("=".join, keys)])}
    with av.open(str(tmp_path / "a.mov"), "w") as container:
        stream = container.add_stream("libx264", 10, options=options)
        (stream.width, stream.height), stream.pix_fmt = size, "yuv420p10le"
        container.mux([*stream.encode(frame), *stream.encode()])
    # Red is at the gamut's edge, where a little light is many levels.
    assert (np.abs(first(tmp_path / "a.mov")[9, 9] - np.array(GREEN)) <= (24, 3, 4)).all()


def test_adding_a_frame_decodes_that_frame_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source, written = write_video(Path("a.mkv"), [paint(animal(s)) for s in range(4)]), []
    write = action.write_png
    monkeypatch.setattr(action, "write_png", lambda p, x: (written.append(p.stem), write(p, x)))

    def decode(*frames):
        written.clear()
        settings = DecodeSettings(subject="dog", frames=frames, needs_alpha=False)
        staged = [Path(f"{frame}.png") for frame in frames]
        action.write_pictures(Job(settings, {"source": source}, {"pictures": staged}, Path("c")))
        for frame, path in zip(frames, staged, strict=True):
            View("dog", frame).picture_path.parent.mkdir(parents=True, exist_ok=True)
            path.replace(View("dog", frame).picture_path)
        return written

    assert decode(0, 2) == ["0", "2"]
    assert decode(0, 1, 2) == ["1"]
    View("dog", 2).picture_path.write_bytes(b"painted over")
    assert decode(0, 1, 2) == ["2"]
    write_video(source, [paint(animal(9))] * 4)
    assert decode(0, 1) == ["0", "1"]

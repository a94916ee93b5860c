"""Films in real places, built by `doit`."""

import json

import numpy as np
import pytest
from foundrig.plumbing.video import VideoWriter, read_frames
from PIL import Image, ImageOps

from tests.kennel import make_kennel
from tests.pans import film_pan, yard

FLOOR = "source: archive/wall.png, horizon: 40, known: {foot: [200, 200], top: 100, height: 0.7}"
PAPER = 200


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = make_kennel(tmp_path_factory.mktemp("place"))
    wall = np.full((240, 400, 3), PAPER, np.uint8)
    wall[206:214, 256:264] = 0, 0, 255
    Image.fromarray(wall).save(project.root / "archive/wall.png")
    return project


def build(project, text, *tasks, check=True):
    score = f"size: 200x120\nfps: 2\nduration: 2\n{text}\n"
    (project.root / "archive/score.yaml").write_text(score, encoding="utf-8")
    return project.doit(*tasks, check=check)


def still(project, name):
    return np.asarray(Image.open(project.root / f"build/stills/{name}.png")).astype(int)


def marker(picture):
    return np.argwhere(picture[..., 2] - picture[..., 0] > 120).mean(axis=0)[::-1] + 0.5


def fur(picture):
    return picture[..., 0] - picture[..., 2] > 25


def test_an_actor_stands_at_its_pixel_as_the_camera_pans_and_zooms(project):
    text = f"""backdrop: {{{FLOOR}}}
cast: {{dog: {{position: [260px, 200px], views: {{side: 0}}, shadow: 0}}}}
beats: [{{name: in, camera: {{target: [260px, 160px], zoom: 2}}, at: 0, until: 1}}]"""
    assert "camera" not in build(project, text, "still:0", "still:1", "still:1:grid").output
    wide, near = still(project, 0), still(project, 1)
    assert marker(wide) == pytest.approx((130, 105), abs=0.6)
    assert marker(near) == pytest.approx((100, 109), abs=3)
    for picture, zoom in ((wide, 1), (near, 2)):
        rows = np.nonzero(fur(picture))[0]
        assert rows.max() == pytest.approx(marker(picture)[1] - 5 * zoom, abs=2 * zoom)
    assert np.ptp(np.nonzero(fur(wide))[0]) == pytest.approx(50, abs=5)
    ruled = still(project, "1-grid")
    assert (ruled[..., 1] - ruled[..., 0] > 80).sum() > 200


def test_a_part_in_front_hides_only_those_behind_it_and_takes_no_shadow(project):
    def drawn(row):
        front = f"{{outline: [[0, 0], [200, 0], [200, 240], [0, 240]], at: [100px, {row}px]}}"
        text = f"""backdrop: {{{FLOOR}, front: {front}}}
shadows: {{towards: camera, length: 0.4}}
cast: {{dog: {{views: {{side: 0}}}}}}"""
        build(project, text, "still:0")
        return still(project, 0)

    hidden, shown = drawn(220), drawn(180)
    assert np.abs(hidden[:, :98] - PAPER).max() < 4
    assert fur(shown)[:, :98].sum() > 100
    assert fur(hidden)[:, 102:].sum() == fur(shown)[:, 102:].sum() > 100
    assert hidden[103:, 102:118, 0].min() < 0.65 * PAPER


def test_a_film_walks_a_subject_through_its_own_plate(project):
    text = """backdrop: {plate: dog}
cast: {dog: {views: {side: 0}, shadow: 0}}
beats: [{name: walk, actor: dog, at: 0, until: 1.5, path: [0.5, 0]}]
sound: [{name: paws, kind: paws, actor: dog}]"""
    assert {"plate:dog:f000", "place"} <= build(project, text, "film").built
    first = next(read_frames(project.root / "build/film.mp4")).astype(int)
    plate, mask = (
        np.asarray(ImageOps.fit(Image.open(project.root / path), (200, 120)))
        for path in ("build/dog/f000/plate.png", "archive/masks/0.png")
    )
    drawn, filmed = np.abs(first - plate).max(axis=-1) > 40, mask > 127
    assert (drawn & filmed).sum() > 0.5 * (drawn | filmed).sum()  # where it stood, and as large
    assert json.loads((project.root / "build/film/footfalls.json").read_bytes())["dog"]
    later = f"{text}\ntitles: [{{text: Rex, at: 0, until: 1}}]"
    assert not {"perform:000", "cue:000"} & build(project, later, "film").built


@pytest.mark.parametrize(
    ("backdrop", "camera", "warning"),
    [
        ("archive/wall.png", "{fov: 20}", "{source: archive/wall.png, follow: true}"),
        ("{source: archive/wall.png, follow: false}", "{fov: 20}", None),
        ("{source: archive/wall.png, follow: true}", "{zoom: 2}", None),
        (f"{{{FLOOR}}}", "{zoom: 0.8}", "past the edge of the backdrop"),
        (f"{{{FLOOR}}}", "{position: [0.2, 1, -1.5]}", "no parallax"),
    ],
)
def test_a_move_that_the_backdrop_does_not_follow_is_warned_of(project, backdrop, camera, warning):
    text = f"backdrop: {backdrop}\nbeats: [{{name: move, camera: {camera}, at: 0, until: 1}}]"
    output = " ".join(build(project, text, "still:1").output.split())
    assert warning in output if warning else "camera" not in output
    if "follow: true" not in backdrop and "horizon" not in backdrop:
        assert marker(still(project, 1)) == pytest.approx((130, 105), abs=0.6)


def test_a_handheld_video_plays_and_is_warned_of(project):
    pan = film_pan(yard(1), 1, count=4, pan=6)
    with VideoWriter(project.root / "archive/pan.mp4", 320, 180, 2) as video:
        for picture in pan.truths:
            video.write(picture)
    text = f"backdrop: {{{FLOOR.replace('wall.png', 'pan.mp4')}}}"
    assert "tripod" in build(project, text, "still:0", "still:1").output
    assert np.abs(still(project, 0) - still(project, 1)).mean() > 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cast: {dog: {position: [9px, 9px]}}", "line 4: cast.dog.position: this is a pixel"),
        ("cast: {dog: {position: [9px, 9]}}", "with px on both"),
        (f"backdrop: {{{FLOOR}}}\ncast: {{dog: {{position: [9 PX, 9px]}}}}", "horizon in row 40"),
        (f"backdrop: {{{FLOOR.replace('40', '230')}}}", "row 230 is not above the feet"),
        ("backdrop: {source: archive/wall.png, horizon: 40}", "one `known` height"),
        ("backdrop: {plate: dgo}", 'no subject "dgo"'),
        ("backdrop: {plate: dog, frame: 7}", "backdrop.frame: frame 7 is past the end"),
        ("backdrop: {plate: dog, front: rock.png}", "there is no rock.png"),
        (
            f"backdrop: {{{FLOOR}}}\ncast: {{dog: {{position: [230, 200]}}}}",
            "line 5: cast.dog.position: [230, 200] is in metres",
        ),
        (
            f"backdrop: {{{FLOOR}}}\ncast: {{dog: {{position: [0, 0, 200]}}}}\n"
            "beats: [{name: go, actor: dog, at: 0, until: 1, path: [320, 210]}]",
            "write [320px, 210px]",
        ),
        ("shadows: true", "line 4: shadows: say where shadows point, as in `shadows: {towards"),
        ("shadows: {towards: north}", "right, away, left, camera"),
    ],
)
def test_mistakes_are_named(project, text, message):
    result = build(project, text, "still:0", check=False)
    assert result.code
    assert message in " ".join(result.output.split())
    assert "Traceback" not in result.output

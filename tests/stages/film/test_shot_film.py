"""A small film of several shots, built by `doit`."""

import json
import re

import av
import numpy as np
import pytest
from foundrig.film.cue import ATLAS, DRAWS, actor_folder, read_moments
from foundrig.plumbing.files import read_png
from foundrig.plumbing.video import VideoWriter
from PIL import Image

from rigc.raster import Textures
from rigc.runtime import load_draws
from tests.conftest import ROOT
from tests.kennel import kennel_settings, make_kennel
from tests.stages.film.scores import film_of, write

SCORE = """\
size: 160x90
fps: 8
duration: 6
backdrop: {colours: ["#000"]}
cast:
  dog: {position: [-0.8, 0], views: {side: 0, other: 1}, props: [], shadow: 0}
shots:
  - name: white
    at: 1.5
    dissolve: 1
    backdrop: {colours: ["#fff"]}
    cast: {dog: {position: [0.8, 0], facing: left, view: other}}
  - {name: close, at: 3.25, camera: {follow: dog, fov: 25}}
  - {name: counting, at: 5, backdrop: {source: archive/count.mp4, start: 1.5}, cast: []}
beats:
  - {name: go, actor: dog, at: 0.5, until: 2.5, path: [-0.3, 0]}
  - {name: back, actor: dog, at: 1.5, until: 3, path: [0.2, 0]}
  - {name: nod, actor: dog, at: 3.25, until: 3.75, pose: {neck: -30}}
  - {name: zoom, at: 3.25, until: 3.75, camera: {fov: 22}}
  - {name: hat, actor: dog, at: 3.75, props: hat}
  - {name: ghost, actor: dog, at: 4, until: 4.5, opacity: 0, ease: linear}
sound: [{kind: paws}]
"""
ALONE = "size: 160x90\nfps: {fps}\nduration: 2\nbackdrop: {{colours: ['#000']}}\n"
SHAKE = [{"t": 0, "v": [0]}, {"t": 0.5, "v": [40]}]


def configure(project, **film):
    settings = kennel_settings(
        props={"hat": {"image": "archive/hat.png", "bone": "head"}},
        skins={"blue": {"hue": 190}},
        clips={"toss": {"motion": "archive/toss.json"}},
        frames=[0, 1],
        export={"view": 0},
    )
    project.configure(settings | {"film": settings["film"] | film})


def trace_of(project):
    return json.loads((project.root / "build/trace.json").read_bytes())


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = make_kennel(tmp_path_factory.mktemp("shots"))
    archive = project.root / "archive"
    with VideoWriter(archive / "count.mp4", 32, 18, 4) as video:
        for count in range(8):
            video.write(np.full((18, 32, 3), 30 * count, np.uint8))
    Image.new("RGB", (14, 14), "#0f0").save(archive / "hat.png")
    track = {"bone": "f000/head", "property": "rotate", "keys": SHAKE}
    animations = {"toss": {"duration": 0.5, "tracks": [track]}}
    spec = {"spec": "rigc-motion/1", "archetype": "dog", "animations": animations}
    (archive / "toss.json").write_text(json.dumps(spec), encoding="utf-8")
    configure(project, alpha="png")
    write(project, SCORE)
    project.doit("film")
    return project


def test_shots_dissolve_and_cut_on_their_frames_and_a_video_loops_from_its_start(frames):
    dissolve = np.arange(8) * 255 / 8
    expected = [*[0] * 12, *dissolve, *[255] * 6, *[0] * 14, *np.tile([180, 180, 210, 210], 2)]
    assert frames[:, 2, 2, 1] == pytest.approx(expected, abs=4)


def test_both_shots_show_their_own_actor_in_a_dissolve(frames):
    fur = (frames[16, ..., 0] - frames[16, ..., 2] > 35).sum(axis=0)
    assert fur[:70].sum() > 100 and fur[90:].sum() > 100


def test_the_trace_is_true_across_cuts_and_dissolves(built):
    trace = trace_of(built)
    assert [tuple(row.values()) for row in trace["shots"]] == [
        ("opening", 0, 19),
        ("white", 12, 25),
        ("close", 26, 39),
        ("counting", 40, 47),
    ]
    errors = {row["beat"]: row["error_frames"] for row in trace["onsets"]}
    assert errors == {"go": 1, "back": 1, "nod": 1, "zoom": 1, "hat": 0, "ghost": 1}
    assert trace["swaps"] == trace["absent"] == []
    assets = json.loads((built.root / "build/assets.json").read_bytes())
    assert assets["pictures"] == ["archive/count.mp4", "archive/hat.png"]
    landings = json.loads((built.root / "build/film/footfalls.json").read_bytes())["dog"]
    assert min(landings) < 1.5 < max(landings) <= 3


def test_a_prop_is_put_on_and_an_actor_fades_as_a_whole(frames):
    green = (frames[..., 1] - frames[..., 0] > 150).sum(axis=(1, 2))
    assert not green[:30].any() and green[30] > 20
    brightness = frames[32:38].sum(axis=(1, 2, 3))
    assert brightness / brightness[0] == pytest.approx([1, 0.75, 0.5, 0.25, 0, 0], abs=0.03)


def test_the_frames_with_alpha_over_the_backdrop_are_the_film(built, frames):
    pictures = [read_png(path, "RGBA") for path in sorted(built.root.glob("build/film/frames/*"))]
    assert len(pictures) == 48 and not any(picture[2, 2, 3] for picture in pictures)
    assert [pictures[frame][..., 3].max() for frame in (5, 34, 44)] == pytest.approx(
        [255, 128, 0], abs=1
    )
    for frame, backdrop in ((5, 0), (22, 255)):
        alpha = pictures[frame][..., 3:] / 255
        errors = np.abs(pictures[frame][..., :3] * alpha + backdrop * (1 - alpha) - frames[frame])
        assert errors[alpha[..., 0] > 0].mean() < 12 and errors.mean() < 1


def test_prores_is_4444_with_the_sound_and_no_default_field(project):
    configure(project, alpha="prores")
    write(project, "size: 96x54\nfps: 2\nduration: 3\ncast: {dog: {}}\nsound: [{kind: room}]")
    assert "build/film.mov" in project.doit("film").output
    with av.open(str(project.root / "build/film.mov")) as film:
        codecs = film.streams.video[0].codec_context, film.streams.audio[0].codec_context
        assert (codecs[0].codec_tag, codecs[1].name) == ("ap4h", "pcm_s16le")
        decoded = [(each.time, each.to_ndarray(format="rgba")) for each in film.decode(video=0)]
    assert [time for time, _ in decoded] == pytest.approx(np.arange(6) / 2)
    alpha = decoded[-1][1][..., 3]
    assert alpha.max() == 255 and not alpha[-5:].any() and 0.02 < (alpha > 0).mean() < 0.3
    assert not list(project.root.glob("build/film/frames/*"))


def test_a_changed_shot_renders_only_its_segments(project):
    write(project, SCORE.replace("start: 1.5", "start: 1"))
    redone = {"shot:counting:backdrop", "render:002", "film"}
    assert project.doit("film").built == redone
    write(project, SCORE.replace("start: 1.5", "start: 2.5"))
    complaint = "line 14: archive/count.mp4 lasts 2.00 s, so it cannot start at 2.5 s"
    assert complaint in project.doit("film", check=False).output


def test_a_video_on_a_plane_runs_on_through_a_cut_and_may_be_see_through(project):
    clear = [Image.new("RGBA", (16, 16), (255, 0, 0, alpha)) for alpha in (64, 255)]
    clear[0].save(
        project.root / "archive/red.png", save_all=True, append_images=clear[1:], duration=500
    )
    configure(project)
    write(
        project,
        "size: 96x54\nfps: 4\nduration: 2.5\ncamera: {position: [0, 1, -4], target: [0, 1, 0]}\n"
        "backdrop: {colours: ['#00f']}\nshots: [{name: near, at: 0.75, camera: {fov: 25}}]\nset:\n"
        "  a: {plane: [[-1, 0, 0], [0, 2, 0]], glow: 1,\n"
        "      surface: {video: archive/count.mp4, start: 1}}\n"
        "  b: {plane: [[0, 0, 0], [1, 2, 0]], glow: 1, surface: {video: archive/red.png}}\n",
    )
    project.doit("film")
    film = film_of(project)
    assert film[:, 27, 30, 1] == pytest.approx(np.resize([120, 150, 180, 210], 10), abs=4)
    assert film[:, 27, 66, 2] == pytest.approx(np.resize([191, 191, 0, 0], 10), abs=6)


def test_black_and_white_has_no_colour_and_loses_no_actor(project):
    configure(project)
    write(
        project,
        SCORE + "grade: black and white\ntitles: [{text: Hi, at: 0, until: 1, colour: '#f00'}]",
    )
    project.doit("film")
    assert np.ptp(film_of(project), axis=3).max() <= 1
    assert trace_of(project)["absent"] == []


def test_the_manuals_turn_from_a_profile_changes_width_and_never_height(project):
    manual = (ROOT / "docs/score.md").read_text(encoding="utf-8")
    turn = " ".join(re.search(r"\n(about: \[0, \{frame.*?)```", manual, re.DOTALL)[1].split())
    cast = f"cast: {{dog: {{views: {{side: 0}}, props: [], turns: {{{turn}}}}}}}\n"
    beats = "beats: [{name: turn, actor: dog, at: 0.25, until: 1, turn: about}]"
    write(project, ALONE.format(fps=24) + cast + beats)
    project.doit("cue:000")
    draws = load_draws(actor_folder(project.root / "build/film/000/cue", "dog") / DRAWS)
    sizes = np.array([np.ptp(np.vstack([d.vertices for d in each]), axis=0) for each in draws])
    widths, heights = (sizes / sizes[0]).T
    assert heights == pytest.approx(1, abs=0.02)
    assert widths.min() < 0.55 and widths[-1] == pytest.approx(1, abs=0.03)


def test_a_skin_is_worn_above_the_floor_and_a_motion_spec_is_played(project):
    cast = "cast: {dog: {skin: blue, props: [], position: [0, 0.5, 0]}}\n"
    beats = "beats: [{name: toss, actor: dog, at: 0.5, until: 1, clip: toss}]"
    write(project, ALONE.format(fps=4) + cast + beats)
    project.doit("still:0")
    red, _, blue = read_png(project.root / "build/stills/0.png", "RGB").astype(int).T
    assert (blue > red + 40).sum() > 100 > 10 * (red > blue + 40).sum()
    first, *_, last = (m.actors["dog"] for m in read_moments(project.root / "build/film/000/cue"))
    assert first.spot == [0, 0.5, 0]
    rises = {bone: last.bones[bone][1] - first.bones[bone][1] for bone in first.bones}
    assert rises["head_skin"] > 0.08 > abs(rises["back_skin"])


def test_pixel_art_stays_crisp_when_it_is_regraded(project):
    picture, mask = (
        Image.open(project.root / f"archive/{each}/0.png") for each in ("frames", "masks")
    )
    sprite = picture.quantize(64).convert("RGB")
    sprite.putalpha(mask)
    sprite.save(project.root / "archive/sprite.png")
    subject = {
        "source": "archive/sprite.png",
        "layers": {"pixel_art": True},
        "mesh": {"vertices": 300},
    }
    project.configure({"subjects": {"dog": subject}, "film": {"score": "archive/score.yaml"}})
    regrades = "[{handle: back, gain: 2, tint: '#48f'}, {handle: neck, saturation: 3}]"
    write(
        project, ALONE.format(fps=1) + f"cast: {{dog: {{views: {{a: 0}}, regrades: {regrades}}}}}"
    )
    project.doit("cue:000")
    textures = Textures(actor_folder(project.root / "build/film/000/cue", "dog") / ATLAS)
    assert [texture.nearest for texture in textures.values()] == [True]

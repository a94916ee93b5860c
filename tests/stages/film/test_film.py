"""A small film, built by `doit`."""

import json

import av
import numpy as np
import pytest
from foundrig.film.cue import DRAWS, actor_folder, read_moments
from foundrig.plumbing.video import VideoWriter, read_frames
from foundrig.puppet.stored import read_character
from PIL import Image

from rigc.runtime import load_draws, load_skeleton
from tests.kennel import kennel_settings, make_kennel
from tests.oracle.spine_core import largest_gap
from tests.stages.film.scores import write

SCORE = """\
size: 213x121
fps: 12
duration: 9
look: {grain: 0.1, vignette: 0.3}
cast:
  dog:
    position: [-0.8, 0]
    views: {side: 0}
    turns: {about: [0, {frame: 1, width: 0.8}, {frame: 1, width: 0.8, mirrored: true}, 0 mirrored]}
    regrades: [{handle: head, gain: 0.3, note: a test}]
beats:
  - {name: walk, actor: dog, at: 0.25, until: 2.75, path: [0.6, 0]}
  - {name: turn, actor: dog, at: 3.2, until: 3.95, turn: about}
  - {name: nod, actor: dog, at: 4.6, until: 5, pose: {neck: -30}}
  - {name: up, actor: dog, at: 5.4, until: 5.8, pose: {neck: 0}}
  - {name: lie, actor: dog, at: 6.2, until: 7, floor_clip: true, legs: behind, pose: {fold: 1}}
  - {name: closer, camera: {fov: 30}, at: 7, until: 7.5}
titles:
  - {text: Walkies, at: 0, until: 1, fade: 0, position: [0.5, 0.15], size: 0.15, colour: "#f00"}
card: {at: 8, fade: 0.2, title: Fin}
sound:
  - {name: paws, kind: paws, actor: dog}
  - {name: call, kind: voice, at: 4.4, until: 5, level: -14}
"""


def read(project, name):
    return json.loads((project.root / "build" / name).read_bytes())


def renders(result):
    return {name for name in result.built if name.startswith("render:")}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = make_kennel(tmp_path_factory.mktemp("film"))
    project.configure(kennel_settings(credit="a test's dog"))
    write(project, SCORE)
    project.doit("film")
    return project


def test_an_odd_size_plays_with_every_frame_on_time(built):
    with av.open(str(built.root / "build/film.mp4")) as film:
        assert film.streams.audio[0].duration * film.streams.audio[0].time_base == pytest.approx(
            9, abs=0.03
        )
        decoded = list(film.decode(video=0))
    assert [frame.time for frame in decoded] == pytest.approx(np.arange(108) / 12)
    assert (decoded[0].width, decoded[0].height) == (214, 122)


def test_the_trace_finds_each_beat_swap_and_level(built):
    trace = read(built, "trace.json")
    assert [row["beat"] for row in trace["onsets"]] == [
        "walk",
        "turn",
        "nod",
        "up",
        "lie",
        "closer",
    ]
    assert all(0 <= row["error_frames"] <= 2 for row in trace["onsets"])
    assert [swap["to"] for swap in trace["swaps"]] == ["f001", "f001 mirrored", "f000 mirrored"]
    assert max(swap["jump"] for swap in trace["swaps"]) <= 0.15
    assert trace["absent"] == []
    assert trace["sound"]["cues"][1]["measured"] == pytest.approx(-14, abs=1)


def test_titles_and_the_card_come_and_go(frames):
    red = (frames[..., 0] - frames[..., 1] > 120)[:, :35].sum(axis=(1, 2))
    assert red[:12].min() > 20 and red[12:90].max() == 0
    assert frames[90].mean() > 100 > 50 > frames[-1].mean()
    assert (frames[-1].max(axis=2) > 150).mean() > 0.005


def test_planted_feet_hold_the_ground_and_sound_as_they_land(built):
    skeleton = load_skeleton(actor_folder(built.root / "build/film/000/skeletons", "dog"))
    poses = [skeleton.pose("performance", frame / 12) for frame in range(9, 24)]
    height = read_moments(built.root / "build/film/000/cue")[0].actors["dog"].place[1][1]
    own = read_character(built.root / "build/dog/f000/puppet.npz").skeleton
    for foot in (leg.bones[-1] for leg in own.legs):
        toes = [pose.bone(f"f000/{own.names[foot]}") @ (own.lengths[foot], 0, 1) for pose in poses]
        steps = np.diff(toes, axis=0)
        assert np.mean(np.hypot(*steps.T) < 0.005 * height) > 0.4
    landings = read(built, "film/footfalls.json")["dog"]
    assert len(landings) >= 8 and 0.25 <= min(landings) < max(landings) <= 2.75


def test_lying_is_clipped_at_the_floor_with_the_legs_behind(built):
    draws = load_draws(actor_folder(built.root / "build/film/003/cue", "dog") / DRAWS)
    standing, lying = draws[0], draws[-1]
    assert not any(draw.clip for draw in standing) and all(draw.clip for draw in lying)
    assert standing[-1].slot != "body" == lying[-1].slot


def test_a_regrade_is_local_and_declared(built):
    def body(path):
        return next(p for p in read_character(built.root / path).pieces if p.name == "body").image

    before, after = body("build/dog/f000/puppet.npz"), body("build/film/cast/dog/f000.npz")
    middle = before.shape[1] // 2
    assert np.abs(before.astype(int) - after)[:, :middle].max() <= 2
    assert (before[..., 0].astype(int) - after[..., 0]).max() > 100
    assets = read(built, "assets.json")
    assert [(r["handle"], r["what"]) for r in assets["regrades"]] == [("head", "gain 0.3 (a test)")]
    assert assets["subjects"][0]["credit"] == "a test's dog"
    assert all((built.root / path).exists() for path in assets["subjects"][0]["heat_maps"])


def test_spine_core_plays_the_performance_as_we_do(built, spine_packages):
    for segment in ("001", "003"):
        assert (
            largest_gap(actor_folder(built.root / f"build/film/{segment}/skeletons", "dog")) < 0.01
        )


def test_a_changed_beat_renders_only_its_segment_and_a_sound_none(project):
    write(project, SCORE.replace("neck: -30", "neck: -15"))
    assert renders(project.doit("film")) == {"render:002"}
    write(project, SCORE.replace("neck: -30", "neck: -15").replace("level: -14", "level: -20"))
    assert project.doit("film").built == {"sound", "film"}
    assert read(project, "trace.json")["sound"]["cues"][1]["measured"] == pytest.approx(-20, abs=1)


def test_a_still_is_the_films_frame(project, frames):
    assert project.doit("still:2.5").built == {"still:2.5"}
    still = np.asarray(Image.open(project.root / "build/stills/2.5.png"))
    errors = np.abs(frames - still).mean(axis=(1, 2, 3))
    assert errors.argmin() == 30 and errors.min() < 3


def test_a_draft_over_a_looping_video_plays_a_fit_and_a_clip(project):
    with VideoWriter(project.root / "archive/sky.mp4", 64, 48, 2) as video:
        for grey in (60, 200):
            video.write(np.full((48, 64, 3), grey, np.uint8))
    clips = {"bow": {"keys": [{"at": 0.5, "neck": -40}]}}
    settings = kennel_settings(
        credit="a test's dog", clips=clips, fit={"go": {"rig": 0, "frames": "0-2"}}
    )
    project.configure(settings | {"film": {"score": "archive/score.yaml", "draft": True}})
    write(
        project,
        "fps: 8\nbackdrop: archive/sky.mp4\ncast: {dog: {views: {side: 0}}}\nbeats:\n"
        "  - {name: own, actor: dog, at: 1, until: 1.5, clip: bow}\n"
        "  - {name: fitted, actor: dog, at: 2.25, until: 3, fit: go}\n",
    )
    project.doit("film")
    film = np.array(list(read_frames(project.root / "build/film.mp4")))
    assert film.shape == (24, 270, 480, 3)
    assert film[:, 5, 5, 0] == pytest.approx(np.tile(np.repeat([60, 200], 4), 3), abs=4)
    assert all(0 < row["error_frames"] <= 2 for row in read(project, "trace.json")["onsets"])


def test_an_actor_who_cannot_be_seen_is_reported(project):
    beat = "{name: away, actor: dog, at: 0.5, position: [40, 0]}"
    write(
        project,
        f"size: 160x90\nfps: 8\nduration: 1\ncast: {{dog: {{}}}}\nbeats: [{beat}]",
    )
    assert "dog is absent from 0.50 s to 0.88 s" in project.doit("film").output


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("handle: head", "handle: haed", 'line 10: dog has no handle "haed". Did you mean "head"'),
        ("pose: {neck: 0}", "clip: trto", 'line 15: dog has no clip "trto". Did you mean "trot"'),
        ("fps: 12", "fps: 12\nfont: archive/score.yaml", "archive/score.yaml: is not a font"),
    ],
)
def test_what_only_the_files_can_tell_is_named_before_any_render(project, old, new, words):
    write(project, SCORE.replace(old, new))
    result = project.doit("film", check=False)
    assert result.code and words in result.output and "Traceback" not in result.output
    assert not renders(result)


def test_a_score_that_needs_a_refused_frame_says_what_to_do(project):
    path = project.root / "archive/masks/1.png"
    Image.new("L", Image.open(path).size).save(path)
    result = project.doit("film", check=False)
    assert result.code and not renders(result)
    assert (
        'archive/score.yaml, line 13: beat "turn" uses dog f001, which could not be'
        in result.output
    )
    assert "nearest: f000, f002" in result.output

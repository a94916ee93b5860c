"""Shots as they are read, resolved and planned. Nothing is drawn."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from foundrig.film.camera import UP, Pinhole
from foundrig.film.score.route import ActorRoute
from foundrig.film.score.tracks import value_at
from foundrig.plumbing.errors import InputError
from foundrig.steps.film import steps
from foundrig.steps.score_checks import read_score

from tests.conftest import ROOT
from tests.stages.film.scores import planned

SCORE = """\
duration: 12
fps: 10
grade: black and white
camera: {position: [0, 1, -4], target: [0, 0.5, 0]}
cast:
  dog: {views: {side: 0, other: 5}, skin: grey, props: [hat]}
  pup: {subject: dog, position: [1, 0.3, 1]}
shots:
  - {name: tracking, at: 2, camera: {follow: dog}, cast: [dog]}
  - name: room
    at: 4
    dissolve: 1
    set: {door: {box: [[0, 0, 0], [1, 2, 0.1]], glow: lamp}}
    lights: {lamp: {kind: ambient, level: 2}}
    cast: {dog: {position: [-5, 0], view: other}, pup: }
  - {name: pan, at: 8, camera: {target: dog, fov: 20}}
  - {name: room again, at: 10, like: room}
beats:
  - {name: go, actor: dog, at: 1, until: 5, ease: linear, path: [4, 0], pose: {neck: 20}}
  - {name: on, actor: dog, at: 4.5, until: 10, path: [2, 0]}
  - {name: dim, light: lamp, at: 6, until: 7, level: 1}
  - {name: ghost, actor: pup, at: 6, until: 7, opacity: 0}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def timelines(score=SCORE):
    return {each.shot: each for each in read_score(Path("score.yaml"), planned(score)).timelines}


def plan(score):
    return {step.name: step for step in steps(planned(score))}


def pixel(timeline, time, actor="dog"):
    """Where the middle of an actor 0.7 m tall is, in shares of the picture."""
    camera = Pinhole.aimed(timeline.camera_at(time), (1, 1))
    return camera.affine(timeline.place_of(actor, time) + 0.35 * UP, UP, UP)[:, 2]


def test_a_shot_lasts_until_the_next_has_dissolved_in():
    assert {name: each.frames for name, each in timelines().items()} == {
        "opening": range(20),
        "tracking": range(20, 50),
        "room": range(40, 80),
        "pan": range(80, 100),
        "room again": range(100, 120),
    }


def test_a_shot_that_dissolves_away_plays_on_while_the_next_starts_afresh():
    found = timelines()
    assert found["tracking"].place_of("dog", 4.4) == pytest.approx((3.4, 0, 0))
    assert found["room"].place_of("dog", 4.4) == (-5, 0, 0)
    fresh = found["room"].parts["dog"]
    assert not fresh.pose and fresh.shows[0].view == "f005"
    assert [list(found[shot].parts) for shot in ("tracking", "pan")] == [["dog"], ["dog", "pup"]]


def test_a_shot_like_another_has_its_set_as_it_was_left():
    assert value_at(timelines()["room again"].lights["lamp"], 10) == (1,)
    assert timelines()["room again"].place_of("dog", 10) == (2, 0, 0)
    sceneries = [name for name in plan(SCORE) if name.endswith("scenery")]
    assert sceneries == ["scenery", "shot:room:scenery"]


def test_a_camera_travels_with_an_actor_or_turns_after_it():
    tracking, pan = timelines()["tracking"], timelines()["pan"]
    for timeline in (tracking, pan):
        assert all(pixel(timeline, t) == pytest.approx((0.5, 0.5)) for t in timeline.times)
    assert [tracking.camera_at(t)[0] for t in (2, 4)] == pytest.approx([1, 3])
    assert {pan.camera_at(t)[:3] for t in pan.times} == {(0, 1, -4)}


def test_a_camera_takes_up_following_and_leaves_off_without_a_jump_or_going_back():
    (timeline,) = timelines(
        "cast: {dog: {}}\nbeats:\n"
        "  - {name: go, actor: dog, at: 0, until: 8, path: [8, 0], ease: linear}\n"
        "  - {name: catch up, at: 1, until: 3, camera: {follow: dog}}\n"
        "  - {name: let go, at: 5, until: 6, camera: {follow: false}}\n"
    ).values()
    xs = [timeline.camera_at(time)[0] for time in timeline.times]
    assert (xs[24], xs[96], xs[-1]) == pytest.approx((0, 4, 6))
    assert all(0 <= b - a < 0.1 for a, b in pairwise(xs))


def test_the_default_field_grows_only_for_the_shot_whose_camera_follows():
    score = "cast: {dog: {}}\nbeats: [{name: far, actor: dog, at: 0, until: 9, path: [40, 0]}]\n"
    before, after = plan(score), plan(score + "shots: [{name: b, at: 2, camera: {follow: dog}}]")
    assert after["shot:b:field"].settings.pieces["ground"].plane[1][0] > 45
    assert all(after[name] == before[name] for name in ("scenery", "cue:000", "render:000"))


def test_the_manuals_example_keeps_its_actor_in_every_picture():
    manual = (ROOT / "docs/shots.md").read_text(encoding="utf-8")
    found = timelines(manual.split("```")[1].removeprefix("yaml"))
    assert list(found) == ["wide", "tracking", "night", "close"]
    across = [pixel(timeline, time)[0] for timeline in found.values() for time in timeline.times]
    assert 0.1 < min(across) < max(across) < 0.9


def test_a_flight_never_dips_under_its_lowest_place_and_a_spot_keeps_the_height():
    route = ActorRoute([(0, 0, 0), (1, 0, 0), (1.2, 3, 0), (2, 0.1, 0), (6, 0, 0)])
    heights = [route.spot(distance)[1] for distance in np.linspace(0, route.length, 400)]
    assert min(heights) == 0 and 2.99 < max(heights) <= 3
    beat = "  - {name: drift, actor: pup, at: 0, until: 1, path: [[2, 0], [3, 2, 0], [4, 0]]}\n"
    spots = timelines(SCORE + beat)["opening"].parts["pup"].walks[-1].spots
    assert [spot[1] for spot in spots] == [0.3, 0.3, 2, 2]


@pytest.mark.parametrize(
    ("old", "new", "segments"),
    [
        ("fov: 20", "fov: 25", {4}),
        ("dissolve: 1", "dissolve: 0.5", {2}),
        ("name: pan, at: 8", "name: pan, at: 8.5", {4}),
        ("glow: lamp", "glow: 1", {2, 3, 5}),
        (
            "  - {name: tracking",
            "  - {name: insert, at: 1, camera: {fov: 9}}\n  - {name: tracking",
            {0},
        ),
    ],
)
def test_a_changed_shot_changes_only_its_own_segments(old, new, segments):
    before, after = plan(SCORE), plan(SCORE.replace(old, new))
    changed = [name.split(":") for name in after if before.get(name) != after[name]]
    assert {int(n[1]) for n in changed if n[0] in ("perform", "cue", "render")} == segments
    assert ["scenery"] not in changed


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("black and white", "black and wite", 3, 'Did you mean "black and white"'),
        ("black and white", '{tint: "#000"}', 3, "lower `exposure`"),
        ("skin: grey", "skin: gray", 6, 'no skin "gray". Did you mean "grey"'),
        ("props: [hat]", "props: [cap]", 6, 'no prop "cap"'),
        ("[1, 0.3, 1]", "[1]", 7, "[x, y, z]"),
        ("follow: dog", "follow: dgo", 9, 'no actor "dgo". Did you mean "dog"'),
        ("follow: dog", "follow: true", 9, "name the actor"),
        ("follow: dog", "follow: pup", 9, 'who is not in the shot "tracking"'),
        ("cast: [dog]", "cast: [dog, cat]", 9, 'no actor "cat"'),
        ("tracking, at: 2", "tracking, at: 0, dissolve: 1", 9, "fade_in"),
        ("    at: 4", "    at: 1", 11, "order of time"),
        ("dissolve: 1", "dissolve: 5", 12, 'past the start of "pan"'),
        ("glow: lamp", "glow: sun", 13, 'no light, in the shot "room", called "sun"'),
        ("glow: lamp", "surface: {image: no.png}", 13, "there is no no.png"),
        ("glow: lamp", "surface: {video: score.yaml}", 13, "only a plane can show a video"),
        ("glow: lamp", "surface: {start: 2}", 13, "Remove it"),
        ("view: other", "view: back", 15, 'no view "back"'),
        ("position: [-5, 0], ", "", 15, '"position" is missing'),
        ("name: pan", "name: Room", 16, "an earlier shot is called"),
        ("target: dog", "target: [0, 1, -4]", 16, "own target"),
        ("target: dog", "target: cat", 16, "Or write a place"),
        ("like: room", "like: rom", 17, 'no earlier shot "rom". Did you mean "room"'),
        ("at: 10, like", "at: 12, like", 17, "longer `duration`"),
        ("{position: [-5, 0], view: other}", "", 20, '"go" sets the position'),
        ("light: lamp", "light: lump", 21, 'Did you mean "lamp"'),
        ("opacity: 0", "opacity: 50", 22, "1"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, line, words):
    assert SCORE.count(old) == 1
    with pytest.raises(InputError) as caught:
        plan(SCORE.replace(old, new))
    assert str(caught.value).startswith(f"score.yaml, line {line}: ")
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("black and white", "Black & White"),
        ("black and white", "black-and-white"),
        ("black and white", "{saturation: 0}"),
        ("cast: [dog]", "cast: dog"),
        ("cast: [dog]", "cast: {dog: {}}"),
        ("props: [hat]", "props: hat"),
        (
            "{dog: {position: [-5, 0], view: other}, pup: }",
            "[dog: {position: [-5, 0], view: other}, pup]",
        ),
    ],
)
def test_shots_as_people_type_them_mean_the_same(old, new):
    assert plan(SCORE.replace(old, new)) == plan(SCORE)

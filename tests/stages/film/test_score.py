from itertools import pairwise
from pathlib import Path

import pytest
from foundrig.film.score.route import ActorRoute
from foundrig.film.score.tracks import Walk, active, value_at
from foundrig.plumbing.errors import InputError
from foundrig.steps.film import steps
from foundrig.steps.score_checks import read_score

from tests.stages.film.scores import planned

SCORE = """\
duration: 8
set:
  door: {box: [[0, 0, 0], [1, 2, 0.1]], hinge: {point: [0, 0, 0]}}
  wall: {plane: [[1, 0, 0], [3, 2, 0]], surface: {colour: "#c8b090"}}
lights:
  sun: {kind: ambient}
cast:
  dog:
    views: {side: 0}
    turns: {about: [0, f005, 5 mirrored, 0 Mirrored]}
beats:
  - {name: go, actor: dog, at: 1, until: 3, path: [2, 0]}
  - {name: turn, actor: dog, at: 4, until: 4.6, turn: about}
  - {name: nod, actor: dog, at: 5, until: 6, pose: {neck: -20}}
  - {name: open, piece: door, at: 6, until: 7, swing: 90}
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return planned


def timeline_of(project):
    return read_score(Path("score.yaml"), project).timelines[0]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("actor: dog, at: 1", "actor: dgo, at: 1", 12, 'no actor "dgo". Did you mean "dog"'),
        ("turn: about", "turn: abuot", 13, 'Did you mean "about"'),
        ("turn: about", "view: front", 13, 'no view "front"'),
        ("turn: about", "fit: trot", 13, 'no fit "trot"'),
        ("neck: -20", "nekc: -20", 14, 'Did you mean "neck"'),
        ("neck: -20", "neck: -200", 14, "-60"),
        ("name: nod", "name: go", 14, "another beat"),
        ("at: 5, until: 6", "at: 5, until: 4", 14, "before it starts"),
        ("at: 5, until: 6", "at: 9, until: 10", 14, "Raise `duration`"),
        ("at: 1, until: 3,", "at: 1,", 12, "takes time"),
        ("at: 4, until: 4.6, turn: about", "at: 2, until: 4, path: [0, 0]", 13, '"go" sets the'),
        (", pose: {neck: -20}", "", 14, "does nothing"),
        ("swing: 90", "swing: 90, clip: walk", 15, "`clip` belongs in a beat with `actor`"),
        ("piece: door", "piece: wall", 15, "`hinge`"),
        ("piece: door", "piece: door, light: sun", 15, "exactly one"),
        ("side: 0", "side: 4", 9, "frame 4 is not rigged"),
        ("5 mirrored", "5 flipped", 10, "40 mirrored"),
        ("  dog:\n", "  dog:\n    subject: cat\n", 9, 'no subject "cat"'),
        ("[3, 2, 0]]", "[1, 2, 0]]", 4, "on one line"),
        ('"#c8b090"', "beige", 4, "not a colour"),
        ('colour: "#c8b090"', "image: wall.png", 4, "there is no wall.png"),
        ("sun: {kind: ambient}", "sun:\n    kind: ambient\n    colour: #ffeecc", 8, "comment"),
        ("kind: ambient", "kind: lamp", 6, "needs `position`"),
        ("duration: 8", "duration: 80000", 1, "1800"),
        ("duration: 8", "duration: 8\nsize: 100000x720", 2, "4096"),
        ("duration: 8", "camera: {position: [0, 1, 0], target: [0, 1, 0]}", 1, "own target"),
        ("duration: 8", "sound: [{kind: paws, actor: cat}]", 1, 'no actor "cat"'),
        ("duration: 8", "titles: [{text: Hi, you, at: 1, until: 2}]", 1, "has one in quotes"),
        ("pose: {neck: -20}", "opacity: 50%", 14, "Write 0.5"),
        ("pose: {neck: -20}", "fade: out", 14, "give it `opacity`"),
        ("duration: 8", "card: {at: 1, show: [maps]}", 1, "bones"),
        ("duration: 8", "titles: [{text: Hi, at: 2, until: 1}]", 1, "later than"),
    ],
)
def test_a_mistake_is_named_with_its_line(project, old, new, line, words):
    assert old in SCORE
    with pytest.raises(InputError) as caught:
        list(steps(project(SCORE.replace(old, new))))
    assert str(caught.value).startswith(f"score.yaml, line {line}: ")
    assert words in str(caught.value)


def test_a_score_as_people_type_it_means_the_same(project):
    clean = list(steps(project(SCORE)))
    typed = SCORE.replace("ambient", "Ambient").replace('"#c8b090"', "[200, 176, 144]")
    typed = typed.replace("path: [2, 0]", "path: [[2.0, 0]]") + "size: 1280 X 720\ntitles:\n"
    assert list(steps(project("\ufeff" + typed.replace("\n", "\r\n")))) == clean


@pytest.mark.parametrize("name", ["still:soon", "still:-1", "still:8.5", "still:nan"])
def test_a_still_needs_a_time_in_the_film(project, name):
    with pytest.raises(InputError, match="from 0 to 8 seconds"):
        list(steps(project(SCORE, name)))


def test_the_smallest_score_walks_across_for_as_long_as_its_beat(project):
    text = "cast:\n  dog:\nbeats: [{name: walk, actor: dog, at: 0, until: 4, path: across}]"
    timeline = timeline_of(project(text))
    (left, *_), (right, *_) = timeline.parts["dog"].walks[-1].spots
    assert timeline.count == 96
    assert left == pytest.approx(-right) and right > 0.5


def test_a_turn_plays_its_frames_and_ends_facing_the_other_way(project):
    shows = timeline_of(project(SCORE)).parts["dog"].shows
    seen = [active(shows, time) for time in (3.9, 4, 4.2, 4.4, 7)]
    assert [(show.view, show.side) for show in seen] == [
        ("main", 1),
        ("f005", 1),
        ("f005", -1),
        ("f000", -1),
        ("f000", -1),
    ]


def test_an_actor_faces_its_way_unless_told_to_back_off(project):
    def part(extra):
        return timeline_of(project(SCORE.replace("path: [2, 0]", f"path: [-2, 0]{extra}"))).parts

    ahead, back = part("")["dog"], part(", facing: right")["dog"]
    assert (active(ahead.shows, 2).side, ahead.walks[-1].backwards) == (-1, False)
    assert (active(back.shows, 2).side, back.walks[-1].backwards) == (1, True)


def test_a_slice_has_the_values_of_the_whole(project):
    whole = timeline_of(project(SCORE))
    for first in range(0, whole.count, 16):
        piece = whole.slice(range(first, first + 16))
        for time in piece.times:
            for track in (lambda t: t.pieces["door"], lambda t: t.parts["dog"].pose["neck"]):
                assert value_at(track(piece), time) == value_at(track(whole), time)
            walks = [active(t.parts["dog"].walks, time) for t in (piece, whole)]
            assert walks[0].spot(time) == walks[1].spot(time)


def test_a_route_is_measured_by_distance_through_its_spots():
    route = ActorRoute([(0, 0, 0), (3, 0, 4), (3, 0, 4), (6, 0, 8)])
    assert route.length == pytest.approx(10)
    assert route.spot(2.5) == pytest.approx((1.5, 0, 2))


@pytest.mark.parametrize("ease", ["smooth", "linear", "sudden"])
def test_a_walk_never_jumps_or_goes_back(ease):
    walk = Walk(at=1, until=3, spots=((0, 0, 0), (2, 0, 0)), ease=ease)
    distances = [walk.distance(step / 100) for step in range(400)]
    assert (distances[0], distances[-1]) == pytest.approx((0, 2))
    assert all(0 <= b - a < 0.013 for a, b in pairwise(distances))

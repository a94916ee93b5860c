import numpy as np
import pytest
from foundrig.film.cue import Mark, Moment
from foundrig.film.score.tracks import progress
from foundrig.film.trace.onsets import Changes, Jolts, onsets
from foundrig.film.trace.presence import Presence
from foundrig.film.trace.settings import Scored
from foundrig.geometry.easing import smoothstep


def moment(frame, view="f000", level=1.0):
    mark = Mark(view, [0, 0, 0], [1, 0, 0], [[1, 0, 0], [0, 1, 0]], {}, 1, 0, 0)
    return Moment(frame, [0, 1, -4, 0, 1, 0, 40], {}, {"lamp": level}, ["dog"], {"dog": mark})


@pytest.mark.parametrize("start", [30, 30.4, 30.9])
def test_a_slow_move_is_found_under_breathing(start):
    def points(frame):
        breathing = 0.01 * np.sin(frame / 11 + np.arange(40))[:, None]
        move = 0.1 * smoothstep(progress(frame, start, start + 36)) * (np.arange(40) < 8)[:, None]
        return breathing + move

    jolts = Jolts(points(0), 2.5e-5, 24, from_rest=False)
    (found,) = (frame for frame in range(60) if jolts.begins(points(frame)))
    assert 0 < found - start <= 2


@pytest.mark.parametrize(("drawn_at", "error"), [(24, 1), (30, 7), (60, None)])
def test_an_onset_is_when_it_was_drawn_and_not_when_it_was_scored(drawn_at, error):
    changes = Changes((100, 100), 24)
    for frame in range(90):
        changes.add(moment(frame, level=progress(frame, drawn_at, drawn_at + 20)))
    beat = Scored(beat="on", of="lamp", at=1, changes=("light",))
    (row,) = onsets([beat], changes, np.arange(90) / 24, 24)
    assert row["error_frames"] == error


def test_jumps_and_absences_are_reported():
    def seen(area=100, in_sight=100):
        return {"dog": {"area": area, "in_sight": in_sight, "probes": [[0], [0], [200], [50]]}}

    frames = [
        ("f000", seen(), 200),
        ("f001", seen(area=130), 195),
        ("f001", seen(), 52),
        ("f001", seen(), 52),
        ("f001", seen(in_sight=0), 50),
        ("f001", {}, 50),
        ("f001", None, 50),
    ]
    presence = Presence()
    for number, (view, sightings, luma) in enumerate(frames):
        presence.add(moment(number, view), sightings, np.array([[luma]], np.uint8), number)
    assert [(swap["time"], swap["jump"]) for swap in presence.swaps] == [(1, 0.3)]
    assert [(gap["first"], gap["last"], gap["reason"]) for gap in presence.absent] == [
        (2, 3, "it was drawn, but is not in the decoded film"),
        (4, 4, "the set hides it"),
        (5, 5, "it is behind the camera"),
    ]

import pytest
from foundrig.fit.choose_action import write_choice
from foundrig.fit.settings import ViewJob
from foundrig.fit.stored import read_view
from foundrig.plumbing.errors import InputError, Refusal
from foundrig.plumbing.files import write_refusal
from foundrig.plumbing.step import Job
from foundrig.puppet.stored import write_character


def choose(folder, frames, fitted=()):
    write_refusal(folder / "3.npz", Refusal("handles", "Found 0 legs."))
    inputs = {"puppets": [folder / f"{frame}.npz" for frame in frames]}
    settings = ViewJob(place="subjects.dog.fit.trot", candidates=frames, frames=fitted)
    write_choice(Job(settings, inputs, {"view": folder / "view"}, folder))
    return read_view(folder / "view")[0]


def test_a_refused_frame_is_passed_over(tmp_path, body):
    write_character(tmp_path / "5.npz", body.character)
    assert choose(tmp_path, (3, 5)) == 5


def test_of_equal_views_the_middle_one_is_taken(tmp_path, body):
    for frame in (5, 20, 30):
        write_character(tmp_path / f"{frame}.npz", body.character)
    assert choose(tmp_path, (5, 20, 30), tuple(range(5, 31))) == 20


def test_a_fit_that_needs_a_refused_frame_fails_with_the_reason(tmp_path):
    with pytest.raises(InputError, match=r"(?s)subjects.dog.fit.trot needs f003.*Found 0 legs"):
        choose(tmp_path, (3,))


def test_legs_apart_beat_crossed_legs_and_those_a_head_on_view(tmp_path, character_at):
    for frame in (25, 33, 78):
        write_character(tmp_path / f"{frame}.npz", character_at(frame))
    assert (choose(tmp_path, (25, 33, 78)), choose(tmp_path, (25, 78))) == (33, 25)

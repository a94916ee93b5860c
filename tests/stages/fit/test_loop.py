import numpy as np
import pytest
from foundrig.fit.loop import Cycle, close_cycle, find_cycle


def cycle_of(body, phases, explained=None):
    poses = np.zeros((len(phases), body.size))
    for index, leg in enumerate(body.skeleton.legs):
        poses[:, body.turns[leg.bones[0]]] = 0.4 * np.sin(2 * np.pi * (phases + index / 4))
    everything = np.ones(len(phases))
    explained = everything > 0 if explained is None else explained
    return find_cycle(body, np.arange(len(phases)), poses, everything, explained)


@pytest.mark.parametrize(("period", "count"), [(20.5, 70), (9.25, 60), (31, 36), (15, 15)])
def test_finds_one_stride(body, period, count):
    cycle = cycle_of(body, np.arange(count) / period)
    assert cycle.repeats
    assert cycle.period == pytest.approx(period, abs=0.25)


def test_standing_still_is_not_a_cycle(body):
    cycle = cycle_of(body, np.maximum(np.arange(100) - 50, 0) / 20)
    assert cycle.period == pytest.approx(20, abs=0.25)
    assert cycle.start >= 49


def test_avoids_frames_that_are_not_explained(body):
    assert cycle_of(body, np.arange(70) / 20, np.arange(70) != 25).start > 25


def test_half_a_stride_does_not_repeat(body):
    assert not cycle_of(body, np.arange(12) / 24).repeats


def test_closing_takes_out_the_drift_and_keeps_the_swing():
    times = np.arange(40.0)
    swing = np.sin(2 * np.pi * times / 20)
    _, closed, drift = close_cycle(Cycle(0, 20, True), times, (swing + 0.1 * times)[:, None])
    assert drift == pytest.approx(2)
    assert closed[:, 0] - closed.mean() == pytest.approx(swing[:21], abs=0.03)

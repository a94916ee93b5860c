from itertools import pairwise

import numpy as np
from foundrig.spine.curves import fit_keys
from hypothesis import given
from hypothesis import strategies as st


def play(keys, times, channel):
    """Ten chords of each cubic, at equal steps of its parameter."""
    s = np.linspace(0, 1, 11)[:, None]
    points = []
    for key, following in pairwise(keys):
        a, d = (np.array([k["t"], k["v"][channel]]) for k in (key, following))
        if "curve" not in key:
            points += [a, d]
            continue
        b, c = np.reshape(key["curve"], (-1, 2, 2))[channel]
        points += list((1 - s) ** 3 * a + 3 * s * (1 - s) * ((1 - s) * b + s * c) + s**3 * d)
    return np.interp(times, *np.transpose(points))


@given(st.integers(0, 999), st.integers(2, 80))
def test_played_keys_are_within_tolerance(seed, count):
    rng = np.random.default_rng(seed)
    times = np.cumsum(rng.uniform(0.02, 0.06, count))
    values = rng.normal(size=(count, 2)).cumsum(0).cumsum(0)
    keys = fit_keys(times, values, 0.5)
    for channel in range(2):
        assert np.abs(play(keys, times, channel) - values[:, channel]).max() < 0.505


def test_a_smooth_swing_needs_few_keys_and_a_hold_two():
    times = np.linspace(0, 1, 61)
    assert len(fit_keys(times, 30 * np.sin(2 * np.pi * times), 0.5)) <= 6
    assert fit_keys(times, np.full(61, 3.0), 0.1) == [{"t": 0, "v": [3]}, {"t": 1, "v": [3]}]


def test_a_jump_does_not_swing_wide_between_samples():
    keys = fit_keys(np.arange(8.0), [0, 0, 0, 0, 50, 50, 50, 50], 0.5)
    played = play(keys, np.linspace(0, 7, 200), 0)
    assert played.min() > -1 and played.max() < 51

"""When each foot is on the ground, and how fast the ground passes, from the feet alone.

No camera move can disturb this. Feet are (k, legs) paths, x + iy, in body heights and in place.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d, grey_opening

from ..geometry.arrays import Floats, Mask
from ..geometry.complex_points import Complex
from ..geometry.viterbi import cheapest_readings

LONGEST_SWING = 2.0  # seconds, within which a foot comes down to its floor
VOTING = 0.4  # seconds: the spread of the window in which low feet vote on the ground's speed
PERSPECTIVE = 0.1  # body heights by which one foot's floor may lie above another's
LOW = 0.05  # body heights above its floor, at which a foot is as likely to be lifted as planted
# The same for its speed over the ground: a share of the body's, and body heights a second.
CREEP, JITTER = 0.7, 0.15
SHORTEST = 0.05  # seconds of evidence that it takes for a foot to land or leave
TOE_UP = 0.005  # body heights
SPEED_SMOOTHING, DRIFT_SMOOTHING = 0.02, 0.5  # seconds


def find_contacts(feet: Complex, times: Floats) -> Mask:
    """Return whether each foot is planted through each interval: (k - 1, legs).

    A planted foot is low and moves as the ground does. Viterbi's algorithm keeps it from
    flickering.
    """
    gaps = np.diff(times)
    floors = grey_opening(feet.imag, (int(LONGEST_SWING / gaps.mean()) | 1, 1))
    floors = np.minimum(floors, floors.min(axis=1, keepdims=True) + PERSPECTIVE)
    heights = (feet.imag - floors) / LOW
    heights = (heights[1:] + heights[:-1]) / 2
    speeds, votes = np.diff(feet, axis=0) / gaps[:, None], 1 / (1 + (2 * heights) ** 4)
    ground = np.zeros((len(gaps), 1))
    for index, time in enumerate(times[:-1]):
        near = np.abs(times[:-1] - time) < 3 * VOTING
        window = np.exp(-np.square((times[:-1][near, None] - time) / VOTING) / 2)
        ground[index] = _ground_speed(speeds.real[near], window * votes[near])
    creep = np.abs(speeds - ground) / (CREEP * np.abs(ground) + JITTER)
    costs = (np.minimum(heights**4 + creep**2, 4) - 1) * gaps[:, None] / SHORTEST
    readings = [
        cheapest_readings(
            np.outer(own, (0, 1)), 2, lambda i, runs: (i > 0) * np.ptp(runs, axis=1) / 4
        )
        for own in costs.T
    ]
    return np.transpose(readings) > 0


def body_path(feet: Complex, times: Floats, planted: Mask) -> Complex:
    """Return the way (k,) of the body that holds planted feet stillest, and on their floors.

    In flight it keeps its pace.
    """
    gaps, moves = np.diff(times), -np.diff(feet, axis=0)
    speeds = _mean_of_planted(moves.real / gaps[:, None], planted)
    steps = gaussian_filter1d(
        speeds
        + 1j * (moves.imag * planted).sum(axis=1) / np.maximum(planted.sum(axis=1), 1) / gaps,
        SPEED_SMOOTHING / gaps.mean(),
    )
    path = np.append(0, np.cumsum(steps * gaps))
    down = at_samples(planted)
    usual = np.ma.median(np.ma.masked_array(feet.imag, ~down), axis=0).filled(0)
    drift = _mean_of_planted(feet.imag - usual, down) + path.imag
    return path - 1j * gaussian_filter1d(drift, DRIFT_SMOOTHING / gaps.mean())


def without_toe_ups(heights: Floats, planted: Mask) -> Mask:
    """Return contacts (k - 1, legs) less those ends of each in which the toe is off the ground."""
    kept = np.zeros_like(planted)
    for own, runs, column in zip(heights.T, map(stances, planted.T), kept.T, strict=True):
        for run in runs:
            height = own[run.start : run.stop + 1]
            down = run.start + np.flatnonzero(height <= np.median(height) + TOE_UP)
            column[down[0] : down[-1]] = True
    return kept


def at_samples(planted: Mask) -> Mask:
    """Return contacts (k, legs) at both ends of those through intervals (k - 1, legs)."""
    return np.pad(planted, [(1, 0), (0, 0)]) | np.pad(planted, [(0, 1), (0, 0)])


def _mean_of_planted(values: Floats, planted: Mask) -> Floats:
    """Return each row's mean over its planted feet, interpolated through rows that have none."""
    down = np.flatnonzero(planted.any(axis=1))
    return np.interp(np.arange(len(values)), down, values[down].mean(axis=1, where=planted[down]))


def stances(planted: Mask) -> list[slice]:
    """Return each run of one foot's (k,) contacts."""
    edges = np.flatnonzero(np.diff(planted, prepend=False, append=False)).reshape(-1, 2)
    return [slice(*edge) for edge in edges.tolist()]


def _ground_speed(speeds: Floats, weights: Floats) -> float:
    """A reweighted median: a swinging foot can skim the ground, so outliers are dropped."""
    speed = np.quantile(speeds, 0.5, weights=weights, method="inverted_cdf")
    weights = weights / (1 + ((speeds - speed) / (0.3 * abs(speed) + 1e-6)) ** 4)
    return float(np.quantile(speeds, 0.5, weights=weights, method="inverted_cdf"))

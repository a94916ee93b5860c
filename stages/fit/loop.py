"""Find a gait's period, and close its best cycle."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d, uniform_filter1d
from scipy.signal import find_peaks

from ..geometry.arrays import Floats, Mask
from ..geometry.complex_points import as_points
from ..geometry.easing import lerp, smoothstep
from .body import Body

STEPS_A_FRAME = 4  # a period is seldom a whole number of frames
MIN_PERIOD, MAX_PERIOD = 4, 200  # frames
# Squared distances between poses.
LEAVES = 0.7  # the least at half a period, as a share of that between two poses taken at random
REPEATS = 0.15  # the most at a whole period, as a share of that at half
PERIOD_SLACK = 0.08  # one stride may be this much shorter or longer than the average
FIT_WEIGHT = 2.5  # of a cycle's mean IoU, against the mismatch at its seam
SEAM_SMOOTHING, SEAM_REACH = 0.6, 3  # frames


@dataclass(frozen=True)
class Cycle:
    start: float
    period: float
    repeats: bool  # the footage comes back to the pose it starts with


def find_cycle(body: Body, times: Floats, poses: Floats, ious: Floats, explained: Mask) -> Cycle:
    """Without a repeat in the footage, the longest explained stretch is taken as one cycle."""
    run = _longest_run(explained)
    spacing = float(np.diff(times).mean())
    times, poses, ious = times[run], poses[run], ious[run]
    whole = Cycle(float(times[0]), float(np.ptp(times)) + spacing, repeats=False)
    if len(times) < 4:
        return whole
    step = spacing / STEPS_A_FRAME
    fine = np.arange(times[0], times[-1] + step / 2, step)
    joints = as_points(body.ends(poses))
    # A tail or a head keeps its own time, so the legs set the period.
    legs = [bone for leg in body.skeleton.legs for bone in leg.bones[:-1]]
    gait = _normalised(CubicSpline(times, joints[:, legs] if legs else joints)(fine))
    lag = _period(gait)
    if lag is None:
        seam, usual = _distances(gait, len(gait) - 1)[0], _distances(gait, STEPS_A_FRAME).max()
        return Cycle(whole.start, whole.period, repeats=bool(seam <= 2 * usual))
    everything = _normalised(CubicSpline(times, joints)(fine))
    start, lag = _best_seam(gait, everything, np.interp(fine, times, ious), lag)
    return Cycle(float(fine[start]), lag * step, repeats=True)


def close_cycle(cycle: Cycle, times: Floats, values: Floats) -> tuple[Floats, Floats, Floats]:
    """Return times from 0 to the period, values (n, d) that end as they begin, and their drift.

    The drift (d,) is what the values gained over the cycle. It is taken out evenly.
    """
    count = max(round(cycle.period / np.diff(times).mean()), 2)
    phases = np.linspace(0, 1, count + 1)
    wanted = cycle.start + phases * cycle.period
    spline, filmed = CubicSpline(times, values), np.minimum(wanted, times[-1])
    # A range of exactly one cycle ends a frame before its first pose comes round again.
    slope = (values[-1] - values[-2] + values[1] - values[0]) / np.diff(times)[[0, -1]].sum()
    samples = spline(filmed) + np.outer(wanted - filmed, slope)
    drift = samples[-1] - samples[0]
    samples -= np.outer(phases - 0.5, drift)
    blurred = gaussian_filter1d(samples[:-1], SEAM_SMOOTHING, axis=0, mode="wrap")
    away = smoothstep(np.minimum(phases, 1 - phases)[:-1, None] * count, 0, SEAM_REACH)
    samples = lerp(blurred, samples[:-1], away)
    return phases * cycle.period, np.vstack([samples, samples[0]]), drift


def _longest_run(explained: Mask) -> slice:
    edges = np.flatnonzero(np.diff(explained, prepend=False, append=False)).reshape(-1, 2)
    return slice(*edges[np.ptp(edges, axis=1).argmax()])


def _normalised(joints: Floats) -> Floats:
    features = joints.reshape(len(joints), -1)
    return features / np.sqrt(2 * features.var(axis=0).sum() + 1e-9)


def _distances(features: Floats, lag: int) -> Floats:
    return np.square(features[lag:] - features[: len(features) - lag]).sum(axis=1)


def _recurrence(gait: Floats, lag: int) -> Floats:
    """From each start: how far the next `lag` poses are from those a lag later.

    This is a share of how far they are from those half a lag later, so that standing still does
    not pass for repeating.
    """
    later = _distances(gait, lag)
    halfway = _distances(gait, lag // 2)[: len(later)]
    later, halfway = (uniform_filter1d(d, lag, origin=-(lag // 2)) for d in (later, halfway))
    return np.where(halfway > LEAVES, later / np.maximum(halfway, LEAVES), 1)


def _period(gait: Floats) -> int | None:
    """The first lag at which a stride somewhere in the range, having left, comes back."""
    lags = range(MIN_PERIOD * STEPS_A_FRAME, min(len(gait), MAX_PERIOD * STEPS_A_FRAME))
    misses = np.array([_recurrence(gait, lag).min() for lag in lags])
    # A miss that is still falling at the end of the range has not come back yet.
    dips = find_peaks(-misses, height=-REPEATS, distance=MIN_PERIOD * STEPS_A_FRAME)[0]
    return lags[dips[0]] if len(dips) else None


def _best_seam(gait: Floats, joints: Floats, ious: Floats, lag: int) -> tuple[int, int]:
    """The start and length of the cycle that closes best and was fitted best."""
    total, options = np.cumsum(ious), []
    slack = round(PERIOD_SLACK * lag)
    for length in range(lag - slack, min(lag + slack + 1, len(gait))):
        seams = gaussian_filter1d(_distances(joints, length), STEPS_A_FRAME, mode="nearest")
        fits = (total[length:] - total[:-length]) / length
        costs = seams + _recurrence(gait, length) - FIT_WEIGHT * fits
        options.append((costs.min(), int(costs.argmin()), length))
    return min(options)[1:]

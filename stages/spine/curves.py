"""Sparse Bezier keys through densely sampled values, as Spine will play them."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..geometry.arrays import Floats

CHORDS = 10  # Spine follows ten straight chords of each curve, not the curve itself
TIME_DECIMALS = 6
_HANDLE_TIME_DECIMALS = 5
_GRAIN = 0.1  # of the tolerance: the most that a value's last digit is worth

_THIRDS = np.array([[2, 1], [1, 2]]) / 3
_NODES = np.linspace(0, 1, CHORDS + 1)
_HANDLE_BASIS = (3 * _NODES * (1 - _NODES) ** 2, 3 * _NODES**2 * (1 - _NODES))


def fit_keys(times: ArrayLike, values: ArrayLike, tolerance: float) -> list[dict[str, Any]]:
    """Return a motion spec's track keys for values (k,) or (k, channels) at rising times (k,).

    Played, each channel is within `tolerance` at every sample. Values have only the digits
    that the tolerance calls for.
    """
    seconds = np.round(np.asarray(times, dtype=float), TIME_DECIMALS)
    samples = np.asarray(values, dtype=float).reshape(len(seconds), -1)
    decimals = min(math.ceil(-math.log10(_GRAIN * tolerance)), TIME_DECIMALS)
    tolerance *= 1 - _GRAIN / 2
    keys = []
    start = 0
    while start < len(seconds) - 1:
        end, bends = _longest_segment(seconds, samples, start, tolerance)
        key = _key(seconds[start], samples[start], decimals)
        if bends.any():
            key["curve"] = _curve(seconds[[start, end]], samples[[start, end]], bends, decimals)
        keys.append(key)
        start = end
    return [*keys, _key(seconds[-1], samples[-1], decimals)]


def _longest_segment(
    times: Floats, values: Floats, start: int, tolerance: float
) -> tuple[int, Floats]:
    """Gallop, then bisect, to a far sample that one curve reaches."""
    good, bends = start + 1, np.zeros((2, values.shape[1]))
    bad = len(times)
    while good + 1 < bad:
        end = min(2 * good - start + 2, bad - 1) if bad == len(times) else (good + bad) // 2
        found = _bends(times[start : end + 1], values[start : end + 1], tolerance)
        if found is None:
            bad = end
        else:
            good, bends = end, found
    return good, bends


def _bends(times: Floats, values: Floats, tolerance: float) -> Floats | None:
    """How far the two handles lie off the straight line: (2, channels), or None if none fit.

    Handles at thirds of the duration make time linear in the parameter, and so the fit linear.
    """
    progress, basis, halfway, halfway_basis = _spacing(times.tobytes())
    rise = values[-1] - values[0]
    offsets = values - values[0] - progress * rise
    if np.abs(offsets).max() <= tolerance / 2:
        return np.zeros((2, values.shape[1]))
    bends = np.linalg.lstsq(basis, offsets, rcond=1e-6)[0]
    if np.abs(basis @ bends - offsets).max() > tolerance:
        return None
    # A curve through a few samples can swing wide between them.
    between = values[0] + halfway * rise + halfway_basis @ bends
    earlier, later = values[:-1], values[1:]
    swing = np.abs(between - (later + earlier) / 2) - np.abs(later - earlier) / 2
    return bends if swing.max() <= tolerance else None


@lru_cache(maxsize=1024)  # an animation's tracks share their times
def _spacing(packed_times: bytes) -> tuple[Floats, Floats, Floats, Floats]:
    """Return the progress (k, 1) and the basis (k, 2) at samples, then halfway between them."""
    times = np.frombuffer(packed_times)
    progress = (times - times[0]) / (times[-1] - times[0])
    halfway = (progress[1:] + progress[:-1]) / 2
    return progress[:, None], _basis(progress), halfway[:, None], _basis(halfway)


def _basis(progress: Floats) -> Floats:
    return np.column_stack([np.interp(progress, _NODES, column) for column in _HANDLE_BASIS])


def _curve(times: Floats, values: Floats, bends: Floats, decimals: int) -> list[float]:
    early, late = _short(_THIRDS @ times, _HANDLE_TIME_DECIMALS)
    handles = (_short(channel, decimals) for channel in (_THIRDS @ values + bends).T)
    return [x for first, second in handles for x in (early, first, late, second)]


def _key(time: float, value: Floats, decimals: int) -> dict[str, Any]:
    return {"t": float(time), "v": _short(value, decimals)}


def _short(numbers: Floats, decimals: int) -> list[float]:
    return [round(number, decimals) + 0.0 for number in numbers.tolist()]

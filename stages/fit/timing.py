"""When each picture was really taken, in footage whose frame rate was changed by repeating."""

from itertools import pairwise

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from ..geometry.arrays import Floats, Mask
from .evidence import FrameWindow

REPEAT = 0.2  # a frame that changes by less than this share of the usual change repeats
MAX_REPEAT = 0.2  # seconds; a picture held for longer is a real pause
SKIP = 1.35  # a move this many times the usual one spans a dropped frame
DRIFT = 8  # frames over which the new times are drawn back to the source's


def changes(windows: list[FrameWindow]) -> Floats:
    """The mean change in grey levels on the subject, from each window to the next."""
    return np.array([_change(*pair) for pair in pairwise(windows)])


def distinct_frames(change: Floats, times: Floats) -> Mask:
    """Which frames show a new picture."""
    near = np.lib.stride_tricks.sliding_window_view(np.pad(change, 3, mode="symmetric"), 7)
    busy = np.append(True, change >= REPEAT * np.quantile(change, 0.8))
    distinct = busy | np.append(True, change >= REPEAT * np.sort(near)[:, -2])
    for first, after in pairwise([*np.flatnonzero(busy), len(times)]):
        if times[after - 1] - times[first] > MAX_REPEAT:
            distinct[first:after] = True
    return distinct if distinct.sum() > 1 else np.ones_like(distinct)


def true_times(sizes: Floats, times: Floats, distinct: Mask) -> Floats:
    """Space the distinct pictures evenly, keeping the pace. A repeat falls between two.

    `sizes` says how far the subject moves from each distinct picture to the next.
    """
    kept = np.flatnonzero(distinct)
    if len(kept) == len(times) or len(kept) < 3:
        return times
    steps = np.where(sizes > SKIP * median_filter(sizes, 5, mode="mirror"), 2, 1)
    ticks = np.append(0, np.cumsum(steps))
    even = ticks * np.polyfit(ticks, times[kept], 1)[0]
    # Pauses and uneven timestamps survive, as only the quick part of the difference is removed.
    even += gaussian_filter1d(times[kept] - even, DRIFT, mode="mirror")
    end = even[-1] + (even[-1] - even[-2]) / steps[-1]
    retimed = np.interp(np.arange(len(times)), [*kept, len(times)], [*even, end])
    return retimed - retimed[0]


def _change(first: FrameWindow, second: FrameWindow) -> float:
    # Masks are made frame by frame, so the windows of a repeated picture may still differ.
    move = second.corner - first.corner
    matrix = np.array([[1, 0, move.real], [0, 1, move.imag]])
    moved = cv2.warpAffine(second.picture, matrix, first.alpha.shape[::-1])
    subject = cv2.dilate(first.alpha, np.ones((5, 5)))
    return float(np.mean(cv2.mean(cv2.absdiff(first.picture, moved), subject)[:3]))

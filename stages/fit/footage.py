"""A fit's range, read one frame at a time and kept as windows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import compress, pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats, Indices, Mask, Picture
from ..model.anatomy import Anatomy
from .evidence import cut_window, window_size
from .flow import measure_move
from .take import Take
from .timing import changes, distinct_frames, true_times


@dataclass(frozen=True)
class FrameRange:
    """Frames are asked for by their place in the range."""

    times: Floats
    picture: Callable[[int], Picture]
    mask: Callable[[int], NDArray[np.uint8] | None]  # None where the subject was not found
    anatomies: Mapping[int, Anatomy] = field(default_factory=dict)  # of the rigged frames


@dataclass(frozen=True)
class Reel:
    take: Take
    times: Floats  # of every frame in the range, from 0, with repeats evened out
    windows: Indices  # each frame's in the take; a frame with no mask borrows a neighbour's
    masked: Mask
    repeated: Mask


def load_reel(footage: FrameRange, zoom: float) -> Reel | None:
    """Return None if fewer than two frames have a mask."""
    masks = map(footage.mask, range(len(footage.times)))
    boxes = {i: _box(mask) for i, mask in enumerate(masks) if mask is not None}
    if len(boxes) < 2:
        return None
    size = window_size(np.array(list(boxes.values())), zoom)
    windows = [
        replace(
            cut_window(footage.picture(index), mask, box, zoom, size),
            anatomy=footage.anatomies.get(index),
        )
        for index, box in boxes.items()
        if (mask := footage.mask(index)) is not None
    ]
    found, change = np.array(list(boxes)), changes(windows)
    source = footage.times - footage.times[0]
    distinct = distinct_frames(change, source[found])
    windows = list(compress(windows, distinct))
    moves = [measure_move(*pair) for pair in pairwise(windows)]
    moved = (
        true_times(np.array([move.size for move in moves]), source[found], distinct) - source[found]
    )
    times = source + np.interp(source, source[found], moved)
    times -= times[0]
    kept, frames = found[distinct], np.arange(len(times))
    return Reel(
        take=Take(windows, times[kept], moves),
        times=times,
        windows=np.maximum(np.searchsorted(kept, frames, side="right") - 1, 0),
        masked=np.isin(frames, found),
        repeated=np.isin(frames, found[~distinct]),
    )


def _box(mask: NDArray[np.uint8]) -> Floats:
    return np.array(cv2.boundingRect((mask >= 128).astype(np.uint8)), float)

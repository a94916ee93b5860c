"""Finding a stride round one frame, from the pictures alone."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.signal import find_peaks

from ..geometry.arrays import Floats, Picture
from ..track.window import Box

SUBJECT_SIDE = 64  # px: the size at which the subject is followed
BODY_SHARE = 0.6  # of the box, from its top: what holds still enough to follow
REACH = 0.35  # of the subject's size: how far it may move in a frame
MIN_MATCH = 0.5  # a lower correlation is a cut, or the subject hidden
REFRESH = 0.25  # of the template, each frame
MIN_STEP_SECONDS = 0.15
MIN_PEAK = 0.08  # the least prominence of a repeat in the legs' autocorrelation
STILL = 2.0  # levels: legs that vary less than this are standing
# In side view the legs repeat at every step, which is half a stride. A fit needs to see its
# first pose come round, and a little more.
STEPS_TAKEN = 2.75
USUAL_SECONDS = 1.5  # taken when no step is seen
MAX_FRAMES = 48  # slow motion is thinned to this many


@dataclass(frozen=True)
class Stretch:
    frames: range
    rhythm: float  # how clearly the legs repeat, 0 (not in a whole stride) to about 1


def miniature(picture: Picture, box: Box) -> Picture:
    """Return an RGB frame at the scale that `find_stretch` wants for this box."""
    size = np.maximum(np.rint(np.multiply(picture.shape[1::-1], _zoom(box))), 1).astype(int)
    return cv2.resize(picture, tuple(size), interpolation=cv2.INTER_AREA)


def find_stretch(miniatures: Mapping[int, Picture], anchor: int, box: Box, fps: float) -> Stretch:
    """Return frames round `anchor` that hold a whole stride of the subject in `box` there.

    `miniatures` are of evenly spaced frames, and `fps` is their rate. The stretch is among them,
    and ends early where the subject is lost.
    """
    frames = sorted(miniatures)
    at, small = frames.index(anchor), np.multiply(box, _zoom(box))
    before = list(_follow([miniatures[frame] for frame in frames[at::-1]], small))
    after = list(_follow([miniatures[frame] for frame in frames[at:]], small))
    crops = np.array(before[:0:-1] + after)
    step, rhythm = _step(crops[:, crops.shape[1] // 2 :], fps)
    count = min(math.ceil(STEPS_TAKEN * step if step else USUAL_SECONDS * fps) + 1, len(crops))
    first = int(np.clip(at - count // 2, at - len(before) + 1, at + len(after) - count))
    spacing = frames[1] - frames[0] if len(frames) > 1 else 1
    spacing *= math.ceil(count / MAX_FRAMES)
    whole = count > 2 * step
    return Stretch(range(frames[first], frames[first + count - 1] + 1, spacing), rhythm * whole)


def _zoom(box: Box) -> float:
    return min(SUBJECT_SIDE / math.sqrt((box[2] - box[0]) * (box[3] - box[1])), 1)


def _follow(miniatures: list[Picture], box: Floats) -> Iterator[Floats]:
    """Yield the box's contents as it moves with the subject's body, by template matching."""
    centre, size = (box[:2] + box[2:]) / 2, np.maximum(box[2:] - box[:2], 4).astype(int)
    reach, rows = round(REACH * SUBJECT_SIDE), round(BODY_SHARE * size[1])
    template = None
    for picture in miniatures:
        if template is not None:
            around = _patch(picture, size + 2 * reach, centre)[: rows + 2 * reach]
            scores = cv2.matchTemplate(around, template, cv2.TM_CCOEFF_NORMED)
            _, match, _, place = cv2.minMaxLoc(scores)
            centre = centre + place - reach
            # Up to a tenth of the subject may leave the picture.
            inside = np.minimum(centre, picture.shape[1::-1] - centre) >= 0.4 * size
            if match < MIN_MATCH or not inside.all():
                return
        crop = _patch(picture, size, centre)
        template = (
            crop[:rows] if template is None else template + REFRESH * (crop[:rows] - template)
        )
        yield cv2.GaussianBlur(crop, (0, 0), 1)


def _patch(picture: Picture, size: Floats, centre: Floats) -> Floats:
    return cv2.getRectSubPix(picture, size.tolist(), centre.tolist(), patchType=cv2.CV_32F)


def _step(legs: Floats, fps: float) -> tuple[int, float]:
    """Return the first clear peak of the autocorrelation, in frames, and its prominence."""
    changes = (legs - legs.mean(axis=0)).reshape(len(legs), -1)
    changes -= changes.mean(axis=1, keepdims=True)  # flicker
    if changes.std() < STILL:
        return 0, 0.0
    changes /= np.linalg.norm(changes, axis=1, keepdims=True) + 1e-6
    likeness = changes @ changes.T
    curve = [np.diagonal(likeness, lag).mean() for lag in range(len(legs) * 3 // 4)]
    lags, found = find_peaks(curve, prominence=MIN_PEAK)
    peaks = [
        p for p in zip(lags, found["prominences"], strict=True) if p[0] >= MIN_STEP_SECONDS * fps
    ]
    strongest = max((height for _, height in peaks), default=0)
    return next(((int(lag), float(h)) for lag, h in peaks if h >= strongest / 3), (0, 0.0))

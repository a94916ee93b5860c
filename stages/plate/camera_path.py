"""How the camera moved through footage, as homographies between frames."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats, Mask, Picture
from ..geometry.rasters import crop
from ..layers.regions import box_round, grown

Grey = NDArray[np.uint8]

_CORNERS = 400
_FEWEST = 12  # matches that a homography is fitted to
_ROUND_TRIP = 0.7  # px, a corner followed there and back again
_CUT = 25.0  # levels: the mean change beyond which frames that cannot be matched are two scenes
_COARSE = 48  # px, the subject's size while it is sought in a frame without a mask
_BOX_MARGIN = 0.15  # of the subject's long side, round a box that stands in for a mask


@dataclass(frozen=True, eq=False)
class Registered:
    """One frame of footage, reduced, and registered to the frame of the plate."""

    frame: int
    picture: Picture  # RGB
    subject: Mask  # where the subject is or, in a frame without a mask, may be
    masked: bool
    warp: Floats  # (3, 3) from the plate's pixels to this frame's


def follow_camera(
    frames: Sequence[int], pictures: Sequence[Picture], masks: Sequence[Mask | None], own: int
) -> list[Registered]:
    """Return the frames that can be registered to `frames[own]`, that one first.

    Each is matched to the one before it, outwards, as far as a cut. `masks[own]` is not None.
    """
    first_mask = masks[own]
    assert first_mask is not None
    registered = [Registered(frames[own], pictures[own], first_mask, True, np.eye(3))]
    for indices in (range(own + 1, len(frames)), range(own - 1, -1, -1)):
        last = known = registered[0]
        outline, before = first_mask, grey(pictures[own])
        for index in indices:
            after, mask = grey(pictures[index]), masks[index]
            guess = _coarse_shift(before, after)
            step = register(before, after, ~grown(outline, 8), guess)
            if step is None and _change(before, after) > _CUT:
                break
            outline = _sought(known, outline, pictures[index]) if mask is None else mask
            subject = _boxed(outline) if mask is None else mask
            warp = (guess if step is None else step) @ last.warp
            last = Registered(frames[index], pictures[index], subject, mask is not None, warp)
            registered.append(last)
            before, known = after, last if last.masked else known
    return registered


def register(first: Grey, second: Grey, usable: Mask, guess: Floats) -> Floats | None:
    """Return the homography from one picture to another, or None if too little matches.

    Corners in `usable` are followed by Lucas-Kanade from `guess`, and fitted by RANSAC.
    """
    moved = pulled(second, guess, first.shape)
    first, moved = _levelled(first), _levelled(moved)
    spacing = max(first.shape) / 50
    starts = cv2.goodFeaturesToTrack(first, _CORNERS, 0.005, spacing, mask=usable.view(np.uint8))
    if starts is None:
        return None
    ends, found, _ = cv2.calcOpticalFlowPyrLK(first, moved, starts, None, winSize=(15, 15))
    backs = cv2.calcOpticalFlowPyrLK(moved, first, ends, None, winSize=(15, 15))[0]
    kept = found.ravel().astype(bool) & (np.hypot(*(backs - starts).reshape(-1, 2).T) < _ROUND_TRIP)
    if kept.sum() < _FEWEST:
        return None
    step, agree = cv2.findHomography(starts[kept], ends[kept], cv2.RANSAC, 1.0)
    if step is None or agree.sum() < max(_FEWEST, 0.1 * len(starts)):
        return None
    return guess @ step if 0.5 < np.linalg.det(step[:2, :2]) < 2 else None


def pulled(
    pixels: Picture, warp: Floats, shape: tuple[int, ...], kind: int = cv2.INTER_LINEAR
) -> Picture:
    """Return a picture of `shape` whose pixel p is `pixels` at `warp` p."""
    flags = kind | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(pixels, warp, shape[1::-1], None, flags, cv2.BORDER_REPLICATE)


def pulled_mask(region: Mask, warp: Floats, shape: tuple[int, ...]) -> Mask:
    """As `pulled`, and false beyond the region's picture."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(region * np.uint8(255), warp, shape[1::-1], None, flags) > 250


def grey(picture: Picture) -> Grey:
    return cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)


def _change(first: Grey, second: Grey) -> float:
    return float(cv2.absdiff(cv2.blur(first, (7, 7)), cv2.blur(second, (7, 7))).mean())


def _levelled(picture: Grey) -> Grey:
    """Divide by the local mean, since Lucas-Kanade takes a change of exposure for motion."""
    return cv2.divide(picture, cv2.add(cv2.blur(picture, (31, 31)), 8), scale=128)


def _coarse_shift(first: Grey, second: Grey) -> Floats:
    """Return a translation by phase correlation, for a pan that outruns Lucas-Kanade."""
    small = [cv2.pyrDown(each).astype(np.float32) for each in (first, second)]
    window = cv2.createHanningWindow(small[0].shape[::-1], cv2.CV_32F)
    shift, strength = cv2.phaseCorrelate(*small, window)
    x, y = np.rint(2 * np.array(shift)) * (strength > 0.1)
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])


def _sought(known: Registered, outline: Mask, picture: Picture) -> Mask:
    """Return a masked frame's outline, moved to where its colours best match near `outline`."""
    if not (known.subject.any() and outline.any()):
        return outline
    box = box_round(known.subject)
    shape = known.subject[box]
    near = box_round(outline, max(shape.shape) // 2)
    if np.less(picture[near].shape[:2], shape.shape).any():
        return outline
    step = max(round(max(shape.shape) / _COARSE), 1)
    around, subject = (cv2.blur(p, (step, step)) for p in (picture[near], known.picture[box]))
    errors = cv2.matchTemplate(
        *(each[::step, ::step].copy() for each in (around, subject)),
        cv2.TM_SQDIFF,
        mask=shape[::step, ::step].astype(np.uint8),
    )
    x, y = np.multiply(cv2.minMaxLoc(errors)[2], step)
    return crop(shape, -near[1].start - x, -near[0].start - y, *outline.shape[::-1])


def _boxed(outline: Mask) -> Mask:
    box = np.zeros_like(outline)
    if outline.any():
        box[box_round(outline, round(_BOX_MARGIN * max(outline[box_round(outline)].shape)))] = True
    return box

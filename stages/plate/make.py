"""A clean plate, from footage and its masks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ..geometry.arrays import Floats, Mask, Picture
from ..layers.regions import box_round, grown, shrunk
from .camera_path import Registered, follow_camera, pulled
from .patchwork import choose_donors, patched
from .shadows import FRINGE, Donor, find_shadow
from .synthesis import synthesise

WORK = 640  # px, the long side at which frames are registered and compared
COMPARED = 32  # frames

Reader = Callable[[Sequence[int]], Iterable[tuple[int, Picture]]]  # ascending frames to their RGB


@dataclass(frozen=True, eq=False)
class CleanPlate:
    picture: Picture
    invented: float  # the share of what was removed that no frame showed
    shade: Floats | None  # (3,) what the subject's shadow multiplied the ground by, if it had one
    registered: list[Registered]
    reduce: Floats  # (3, 3) from the picture's pixels to those of the registered frames


def make_plate(
    frame: int, frames: Sequence[int], read: Reader, mask_of: Callable[[int], Mask | None]
) -> CleanPlate:
    """Return `frame`, which has a mask, without its subject and its shadow.

    `frames` ascend and include it. Only a few are held at full size, so `read` is called twice.
    """
    pictures, masks = [], []
    for number, picture in read(frames):
        scale = min(WORK / max(picture.shape), 1)
        small = tuple(max(round(side * scale), 16) for side in picture.shape[1::-1])
        pictures.append(cv2.resize(picture, small, interpolation=cv2.INTER_AREA))
        mask = mask_of(number)
        masks.append(None if mask is None else _resized(mask, small))
        if number == frame:
            original = picture
    own, *others = registered = follow_camera(frames, pictures, masks, list(frames).index(frame))
    shadow, donors = find_shadow(own, _spread(others))
    size, fringe = original.shape[1::-1], FRINGE * max(small)
    x, y = np.divide(small, size)
    reduce = np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])

    removed = grown(own.subject, fringe) | shadow
    chosen = choose_donors(removed, donors)
    picture, unknown = _borrowed(original, _resized(removed, size), chosen, read, reduce)
    picture = synthesise(picture, unknown)

    shaded = shrunk(shadow, 1.5 * fringe) & ~grown(own.subject, fringe)
    shade = _shade(own.picture, cv2.resize(picture, small, interpolation=cv2.INTER_AREA), shaded)
    invented = min(float(unknown.mean() / removed.mean()), 1)
    return CleanPlate(picture, invented, shade, registered, reduce)


def _spread(registered: Sequence[Registered]) -> list[Registered]:
    """Return at most COMPARED frames: those with masks first, each kind evenly spread."""
    chosen: list[Registered] = []
    for masked in (True, False):
        kind = sorted((t for t in registered if t.masked == masked), key=lambda each: each.frame)
        count = min(COMPARED - len(chosen), len(kind))
        chosen += [kind[index] for index in np.linspace(0, len(kind) - 1, count).astype(int)]
    return chosen


def _borrowed(
    original: Picture, hole: Mask, donors: Sequence[Donor], read: Reader, reduce: Floats
) -> tuple[Picture, Mask]:
    """Return the picture patched from the donors at full size, and what none of them shows."""
    fringe = FRINGE * max(hole.shape)
    box = box_round(hole, round(10 * fringe))
    corner = np.array([[1, 0, box[1].start], [0, 1, box[0].start], [0, 0, 1]])
    by_frame, window, known = {d.frame: d for d in donors}, original[box], ~hole[box]
    aligned = {}
    for frame, picture in read(sorted(by_frame)):
        warp = np.linalg.inv(reduce) @ by_frame[frame].warp @ reduce @ corner
        moved = pulled(picture, warp, known.shape, cv2.INTER_LANCZOS4)
        aligned[frame] = cv2.transform(moved, np.diag(by_frame[frame].gain))
    for donor in donors:
        clear = ~_resized(~donor.clear, hole.shape[::-1])[box]
        window, known = patched(window, known, aligned[donor.frame], clear, fringe)
    picture, unknown = original.copy(), np.zeros_like(hole)
    picture[box], unknown[box] = window, ~known
    return picture, unknown


def _shade(shadowed: Picture, lit: Picture, shadow: Mask) -> Floats | None:
    """Return the ratio of the two pictures in the darker half of the shadow."""
    if shadow.sum() < 30:
        return None
    ratios = (cv2.blur(shadowed, (3, 3))[shadow] + 1.0) / (cv2.blur(lit, (3, 3))[shadow] + 1.0)
    depths = ratios.mean(axis=1)
    return np.median(ratios[depths <= np.median(depths)], axis=0).clip(0, 1)


def _resized(region: Mask, size: tuple[int, ...]) -> Mask:
    """Return a mask at another size. A pixel that it touches at all is in it."""
    kind = cv2.INTER_AREA if size[0] < region.shape[1] else cv2.INTER_LINEAR
    return cv2.resize(region * np.uint8(255), size, interpolation=kind) > 0

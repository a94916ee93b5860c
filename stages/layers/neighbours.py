"""What nearby frames of footage show of the pixels that this frame hides or has lost.

Only their pictures are read, so a correction to one frame's mask or joints stays local.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats, Mask, Picture
from ..geometry.rasters import crop
from .easel import Easel
from .fill import membrane
from .regions import Field, blurred, box_round, closed, grown, opened, pixel_centres, sample, shrunk

_MATCH = 14.0  # levels, root mean square: a pixel that differs less was followed
_ROUND_TRIP = 1.5  # px, flow there and back again
_FOLLOWED_SHARE = 0.5  # of a layer's pixels near a hidden one, for its motion to be believed
_SAMPLES = 400  # of the flow, to fit a layer's motion to
_TRAVEL = 0.3  # of the subject's long side: the furthest that it is sought
_COARSE = 96  # px, its size while it is sought
_BITE = 0.02  # of the easel's long side: the radius of the largest bite that is mended


@dataclass(frozen=True, eq=False)
class Neighbour:
    """Another frame on this frame's easel."""

    own: Field  # this frame's colours
    colour: Field
    solid: Mask  # where the picture is opaque
    flow: Field  # (h, w, 2) from each of this frame's pixels to its place there
    followed: Mask  # where the flow is confirmed by colour, and by the flow back

    @staticmethod
    def of(easel: Easel, own: Picture, other: Picture) -> "Neighbour":
        """`own` and `other` are the two frames, in RGBA."""
        placed = replace(easel, corner=_corner_in(easel, other)).take(other)
        colour, alpha = placed[..., :3], placed[..., 3]
        here, there = _grey(easel.take(own)), _grey(placed)
        finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        flow, back = finder.calc(here, there, None), finder.calc(there, here, None)
        places = pixel_centres(easel.shape) + flow
        change = sample(colour.astype(np.float32), places) - easel.colour
        followed = np.linalg.norm(flow + sample(back, places), axis=-1) < _ROUND_TRIP
        followed &= _alike(change) & easel.solid
        return Neighbour(easel.colour, colour.astype(np.float32), alpha >= 128, flow, followed)

    def places(self, seen: Mask) -> tuple[Floats, Mask]:
        """Return where a layer's pixels lie there, hidden ones too, and where that is sure.

        Flow is dragged by whatever passes in front, so one affine map is fitted to it by RANSAC,
        and believed where the colours then agree.
        """
        places, inner = pixel_centres(seen.shape), shrunk(seen, 2)
        known = inner & self.followed
        stride = max(np.count_nonzero(known) // _SAMPLES, 1)
        starts, steps = places[known][::stride].copy(), self.flow[known][::stride]
        enough = len(starts) > _SAMPLES // 10
        matrix = (
            cv2.estimateAffine2D(starts, starts + steps, None, cv2.RANSAC, 1)[0] if enough else None
        )
        if matrix is None:
            return places, np.zeros_like(seen)
        places = cv2.transform(places, matrix)
        agrees = inner & _alike(sample(self.colour, places) - self.own)
        share = blurred(agrees, 5) / blurred(inner, 5).clip(1e-6)
        return places, membrane(share[..., None], inner)[..., 0] > _FOLLOWED_SHARE


class Glimpses:
    """Takes layers from front to back, and tells for each what the neighbours show of it."""

    def __init__(self, easel: Easel, neighbours: Sequence[Neighbour]) -> None:
        self._easel, self._neighbours = easel, neighbours
        self._bare = [shrunk(each.solid, 1.5) for each in neighbours]  # of nearer layers, there

    def of_layer(self, seen: Mask, whole: Mask, opaque: Mask) -> tuple[Field, Mask]:
        """Return the layer's colours as they show elsewhere, and where any frame shows them."""
        colour, found = np.zeros((*seen.shape, 3), np.float32), np.zeros_like(seen)
        if not seen.any():
            return colour, found
        for neighbour, bare in zip(self._neighbours, self._bare, strict=True):
            places, sure = neighbour.places(seen)
            there = sample(neighbour.colour, places)
            fresh = sure & whole & (sample(bare.astype(np.float32), places) > 0.99)
            fresh &= seen | ~_alike(2 * (there - self._easel.colour))  # or it is still hidden
            # A hidden outline is a guess, and past the true one that frame shows the ground.
            fresh[fresh] = _among(there[fresh], self._easel.colour[seen])
            fresh = opened(fresh, 2) & ~found
            colour[fresh] = there[fresh]
            found |= fresh
            landed = np.rint(places[opaque & sure]).astype(int)
            columns, rows = landed.clip(0, np.subtract(bare.shape[::-1], 1)).T
            covered = np.zeros_like(bare)
            covered[rows, columns] = True
            bare &= ~grown(covered, 3)
        return colour, found


def mended(
    cutout: Picture, picture: Picture, easel: Easel, neighbours: Sequence[Neighbour]
) -> Picture | None:
    """Return the cut-out with the bites mended that a passing thing took, or None if none did.

    `picture` is this frame in RGBA. A notch of the mask in which it shows the subject is left.
    """
    if len(neighbours) < 2:
        return None
    bites = closed(easel.solid, _BITE * max(easel.shape)) & ~easel.solid
    colours = []
    for neighbour in neighbours:
        places, sure = neighbour.places(easel.solid)
        bites &= sure & (sample(neighbour.solid.astype(np.float32), places) > 0.5)
        colours.append(sample(neighbour.colour, places))
    # All of them show one surface there, which goes on from the subject and is not seen here.
    surface, own = np.median(colours, axis=0), easel.take(picture)
    bites &= _alike(np.std(colours, axis=0)) & _alike((surface - easel.colour) / 2)
    bites &= ~_alike((surface - own[..., :3]) / 3) | (own[..., 3] < 128)
    bites = opened(bites, 1.5)
    if not bites.any():
        return None
    patch = np.dstack([surface, 255 * blurred(grown(bites, 1), 0.6)])
    (x, y), size = easel.frame_box(box_round(bites, 4))
    given = easel.give(np.rint(patch).astype(np.uint8), (x, y), size)
    given = crop(given, -x, -y, *cutout.shape[1::-1])
    return np.where(given[..., 3:] > cutout[..., 3:], given, cutout)


def _among(colours: Field, palette: Field) -> Mask:
    """Return which of (k, 3) colours are like more than a stray few of the palette's."""
    bins = [
        np.ravel_multi_index((each // 24).astype(int).T, (11,) * 3) for each in (colours, palette)
    ]
    return np.bincount(bins[1], minlength=11**3)[bins[0]] > 0.002 * len(palette)


def _alike(difference: Field) -> Mask:
    return blurred(np.square(difference).mean(axis=-1), 1.5) < _MATCH**2


def _corner_in(easel: Easel, other: Picture) -> tuple[int, int]:
    """Return where the easel's corner best lies in another frame, so that flow finds only limbs."""
    margin = round(_TRAVEL * max(easel.size))
    left, top = easel.corner[0] - margin, easel.corner[1] - margin
    around = crop(other, left, top, easel.size[0] + 2 * margin, easel.size[1] + 2 * margin)
    scale = _COARSE / max(easel.size)
    around, subject = (
        cv2.resize(each, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
        for each, factor in ((around, scale), (easel.image, scale / easel.scale[0]))
    )
    errors = cv2.matchTemplate(
        _grey(around), _grey(subject), cv2.TM_SQDIFF, mask=subject[..., 3].copy()
    )
    x, y = cv2.minMaxLoc(errors)[2]
    return left + round(x / scale), top + round(y / scale)


def _grey(picture: Picture) -> NDArray[np.uint8]:
    return np.where(
        picture[..., 3] >= 128, cv2.cvtColor(picture, cv2.COLOR_RGBA2GRAY), np.uint8(128)
    )

"""Filling a hole in a frame with what other frames show there."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..geometry.arrays import Mask, Picture
from ..geometry.distance import distance_to
from ..layers.fill import membrane
from ..layers.regions import Field, blurred, local_mean, opened, pixel_centres, shrunk
from .camera_path import grey
from .shadows import Donor

MOST_DONORS = 10
_WORK = 640  # px, the long side at which flow and tint are worked out
_ROUND_TRIP = 1.0  # px, flow there and back again
_FLOOR = 16  # levels, added so that the ratio of two blacks is near 1


def choose_donors(hole: Mask, donors: Sequence[Donor]) -> list[Donor]:
    """Return a few donors that cover the hole, by greedy set cover weighted for a close fit."""
    chosen: list[Donor] = []
    left, useful = hole.copy(), [(donor, opened(donor.clear, 3)) for donor in donors]
    while useful and len(chosen) < MOST_DONORS:
        worths = [np.count_nonzero(left & clear) / (d.error + 2) ** 2 for d, clear in useful]
        if not max(worths):
            break
        donor, clear = useful.pop(int(np.argmax(worths)))
        chosen.append(donor)
        left &= ~clear
    return chosen


def patched(
    picture: Picture, known: Mask, donor: Picture, clear: Mask, feather: float
) -> tuple[Picture, Mask]:
    """Return the picture with the donor's clear pixels where it had none, and what is now known.

    The donor is registered already. What parallax and change of light remain are measured where
    both are known, and continued smoothly into the hole. Seams fade over `feather` pixels.
    """
    size = picture.shape[1::-1]
    scale = min(_WORK / max(size), 1)
    small = (max(round(size[0] * scale), 16), max(round(size[1] * scale), 16))

    def reduced(pixels: Picture) -> Picture:
        return cv2.resize(pixels, small, interpolation=cv2.INTER_AREA)

    def reduced_mask(region: Mask) -> Mask:
        return reduced(region * np.uint8(255)) == 255

    own, shared = reduced(picture), reduced_mask(known & clear)
    flow = _parallax(own, reduced(donor), shared) * np.float32(np.divide(size, small))
    places = pixel_centres(known.shape).astype(np.float32) + cv2.resize(flow, size)
    donor = cv2.remap(donor, places, None, cv2.INTER_LANCZOS4, borderMode=cv2.BORDER_REPLICATE)
    clear = cv2.remap(clear.view(np.uint8), places, None, cv2.INTER_NEAREST, None, 1) > 0
    shared = reduced_mask(known & clear)
    donor = _levelled(donor, own, reduced(donor), shared)
    tint = cv2.resize(_tint(own, reduced(donor), shared), size)
    fresh = clear & ~known
    inside, reach = distance_to(~clear), distance_to(fresh)
    share = np.where(fresh, 1, ((1 - reach / feather).clip(0) * (inside / feather).clip(0, 1)))
    tinted = (donor + np.float32(_FLOOR)) * tint - _FLOOR
    mixed = picture + share[..., None].astype(np.float32) * (tinted - picture)
    return np.rint(mixed.clip(0, 255)).astype(np.uint8), known | fresh


def _parallax(own: Picture, donor: Picture, shared: Mask) -> Field:
    """Return smooth optical flow from one picture to the other, trusted only well inside."""
    here = grey(np.where(shared[..., None], own, donor))
    there = grey(donor)
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    flow, back = finder.calc(here, there, None), finder.calc(there, here, None)
    places = pixel_centres(shared.shape).astype(np.float32) + flow
    trip = np.linalg.norm(flow + cv2.remap(back, places, None, cv2.INTER_LINEAR), axis=-1)
    sure = shrunk(shared, 6) & (trip < _ROUND_TRIP)
    for _ in range(2):  # things that move by themselves stand out from the rest, and are dropped
        broad = blurred(membrane(flow, sure), 24)
        sure &= np.linalg.norm(flow - broad, axis=-1) < 2.5
    return blurred(membrane(flow, sure), 8)


def _levelled(donor: Picture, own: Picture, small: Picture, shared: Mask) -> Picture:
    """Return the donor with the picture's contrast, which glare and a phone's tone curve change.

    `own` and `small` are the two, reduced. A line is fitted to their quantiles in each channel.
    """
    if shared.sum() < 200:
        return donor
    shares = np.linspace(0.03, 0.97, 12)
    wanted, had = (
        np.quantile(cv2.blur(each, (3, 3))[shared], shares, axis=0) for each in (own, small)
    )
    gains = ((wanted.std(axis=0) + 2) / (had.std(axis=0) + 2)).clip(0.6, 1.6)
    offsets = wanted.mean(axis=0) - gains * had.mean(axis=0)
    return cv2.transform(donor, np.column_stack([np.diag(gains), offsets]))


def _tint(own: Picture, donor: Picture, shared: Mask) -> Field:
    """Return the gain that makes the donor meet the picture, ignoring where they differ in kind."""
    ratio = np.log((own + np.float32(_FLOOR)) / (donor + np.float32(_FLOOR)))
    sure = shared & (np.abs(blurred(ratio, 1.5)).max(axis=-1) < 0.25)
    return np.exp(membrane(local_mean(ratio, sure, 4), sure))

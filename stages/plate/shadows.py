"""Finding the subject's shadow, and which pixels of other frames are clear of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ..geometry.arrays import Floats, Mask, Picture
from ..layers.fill import membrane
from ..layers.regions import Field, blurred, box_round, grown, joined_to, local_mean, opened
from .camera_path import Registered, grey, pulled, pulled_mask, register

FRINGE = 0.008  # of the frame's long side: hair, blur and halo that a mask leaves out
_DARK, _DIM = 0.22, 0.09  # as logarithms: by how much a shadow's core and its penumbra are darker
_REACH = 1.2  # of the subject's size: ground that is dark with it further off is dark by itself
_SPECK = 0.01  # of the subject's area
_LIT_RANK = 0.9  # the quantile, over frames, that is taken for a pixel's brightness unshadowed
_FLOOR = 16  # levels, added so that the ratio of two blacks is near 1
_NEAR = 0.25  # of the subject's size: the gap before its shadow starts, or between parts of it


@dataclass(frozen=True, eq=False)
class Donor:
    """Another frame, as seen from the plate's."""

    frame: int
    warp: Floats  # (3, 3) from the plate's reduced pixels to this frame's
    gain: Floats  # (3,) to the plate's exposure
    clear: Mask  # where it shows the place, without the subject or its shadow
    error: float  # how badly it fits round the subject: about the mean difference, in levels


def find_shadow(own: Registered, others: Sequence[Registered]) -> tuple[Mask, list[Donor]]:
    """Return the subject's shadow in its own frame, and the other frames as donors.

    A shadow is what is darker than in most frames, and joined to the subject.
    """
    shape, fringe = own.subject.shape, FRINGE * max(own.subject.shape)
    bare = ~grown(own.subject, fringe)
    around = grown(own.subject, 8 * fringe) & bare
    own_light = _brightness(own.picture, bare)
    own_grey = grey(own.picture)
    lights, shown, subjects, fits = [own_light], [bare], [own.subject], []
    for other in others:
        outside = ~grown(other.subject, fringe)
        common = bare & pulled_mask(outside, other.warp, shape)
        if common.mean() < 0.05:
            continue
        refined = register(own_grey, grey(other.picture), common, other.warp)
        warp = other.warp if refined is None else refined
        picture, seen = pulled(other.picture, warp, shape), pulled_mask(outside, warp, shape)
        gain = _gain(own.picture, picture, common)
        matched = cv2.transform(picture, np.diag(gain))
        if refined is None and _misfit(own.picture, matched, common) > 1:
            continue
        light = _brightness(matched, seen)
        lights.append(light + _drift(own_light - light, bare & seen))
        shown.append(seen)
        subjects.append(pulled_mask(other.subject, warp, shape))
        rim = around & seen if (around & seen).any() else common
        error = float(cv2.absdiff(matched, own.picture)[rim].mean())
        # Blur hides a misfit, so it counts as one.
        error *= max(_detail(own.picture, rim) / _detail(matched, rim), 1) ** 2
        fits.append((other.frame, warp, gain, error * (1 if other.masked else 2)))
    broads = [_mean(light, seen, fringe) for light, seen in zip(lights, shown, strict=True)]
    lit, broadly_lit = (
        _upper_quantile(np.array(each), np.array(shown)) for each in (lights, broads)
    )
    filled = [np.where(seen, light, lit) for light, seen in zip(lights, shown, strict=True)]
    cores = [
        _core(light, lit, seen * (broadly_lit - broad), subject)
        for light, broad, seen, subject in zip(filled, broads, shown, subjects, strict=True)
    ]
    # Where a shadow runs on over ground that is never lit, the ground round about must tell.
    ends = [
        _never_lit(light, lit, *each) for light, *each in zip(filled, subjects, cores, strict=True)
    ]
    left = [(subject & own.subject).sum() < 0.1 * own.subject.sum() for subject in subjects]
    # Ground that is seen after the subject has left its place needs no such guess.
    unsure = ~np.any([seen & gone for seen, gone in zip(shown, left, strict=True)], axis=0)
    for end, light, subject, seen in zip(ends, filled, subjects, shown, strict=True):
        end |= _standing(light, subject, seen) & unsure
    reach = _REACH * np.sqrt(own.subject.sum())
    remote = [seen & ~grown(subject, reach) for seen, subject in zip(shown, subjects, strict=True)]
    things = np.any([np.zeros(shape, bool), *remote[1:]], axis=0)
    ends[0] &= ~things
    lasting = grown(ends[0] | (np.any(ends, axis=0) & ~things & ~remote[0]), 2 * fringe)
    usual = membrane(lit[..., None], ~lasting & np.any(shown, axis=0))[..., 0]
    shadows = []
    for index, (core, light) in enumerate(zip(cores, filled, strict=True)):
        dark = opened(lasting & shown[index] & (usual - light > _DARK), 1)
        # A donor can spare a dark stone, but the plate's frame loses only what its shadow reaches.
        reached = dark if index else ends[0] | joined_to(dark, grown(core | ends[0], 2))
        # A thin tip blurs to less than a core's darkness.
        faint = lasting & shown[index] & (usual - light > _DIM) & grown(reached, 4 * fringe)
        reached = reached | joined_to(faint, reached)
        shadows.append(grown(core | reached, 1.5 * fringe))
    return shadows[0], [
        Donor(frame, warp, gain, seen & ~shadow, error)
        for (frame, warp, gain, error), seen, shadow in zip(
            fits, shown[1:], shadows[1:], strict=True
        )
    ]


def _standing(light: Field, subject: Mask, seen: Mask) -> Mask:
    """Return the shadow that one picture shows: ground darker than the rest, joined to the feet.

    A dark patch that runs up behind the subject, or is larger than it, is taken for a thing.
    """
    if not subject.any():
        return subject
    rows, columns = box_round(subject)
    size, fringe = np.sqrt(subject.sum()), FRINGE * max(subject.shape)
    tall, foot = rows.stop - rows.start, rows.stop
    top, ground = max(foot - round(0.3 * tall), 0), np.zeros_like(subject)
    ground[top : foot + tall, max(columns.start - tall, 0) : columns.stop + tall] = True
    ground &= seen
    level = ground.copy()
    level[: foot - tall // 8] = level[foot + tall // 4 :] = False
    if not level.any():
        return level
    usual = np.median(light[level])
    spread = np.median(np.abs(light[level] - usual))
    # A lens darkens the picture's sides, so no column is taken to be lighter than it ever is.
    lightest = np.where(ground, _mean(light, seen, fringe), 0).max(axis=0)
    darkening = ground * (np.minimum(usual, lightest) - light)
    dark = opened(darkening > max(_DARK, 3 * spread), 1)
    edge, feet = np.zeros_like(dark), subject.copy()
    edge[top], feet[: foot - tall // 6] = True, False
    dark &= ~joined_to(dark, edge)
    dark = _patches(dark, subject) | joined_to(dark, grown(feet, 2 * fringe))
    core = joined_to(grown(dark, fringe + 0.05 * size), grown(feet, fringe + 0.05 * size)) & dark
    core |= joined_to((darkening > max(_DIM, 2 * spread)) & grown(core, 6 * fringe), core)
    return core if core.sum() < 1.5 * subject.sum() else np.zeros_like(core)


def _brightness(picture: Picture, known: Mask) -> Field:
    """Return the logarithm of the local mean, over known pixels alone."""
    return np.log(_mean(grey(picture), known, 1.5) + _FLOOR)


def _mean(values: Field | Picture, known: Mask, sigma: float) -> Field:
    return local_mean(values, known, sigma, 1e-3)


def _misfit(own: Picture, other: Picture, common: Mask) -> float:
    """Return how much two pictures differ, over their contrast: above 1 if they are out of step."""
    contrast = cv2.absdiff(own, cv2.blur(own, (15, 15)))[common].mean()
    return float(cv2.absdiff(own, other)[common].mean() / (0.7 * contrast + 3))


def _detail(picture: Picture, region: Mask) -> float:
    return float(np.abs(cv2.Laplacian(grey(picture), cv2.CV_32F))[region].mean()) + 1


def _gain(own: Picture, other: Picture, common: Mask) -> Floats:
    a, b = (cv2.blur(each, (5, 5))[::4, ::4][common[::4, ::4]] + 1.0 for each in (own, other))
    return np.median(a / b, axis=0)


def _drift(difference: Field, known: Mask) -> Field:
    """Return the broad part of a difference, such as vignetting, with shadows left out."""
    small, sure = difference[::8, ::8], known[::8, ::8]
    field = np.zeros_like(small)
    for _ in range(3):
        agrees = sure & (np.abs(small - field) < 1.5 * _DIM)
        sigma = max(small.shape) / 12
        field = blurred(membrane((small * agrees)[..., None], agrees)[..., 0], sigma)
    return cv2.resize(field, difference.shape[::-1])


def _upper_quantile(lights: Field, shown: Mask) -> Field:
    ranked = np.sort(np.where(shown, lights, np.inf), axis=0)
    rank = np.rint(_LIT_RANK * (shown.sum(axis=0) - 1).clip(0)).astype(np.intp)
    return np.nan_to_num(np.take_along_axis(ranked, rank[None], axis=0)[0], posinf=0)


def _core(light: Field, lit: Field, dimming: Field, subject: Mask) -> Mask:
    """Return what is near the subject and darker than when lit, in detail or broadly.

    `dimming` is the broad difference. Parallax shifts detail a little, so a pixel is compared with
    the darkest near it.
    """
    fringe = FRINGE * max(subject.shape)
    darkening = cv2.erode(lit, np.ones((5, 5), np.uint8)) - light
    core = _patches(opened(darkening > _DARK, 1) | (dimming > 1.5 * _DIM), subject)
    gap = fringe + _NEAR * np.sqrt(subject.sum())
    core &= joined_to(grown(core, gap / 2), grown(subject, gap))
    faint = ((darkening > _DIM) | (dimming > _DIM)) & grown(core, 4 * fringe)
    return core | joined_to(faint, core)


def _patches(dark: Mask, subject: Mask) -> Mask:
    """Drop the specks, which are the ground's own texture."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(dark.view(np.uint8))
    return dark & (stats[:, cv2.CC_STAT_AREA] > _SPECK * subject.sum())[labels]


def _never_lit(light: Field, lit: Field, subject: Mask, core: Mask) -> Mask:
    """Return the small dark patches of ground that a shadow runs on into.

    A subject that walks along its own shadow keeps some ground dark in nearly every frame.
    """
    rows, ground = box_round(subject)[0], np.zeros_like(core)
    ground[(rows.start + 2 * rows.stop) // 3 :] = True
    if not (core := core & ground).any():
        return core
    dark = opened(light < np.median(lit[core]) - _DARK, 1)
    _, labels, stats, _ = cv2.connectedComponentsWithStats((dark & ~core).view(np.uint8))
    beside = grown(subject, FRINGE * max(subject.shape) + 3) & _patches(dark, subject)  # past a leg
    kept = np.bincount(labels[grown(core, 2) | beside], minlength=len(stats)) > 0
    kept &= stats[:, cv2.CC_STAT_AREA] < 0.15 * subject.sum()
    kept &= np.bincount(labels[~ground], minlength=len(stats)) == 0
    return kept[labels] & dark

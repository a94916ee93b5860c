"""Random changes of shape, mask and colour, which stand in for other species and other sources."""

from dataclasses import replace

import cv2
import numpy as np
from foundrig.geometry.arrays import Mask, Picture, Points
from numpy.random import Generator

from .example import UNLABELLED, Example
from .synthetic.paint import noise

WORKING_SIDE = 340  # px
STEP = 8  # px between the points at which a warp is computed


def augment(example: Example, rng: Generator, *, reshape: float) -> Example:
    """`reshape`, from 0 to 1, is how far the body's proportions may change."""
    example = _warped(example, reshape * rng.random() ** 0.5, rng)
    if rng.random() < 0.5:
        example = mirrored(example)
    mask = _damaged(example.mask, rng)
    return replace(example, picture=_restyled(example.picture, mask, rng), mask=mask)


def mirrored(example: Example) -> Example:
    return replace(
        example,
        picture=cv2.flip(example.picture, 1),
        mask=example.mask[:, ::-1],
        parts=example.parts[:, ::-1],
        joints=example.joints * [-1, 1] + [example.mask.shape[1] - 1, 0],
        facing=example.facing[[1, 0, 2]],
        near_is_left=None if example.near_is_left is None else not example.near_is_left,
    )


def _warped(example: Example, strength: float, rng: Generator) -> Example:
    """Turn, stretch and bend it, swell or shrink some spots, and change the legs' length."""
    left, top, width, height = cv2.boundingRect(example.mask.astype(np.uint8))
    centre, size = np.array([left + width / 2, top + height / 2]), max(width, height)
    angle = rng.normal(0, 0.35 if rng.random() < 0.12 else 0.08)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    linear = turn @ np.array(
        [[rng.lognormal(0, 0.05 + 0.12 * strength), rng.normal(0, 0.1 * strength)], [0, 1]]
    )
    known = example.joints[np.isfinite(example.joints[:, 0])]
    spots = (known[rng.integers(len(known), size=4)] - centre) / size
    shifts, swells = rng.normal(0, 0.035 * strength, (4, 2)), rng.uniform(-0.4, 0.25, 4) * strength
    legs = rng.uniform(-0.2, 0.9) * strength * (example.body == "quadruped")

    def source(points: Points) -> Points:
        points = points @ linear.T
        points[:, 1] += legs * 0.05 * np.logaddexp(0, (points[:, 1] - 0.08 * height / size) / 0.05)
        for spot, shift, swell in zip(spots, shifts, swells, strict=True):
            offsets = points - spot
            points = points + np.exp(-(offsets**2).sum(axis=1, keepdims=True) / 0.06) * (
                shift + swell * offsets
            )
        return points * size + centre

    columns, rows = ((np.array([width, height]) / size + 0.45) * WORKING_SIDE / STEP).astype(int)
    knots = np.indices((rows, columns))[::-1].reshape(2, -1).T - (np.array([columns, rows]) - 1) / 2
    coarse = source(knots * STEP / WORKING_SIDE).reshape(rows, columns, 2).astype(np.float32)
    grid = cv2.resize(coarse, None, fx=STEP, fy=STEP)
    mask = cv2.remap(example.mask.astype(np.uint8) * 255, grid, None, cv2.INTER_LINEAR) > 127
    joints = np.full_like(example.joints, np.nan)
    for index in np.flatnonzero(np.isfinite(example.joints[:, 0])):
        joints[index] = _preimage(grid, coarse, example.joints[index])
    return replace(
        example,
        picture=cv2.remap(
            example.picture, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        ),
        mask=mask,
        joints=joints,
        parts=cv2.remap(example.parts, grid, None, cv2.INTER_NEAREST, borderValue=UNLABELLED),
    )


def _preimage(grid: np.ndarray, coarse: np.ndarray, point: Points) -> Points:
    """Return the pixel that a warp fills from the point: the nearest knot, then its pixels."""

    def nearest(sources: np.ndarray) -> np.ndarray:
        gaps = np.hypot(sources[..., 0] - point[0], sources[..., 1] - point[1])
        return np.array(np.unravel_index(gaps.argmin(), gaps.shape))

    row, column = corner = np.maximum(nearest(coarse) - 1, 0) * STEP
    return (corner + nearest(grid[row : row + 3 * STEP, column : column + 3 * STEP]))[::-1]


def _damaged(mask: Mask, rng: Generator) -> Mask:
    """Return the mask loose, tight or coarse, or with a piece cut out or cut off."""
    result = mask.astype(np.uint8)
    if rng.random() < 0.4:
        soft = cv2.GaussianBlur(result.astype(np.float32), (0, 0), rng.uniform(1, 3.5))
        result = (
            soft > np.clip(rng.uniform(0.2, 0.5) + 0.08 * noise(mask.shape, 25, rng), 0.05, 1)
        ).astype(np.uint8)
    left, top, width, height = cv2.boundingRect(result)
    if rng.random() < 0.1:
        spot = (int(left + width * rng.random()), int(top + height * rng.random()))
        cv2.ellipse(
            result,
            spot,
            (int(rng.integers(4, 22)), int(rng.integers(15, 70))),
            rng.uniform(0, 180),
            0,
            360,
            0,
            -1,
        )
    if rng.random() < 0.06:
        result[top + int(height * rng.uniform(0.82, 0.97)) :] = 0
    if rng.random() < 0.04:
        result[:, : left + int(width * rng.uniform(0.05, 0.2))] = 0
    return result > 0 if result.sum() > 0.6 * mask.sum() else mask


def _restyled(picture: Picture, mask: Mask, rng: Generator) -> Picture:
    style = rng.random()
    if style < 0.08:
        return np.full_like(
            picture, rng.integers(0, 256, 3) if style < 0.03 else rng.choice([0, 0, 255])
        )
    if style < 0.14:
        picture = _posterised(picture, mask, rng)
    saturation = 0 if rng.random() < 0.12 else rng.lognormal(0, 0.3)
    mixing = saturation * np.eye(3) + (1 - saturation) / 3
    if saturation and rng.random() < 0.12:
        mixing = mixing[rng.permutation(3)]
    mixing *= rng.lognormal(0, 0.06, (3, 1)) * rng.lognormal(0, 0.2)
    tones = np.linspace(0, 1, 256) ** rng.lognormal(0, 0.3) * 255
    picture = cv2.LUT(cv2.transform(picture, mixing), tones.astype(np.uint8))
    size = picture.shape[1::-1]
    if rng.random() < 0.15:  # motion
        picture = cv2.blur(picture, (int(rng.integers(3, 10)), int(rng.integers(1, 4))))
    if rng.random() < 0.35:
        scale = rng.uniform(0.25, 0.8)
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.4:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 90))]
        picture = cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], cv2.IMREAD_COLOR)
    return cv2.resize(picture, size)


def _posterised(picture: Picture, mask: Mask, rng: Generator) -> Picture:
    """Return it in a few flat colours, with its edges inked."""
    smooth = cv2.medianBlur(picture, 5)
    samples = smooth[mask]
    palette = samples[rng.integers(len(samples), size=4)].astype(np.int16)
    flat = palette[np.abs(smooth[:, :, None] - palette).sum(axis=3).argmin(axis=2)].astype(np.uint8)
    edges = cv2.Canny(smooth, 60, 140) | cv2.morphologyEx(
        mask.astype(np.uint8), cv2.MORPH_GRADIENT, np.ones((3, 3))
    )
    flat[edges > 0] = 25
    return flat

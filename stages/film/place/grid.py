"""The floor's grid and the backdrop's pixels, ruled over a still."""

import math
from itertools import pairwise

import cv2
import numpy as np
from PIL import Image

from ...geometry.arrays import Floats, Picture
from ...lettering.lines import write_label
from ..camera import Pinhole
from .viewpoint import Viewpoint

LINES = 12  # either side of the middle
FLOOR, AXES, HORIZON, RULER = (0, 230, 255), (255, 230, 0), (255, 70, 200), (255, 255, 255)
GROUND = (20, 20, 20)
_BITS = 4  # of a pixel's fraction


def ruled(picture: Picture, camera: Pinhole, target: Floats, view: Viewpoint | None) -> Image.Image:
    """Return an RGB picture with the floor ruled in metres, and a viewpoint's pixels marked."""
    height, width = picture.shape[:2]
    depth = float(camera.depth(target))
    step = _round_step(depth * width / np.linalg.norm(camera.matrix[0] @ camera.right) / 6)
    counts = np.arange(-LINES, LINES + 1)
    xs, zs = (step * (counts + round(target[axis] / step)) for axis in (0, 2))
    lined = picture.copy()
    segments = [((x, 0, a), (x, 0, b), x) for x in xs for a, b in pairwise(zs)]
    segments += [((a, 0, z), (b, 0, z), z) for z in zs for a, b in pairwise(xs)]
    for start, end, value in segments:
        _line(lined, _pixel(camera, start), _pixel(camera, end), FLOOR if value else AXES)
    horizon = _pixel(camera, camera.position + 1e6 * camera.away)
    if horizon is not None:
        _line(lined, horizon * [0, 1], horizon * [0, 1] + [width, 0], HORIZON)
    image, size = Image.fromarray(lined), max(height / 55, 8)
    taken: list[Floats] = []
    for x, z in sorted(((x, z) for x in xs for z in zs), key=lambda spot: math.hypot(*spot)):
        at = _pixel(camera, (x, 0, z))
        if at is not None and all(
            (np.abs(at - other) > (8 * size, 3 * size)).any() for other in taken
        ):
            taken.append(at)
            write_label(
                image, (at[0], at[1]), f"{x:g}, {z:g}", size, FLOOR, align=0.5, ground=GROUND
            )
    if horizon is not None:
        text = f"horizon: {view.horizon:.0f}" if view else "horizon"
        write_label(image, (width - size, horizon[1]), text, size, HORIZON, align=1, ground=GROUND)
    if view:
        _mark_pixels(image, view.homography(camera), view.size, size)
    return image


def _mark_pixels(image: Image.Image, from_film: Floats, size: tuple[int, int], text: float) -> None:
    """Put a cross at each round pixel of the backdrop, and number those at the top and the left."""
    step = _round_step(max(size) / 10)
    points = np.stack(np.meshgrid(*(np.arange(step, side, step) for side in size)), axis=-1)
    seen = np.dstack([points, np.ones(points.shape[:2])]) @ np.linalg.inv(from_film).T
    at = seen[..., :2] / seen[..., 2:]
    shown = (seen[..., 2] > 0) & ((at > 2 * text) & (at < image.size)).all(axis=-1)
    for row, column in zip(*np.nonzero(shown), strict=True):
        x, y = (round(each) for each in at[row, column])
        for pad, ink in ((1, GROUND), (0, RULER)):
            image.paste(ink, (x - 4 - pad, y - pad, x + 5 + pad, y + 1 + pad))
            image.paste(ink, (x - pad, y - 4 - pad, x + 1 + pad, y + 5 + pad))
        across, down = (f"{each:g}px" for each in points[row, column])
        if not shown[:row, column].any():
            write_label(image, (x, y - 1.3 * text), across, text, RULER, align=0.5, ground=GROUND)
        if not shown[row, :column].any():
            write_label(image, (x + text, y), down, text, RULER, ground=GROUND)


def _round_step(length: float) -> float:
    """Return the nearest of 1, 2 and 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(length))
    return power * min((1, 2, 5, 10), key=lambda each: abs(math.log(each * power / length)))


def _pixel(camera: Pinhole, point: Floats | tuple[float, ...]) -> Floats | None:
    seen = camera.matrix @ (np.array(point) - camera.position)
    return seen[:2] / seen[2] if np.abs(seen[:2]).max() < 1e5 * seen[2] else None


def _line(picture: Picture, start: Floats | None, end: Floats | None, ink: tuple[int, ...]) -> None:
    if start is not None and end is not None:
        ends = (np.rint((each - 0.5) * 2**_BITS).astype(int).tolist() for each in (start, end))
        cv2.line(picture, *ends, ink, 1, cv2.LINE_AA, _BITS)

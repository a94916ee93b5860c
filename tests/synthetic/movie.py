"""Film a figure: project it, light it, put it in the yard and age the picture."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt

from tests.sharing import shared

from .figure import Figure, unit
from .fur import draw_hairs, grow_hairs
from .march import NOWHERE, march, nearest_parts, surface
from .yard import paint_yard

TILT = np.radians(7)  # the camera looks down a little, so far paws stand higher in the frame
TO_CAMERA = np.array([[1, 0, 0], [0, -np.cos(TILT), np.sin(TILT)], [0, np.sin(TILT), np.cos(TILT)]])
SUN = TO_CAMERA @ unit(np.array([0.35, 0.75, 0.65]))
PAN = 160  # cm of yard beside the first frame
FENCE_RISE = 20  # cm, in the picture, from the subject's feet to the fence's


@dataclass(frozen=True)
class Movie:
    pose: Callable[[int], Figure]
    count: int
    width: int
    height: int
    pixels_per_cm: float
    horizon: float  # the row of the subject's feet, as a share of the height
    seed: int
    fps: int = 24

    def scaled(self, factor):
        width, height = round(self.width * factor), round(self.height * factor)
        return replace(self, width=width, height=height, pixels_per_cm=self.pixels_per_cm * factor)

    def joints(self, frame):
        """True joints in pixels, hidden ones too, named as in handles.json."""
        figure = self.pose(frame)
        return {
            name: tuple(self._project(figure, point)[:2].tolist())
            for name, point in figure.joints.items()
        }

    def pivots(self, frame):
        """Every joint of the body plan, with each leg's top at its true hip or shoulder."""
        figure = self.pose(frame)
        true = {name: self._project(figure, point) for name, point in figure.pivots.items()}
        return self.joints(frame) | {name: tuple(at[:2].tolist()) for name, at in true.items()}

    @shared
    def layers(self, frame):
        """{layer: (visible, whole)} as masks. The visible parts tile `mask`."""
        figure, mask = self.pose(frame), self.mask(frame)
        table = self._table(figure)
        depth = march(table, self.height, self.width)
        rows, columns = np.nonzero(depth > NOWHERE)
        owners = np.zeros(depth.shape, int)
        points = np.column_stack([columns, rows, depth[rows, columns]])
        owners[rows, columns] = nearest_parts(table, points)
        # Hairs belong to the nearest skin.
        _, skin = distance_transform_edt(depth == NOWHERE, return_indices=True)
        names = np.array([part.layer for part in figure.parts])
        found = {}
        for name in dict.fromkeys(names.tolist()):
            visible = (names == name)[owners[tuple(skin)]] & mask
            alone = replace(figure, parts=[part for part in figure.parts if part.layer == name])
            found[name] = visible, visible | (mask & (self._layer(alone, lit=False)[..., 3] >= 0.5))
        return found

    @shared
    def mask(self, frame):
        return self._layer(self.pose(frame), lit=False)[..., 3] >= 0.5

    def box(self, frame):
        rows, columns = np.nonzero(self.mask(frame))
        return [int(columns.min()), int(rows.min()), int(columns.max()), int(rows.max())]

    @shared
    def cutout(self, frame):
        """The subject alone, as straight RGBA."""
        layer = self._layer(self.pose(frame), lit=True)
        alpha = layer[..., 3:]
        return _bytes(np.dstack([layer[..., :3] / np.maximum(alpha, 1e-6), 255 * alpha]))

    @shared
    def picture(self, frame):
        figure = self.pose(frame)
        layer = self._layer(figure, lit=True)
        backdrop = self._backdrop(figure) * self._shadow(figure)[..., None]
        return self._age(layer[..., :3] + backdrop * (1 - layer[..., 3:]), frame)

    def _project(self, figure, points):
        centre = (self.width / 2, self.height * self.horizon, 0)
        return (points - (figure.camera_x, 0, 0)) @ TO_CAMERA.T * self.pixels_per_cm + centre

    def _table(self, figure):
        scale = self.pixels_per_cm
        rows = [
            (
                *self._project(figure, part.start),
                *self._project(figure, part.end),
                *np.multiply(part.radii, scale),
                *TO_CAMERA @ part.thin_axis,
                *(part.thickness, part.blend * scale, *part.colour, part.gloss),
            )
            for part in figure.parts
        ]
        return np.array(rows)

    def _layer(self, figure, lit):
        """The subject as premultiplied RGBA: colour to 255, alpha to 1."""
        table = self._table(figure)
        depth = march(table, self.height, self.width)
        rows, columns = np.nonzero(depth > NOWHERE)
        skin = np.zeros((self.height, self.width, 4), np.float32)
        skin[rows, columns, 3] = 1
        if lit:
            points = np.column_stack([columns, rows, depth[rows, columns]])
            skin[rows, columns, :3] = _light(*surface(table, points, SUN, 4 * self.pixels_per_cm))
        roots, tips, shades = grow_hairs(figure.parts, self.seed)
        roots, tips = self._project(figure, roots), self._project(figure, tips)
        coat = draw_hairs(skin, depth, roots, tips, shades, 1.6 * self.pixels_per_cm)
        return cv2.GaussianBlur(coat, None, 0.5)

    def _backdrop(self, figure):
        scale = self.pixels_per_cm
        fence_foot = round(self.height * self.horizon - FENCE_RISE * scale)
        yard = paint_yard(
            self.width + round(PAN * scale), self.height, scale, fence_foot, self.seed
        )
        centre = (self.width / 2 + (figure.camera_x + 10) * scale, (self.height - 1) / 2)
        return cv2.getRectSubPix(yard, (self.width, self.height), centre)

    def _shadow(self, figure):
        light = np.ones((self.height, self.width), np.float32)
        for part in figure.parts:
            ends = [(x - 0.2 * y, 0, z - 0.2 * y) for x, y, z in (part.start, part.end)]
            start, end = self._project(figure, np.array(ends))[:, :2].astype(int).tolist()
            cv2.line(light, start, end, 0.5, round(0.6 * max(part.radii) * self.pixels_per_cm) + 1)
        return cv2.GaussianBlur(light, None, 2.5 * self.pixels_per_cm, sigmaY=self.pixels_per_cm)

    def _age(self, picture, frame):
        """A soft lens, dark corners, faded dyes, flicker and grain."""
        rng = np.random.default_rng([self.seed, frame])
        picture = cv2.GaussianBlur(picture, None, rng.uniform(0.45, 0.7))
        y, x = np.ogrid[-1 : 1 : self.height * 1j, -1 : 1 : self.width * 1j]
        exposure = (1 - 0.14 * (x**2 + y**2) ** 1.5) * rng.normal(1, 0.018)
        grain = cv2.GaussianBlur(rng.normal(0, 8, picture.shape[:2]), None, 0.7)
        return _bytes(picture * exposure[..., None] * (0.98, 0.94, 0.86) + 13 + grain[..., None])


def _light(normals, materials, sunlight, sky):
    sun = np.clip(0.15 + 0.85 * normals @ SUN, 0, 1) * np.clip(sunlight, 0, 1)
    ambient = (0.54 - 0.1 * normals[:, 1]) * (0.55 + 0.45 * np.clip(sky, 0, 1))
    glint = np.clip(normals @ unit(SUN + np.array([0, 0, 1])), 0, 1) ** 40 * materials[:, 3]
    light = np.outer(sun, (0.56, 0.53, 0.46)) + np.outer(ambient, (0.98, 1.0, 1.04))
    return materials[:, :3] * light + 220 * glint[:, None]


def _bytes(values):
    return np.clip(np.rint(values), 0, 255).astype(np.uint8)

"""The set at one moment: where its faces are, and the light on them and among them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Floats, Picture
from .lights import GAMMA, SIDE_SKY, Source, linear
from .settings import ScenerySettings
from .shapes import hole_bounds, motion_of
from .stage import Stage
from .textures import halvings

TEXELS = "texels.bin"
BODY_WRAP = 1.6
# Light multiplies a colour in full up to the first number, and never by more than the second.
SURFACE_RANGE = (1.0, 1.4)
BODY_RANGE = (0.85, 1.15)  # found pixels were exposed once already


class LitSet:
    """Call `arrange` first. Light is a multiplier for gamma-encoded colour."""

    def __init__(self, settings: ScenerySettings, folder: Path) -> None:
        self.settings = settings
        self._stage = Stage(settings)
        self._folder = folder
        self.forget_texels()
        self.levels, self.repeats, self._baked, self._reached = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="c"))
            for name in ("levels", "repeats", "amounts", "reached")
        )
        self.pieces = [settings.pieces[face.piece] for face in self._stage.faces]
        self.holes = [np.reshape(hole_bounds(piece), (-1, 2, 2)) for piece in self.pieces]
        self._at_rest = np.reshape(
            [(face.origin, face.across, face.down, face.normal) for face in self._stage.faces],
            (-1, 4, 3),
        )
        self._sources = [Source(light) for light in settings.lights.values()]
        self._colours = np.array([linear(light.colour) for light in settings.lights.values()])
        self._shown: dict[str, tuple[NDArray[np.uint32], NDArray[np.int64]]] = {}
        self._grids: dict[int, tuple[Floats, Floats]] = {}
        self._amounts: dict[int, NDArray[np.float32]] = {}
        self._arranged: tuple[object, object] = (None, None)

    def forget_texels(self) -> None:
        """Map them anew, which frees the pages that have been read."""
        self.texels = np.asarray(np.memmap(self._folder / TEXELS, np.uint32, "c"))

    def arrange(self, states: Mapping[str, list[float]], levels: Mapping[str, float]) -> None:
        """Move the pieces by their swing and shift, and set the lights' levels."""
        if states != self._arranged[0]:
            self._move({n: motion_of(self.settings.pieces[n], s) for n, s in states.items()})
        if levels != self._arranged[1]:
            powers = self._colours * [[levels[name]] for name in self.settings.lights]
            self._powers = powers.astype(np.float32)
            self._lights: dict[int, NDArray[np.float32]] = {}
        if (states, levels) != self._arranged:
            self._among: dict[bytes, NDArray[np.float32]] = {}
        self._arranged = (states, levels)

    def show(self, piece: str, picture: Picture) -> None:
        """Stretch straight RGBA over a piece from now on, in place of its surface."""
        scales = list(halvings(picture))
        offsets = np.cumsum([0, *(scale.size // 4 for scale in scales[:-1])])
        sizes = np.array([scale.shape[1::-1] for scale in scales]) - 1
        texels = np.concatenate([scale.view(np.uint32).ravel() for scale in scales])
        self._shown[piece] = texels, np.column_stack([offsets, sizes])

    def texture_of(self, index: int) -> tuple[NDArray[np.uint32], NDArray[np.int64], Floats]:
        """Return a face's texels, its scales among them, and how often it repeats."""
        painted = self.texels, self.levels[index]
        return *self._shown.get(self._stage.faces[index].piece, painted), self.repeats[index]

    def light_on(self, index: int) -> NDArray[np.float32]:
        """(rows, columns, 4) over one face. The fourth is 1, for alpha."""
        glow = self.pieces[index].glow
        if isinstance(glow, str):
            power = self._powers[list(self.settings.lights).index(glow)]
            return _exposed(np.tile(power[:, None], 4)).reshape(2, 2, 4)
        if glow:
            return np.full((2, 2, 4), [*[glow ** (1 / GAMMA)] * 3, 1], np.float32)
        if index not in self._traced:
            self._traced.add(index)
            amounts = self._amounts_on(index)
            if index in self._amounts and not np.array_equal(amounts, self._amounts[index]):
                self._lights.pop(index, None)
            self._amounts[index] = amounts
        if index not in self._lights:
            light = _exposed(self._powers.T @ self._amounts[index])
            self._lights[index] = light.reshape(*self._stage.grids[index], 4)
        return self._lights[index]

    def light_among(self, points: Floats, normal: Floats) -> NDArray[np.float32]:
        """(k, 4) on a rounded body at these points."""
        if (key := points.tobytes() + normal.tobytes()) not in self._among:
            normals = np.tile(normal, (len(points), 1))
            amounts = [
                each.shine(points, normals, self._blocks, BODY_WRAP)[0] for each in self._sources
            ]
            self._among[key] = _exposed(self._powers.T @ amounts, BODY_RANGE)
        return self._among[key]

    def _move(self, motions: dict[str, Floats]) -> None:
        self._motions = {
            index: motions[face.piece]
            for index, face in enumerate(self._stage.faces)
            if face.piece in motions
        }
        self.faces = self._at_rest.copy()  # each is its origin, across, down and normal
        for index, motion in self._motions.items():
            self.faces[index] = self.faces[index] @ motion[:3, :3].T
            self.faces[index, 0] += motion[:3, 3]
        self._moving_blocks = self._stage.moving_blocks(motions)
        self._blocks = np.concatenate([self._stage.fixed_blocks, self._moving_blocks])
        self._traced: set[int] = set()  # the faces whose amounts are up to date

    def _amounts_on(self, index: int) -> NDArray[np.float32]:
        """(lights, points). On a fixed face, only rays known to get through are traced again."""
        span = self._stage.span(index)
        if not self._motions:
            return self._baked[:, span]
        if index not in self._grids:
            points = self._stage.points_on(index)
            self._grids[index] = points, np.tile(self._at_rest[index, 3], (len(points), 1))
        (points, normals), amounts = self._grids[index], self._baked[:, span].copy()
        if (motion := self._motions.get(index)) is not None:
            points, normals = points @ motion[:3, :3].T + motion[:3, 3], normals @ motion[:3, :3].T
        for source, light, reached in zip(self._sources, amounts, self._reached, strict=True):
            if motion is None:
                source.shade(points, normals, self._moving_blocks, light, reached[span])
            elif source.light.kind != "ambient":
                light[:] = source.shine(points, normals, self._blocks)[0]
        return amounts


@cache
def daylit() -> float:
    """Return what ambient light of level 1 multiplies an actor's colours by."""
    return float(_exposed(np.full((1, 4), SIDE_SKY, np.float32), BODY_RANGE)[0, 0])


def _exposed(
    light: NDArray[np.float32], limits: tuple[float, float] = SURFACE_RANGE
) -> NDArray[np.float32]:
    """Gamma-encode light, rolling off the brightest as film does: (3, k) to (k, 4)."""
    knee, brightest = limits
    encoded = light ** np.float32(1 / GAMMA)
    excess = np.maximum(encoded.max(axis=0) - knee, 0)
    # All channels alike, or orange light would turn yellow-green as its red ran out first.
    encoded *= 1 - excess * excess / ((excess + (brightest - knee)) * (knee + excess))
    return np.stack([*encoded, np.ones_like(excess)], axis=1)

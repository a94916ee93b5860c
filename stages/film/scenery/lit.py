"""The set at one moment: where its faces are, and the light on them and among them."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from .lights import GAMMA, all_sources, light_at, linear
from .settings import ScenerySettings
from .shapes import motion_of
from .stage import Stage

BODY_WRAP = 1.6
BRIGHTEST = 1.7  # what a surface's colour is multiplied by, at most


class LitSet:
    """Call `arrange` first. Light is a multiplier for gamma-encoded colour."""

    def __init__(self, settings: ScenerySettings, folder: Path) -> None:
        self.settings = settings
        self.stage = Stage(settings)
        self.texels, self.levels, self._reached, self._baked = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="c"))
            for name in ("texels", "levels", "reached", "amounts")
        )
        self._colours = np.array([linear(light.colour) for light in settings.lights.values()])
        self._states: Mapping[str, list[float]] | None = None

    def arrange(self, states: Mapping[str, list[float]], levels: Mapping[str, float]) -> None:
        """Move the pieces by their swing and shift, and set the lights' levels."""
        if states != self._states:
            self._states = states
            self._move({n: motion_of(self.settings.pieces[n], s) for n, s in states.items()})
        self._powers = self._colours * [[levels[name]] for name in self.settings.lights]

    def light_on(self, index: int) -> NDArray[np.float32]:
        """(rows, columns, 3) over one face."""
        glow = self.settings.pieces[self.faces[index].piece].glow
        if isinstance(glow, str):
            return _exposed(
                np.tile(self._powers[list(self.settings.lights).index(glow)], (2, 2, 1))
            )
        if glow:
            return np.full((2, 2, 3), glow ** (1 / GAMMA), np.float32)
        if index not in self._amounts:
            self._amounts[index] = self._amounts_on(index)
        light = self._amounts[index].T @ self._powers.astype(np.float32)
        return _exposed(light).reshape(*self.stage.grids[index], 3)

    def light_among(self, points: Floats, normal: Floats) -> NDArray[np.float32]:
        """(k, 3) on a rounded body at these points."""
        normals = np.tile(normal, (len(points), 1))
        amounts = [
            light_at(light, points, normals, self._blocks, all_sources(len(points)), BODY_WRAP)
            for light in self.settings.lights.values()
        ]
        return _exposed(np.transpose(amounts) @ self._powers)

    def _move(self, motions: dict[str, Floats]) -> None:
        self.faces = [
            face.moved(motions[face.piece]) if face.piece in motions else face
            for face in self.stage.faces
        ]
        self._moving_blocks = self.stage.moving_blocks(motions)
        self._blocks = np.concatenate([self.stage.fixed_blocks, self._moving_blocks])
        self._amounts: dict[int, NDArray[np.float32]] = {}

    def _amounts_on(self, index: int) -> NDArray[np.float32]:
        """(lights, points). On a fixed face, only rays known to get through are traced again."""
        face, span = self.faces[index], self.stage.span(index)
        amounts = self._baked[:, span].copy()
        moves = face.piece in self.settings.moving
        if not moves and not len(self._moving_blocks):
            return amounts
        points = self.stage.points_on(face, index)
        normals = np.tile(face.normal, (len(points), 1))
        for row, light in enumerate(self.settings.lights.values()):
            if moves and light.kind != "ambient":
                amounts[row] = light_at(
                    light, points, normals, self._blocks, all_sources(len(points))
                )
            elif light.kind in ("opening", "lamp") and amounts[row].any():
                reached = self._reached[row, span].copy()
                amounts[row] = light_at(light, points, normals, self._moving_blocks, reached)
        return amounts


def _exposed(light: NDArray[np.floating]) -> NDArray[np.float32]:
    """Unchanged up to 1, then rolling off as film does."""
    encoded = light.astype(np.float32) ** np.float32(1 / GAMMA)
    excess = np.maximum(encoded - 1, 0)
    return encoded - excess * excess / (excess + np.float32(BRIGHTEST - 1))

"""Draw a cue's frames."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from rigc.raster import Textures, draw_layer
from rigc.runtime import load_draws

from ...geometry.arrays import Picture
from ...geometry.easing import smoothstep
from ...plumbing.files import read_png
from ..camera import Pinhole
from ..cue import ATLAS, DRAWS, Moment, actor_folder, read_moments
from ..scenery.lit import LitSet
from ..score.tracks import progress
from .actors import DrawnActor
from .backdrop import backdrops
from .develop import Developer
from .plate import Plate
from .settings import RenderSettings
from .text import Lettering

PROBES_A_SIDE = 12
LUMA = np.array([0.18259, 0.61423, 0.06201, 0])


@dataclass(frozen=True)
class Frame:
    number: int
    planes: NDArray[np.uint8]  # valid until the next frame is drawn
    # For each actor on stage: its area, the area in sight, and probes of [x, y, luma, luma behind].
    # None under the end card.
    sightings: dict[str, dict[str, Any]] | None


class Painter:
    """`files` holds a cue and the scenery, and may hold a backdrop, a card and a font."""

    def __init__(self, settings: RenderSettings, files: Mapping[str, Path]) -> None:
        self._settings, self._files = settings, files
        size = settings.format.pixels
        self._moments = read_moments(files["cue"])
        names = {name for moment in self._moments for name in moment.actors}
        folders = {name: actor_folder(files["cue"], name) for name in names}
        self._draws = {name: load_draws(folder / DRAWS) for name, folder in folders.items()}
        self._textures = {name: Textures(folder / ATLAS) for name, folder in folders.items()}
        self._scenery = LitSet(settings.scenery, files["scenery"])
        self._plate = Plate(size)
        self._plate_shows: Sequence[object] = ()
        self._pixels = np.empty_like(self._plate.pixels)
        self._titles = [Lettering(title, files.get("font"), size) for title in settings.titles]
        self._card = read_png(files["card"], "RGBA") if settings.card else None
        self._developer = Developer(settings)

    def frames(self) -> Iterator[Frame]:
        behind = backdrops(self._settings, self._files.get("backdrop"))
        for index, (moment, backdrop) in enumerate(zip(self._moments, behind, strict=False)):
            if self._settings.still in (None, moment.frame):
                yield self._frame(index, moment, *backdrop)

    def _frame(self, index: int, moment: Moment, backdrop_number: int, backdrop: Picture) -> Frame:
        time, card = moment.frame / self._settings.format.fps, self._settings.card
        scene = 1 - smoothstep(progress(time, card.at, card.at + card.fade)) if card else 1
        figures: dict[str, DrawnActor] = {}
        in_sight: dict[str, float] = {}
        if scene:
            camera = self._camera(moment)
            self._restore_plate(moment, camera, backdrop_number, backdrop)
            figures = self._figures(index, moment, camera)
            in_sight = self._lay_actors(figures)
        if self._card is not None and scene < 1:
            cv2.addWeighted(self._pixels, scene, self._card, 1 - scene, 0, dst=self._pixels)
        self._lay_titles(time)
        planes = self._developer.develop(self._pixels, moment.frame, scene)
        sightings = {
            name: {
                "area": round(figure.area, 1),
                "in_sight": round(in_sight.get(name, 0), 1),
                "probes": self._probes(figure, moment.frame, planes) if scene == 1 else [],
            }
            for name, figure in figures.items()
        }
        return Frame(moment.frame, planes, sightings if scene else None)

    def _camera(self, moment: Moment) -> Pinhole:
        form = self._settings.format
        return Pinhole.aimed(moment.camera, (form.size[0] * form.scale, form.size[1] * form.scale))

    def _restore_plate(self, moment: Moment, camera: Pinhole, number: int, behind: Picture) -> None:
        shows = (moment.camera, moment.pieces, moment.lights, number)
        if shows != self._plate_shows:
            self._plate_shows = shows
            self._scenery.arrange(moment.pieces, moment.lights)
            self._plate.draw(behind, self._scenery, camera, self._settings.look.bloom)
        self._pixels[:] = self._plate.pixels

    def _figures(self, index: int, moment: Moment, camera: Pinhole) -> dict[str, DrawnActor]:
        form = self._settings.format
        to_pixels = form.scale * np.array([[1.0, 0, 0], [0, -1, form.size[1]]])
        figures = {}
        for name, mark in moment.actors.items():
            draws, textures = self._draws[name][index], self._textures[name]
            figures[name] = DrawnActor(
                mark, draw_layer(draws, textures, to_pixels, form.pixels), camera
            )
        return figures

    def _lay_actors(self, figures: dict[str, DrawnActor]) -> dict[str, float]:
        drawn = [name for name, figure in figures.items() if figure.area]
        drawn.sort(key=lambda name: -figures[name].distance)
        for name in drawn:
            figures[name].lay_shadow(self._pixels, self._plate)
        return {name: figures[name].lay(self._pixels, self._plate, self._scenery) for name in drawn}

    def _lay_titles(self, time: float) -> None:
        for lettering in self._titles:
            title = lettering.title
            if title.at <= time < title.until:
                edge = min(time - title.at, title.until - time)
                lettering.lay(self._pixels, smoothstep(progress(edge, 0, title.fade)))

    def _probes(self, figure: DrawnActor, frame: int, planes: NDArray[np.uint8]) -> list[list[int]]:
        """Pixels that the actor fills, by which it can be looked for in the encoded film."""
        alpha = figure.layer.pixels[..., 3]
        down, across = (side // PROBES_A_SIDE + 1 for side in alpha.shape)
        rows, columns = np.nonzero(alpha[::down, ::across] > 0.9)
        xs, ys = figure.layer.x + columns * across, figure.layer.y + rows * down
        change = (self._pixels[ys, xs] @ LUMA) - (self._plate.pixels[ys, xs] @ LUMA)
        behind = planes[ys, xs] - change * self._developer.gain(frame, xs, ys)
        return np.column_stack([xs, ys, planes[ys, xs], behind]).round().astype(int).tolist()

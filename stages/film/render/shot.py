"""Draw one shot's frames within a segment: its backdrop, its set and its actors."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np

from rigc.raster import Textures
from rigc.runtime import load_draws

from ...geometry.arrays import Picture
from ..camera import Pinhole
from ..cue import ATLAS, DRAWS, Moment, actor_folder, read_moments
from ..layout import SCREEN
from ..place.caster import ShadowCaster
from ..place.painter import PlacePainter
from ..scenery.lit import LitSet
from .actors import DrawnActor
from .backdrop import backdrops
from .cutout import Cutter
from .screens import screen_pictures
from .setting import DrawnSet
from .settings import Excerpt, Format

# A camera that has not moved stays the same object, by which actors' planes are kept.
_aimed = lru_cache(maxsize=2)(Pinhole.aimed)


class ShotPainter:
    """`files` holds the excerpt's cue and scenery, and may hold its backdrop, place and videos."""

    def __init__(
        self, excerpt: Excerpt, form: Format, bloom: float, files: Mapping[str, Path]
    ) -> None:
        self.excerpt, self._format, self._bloom = excerpt, form, bloom
        self._moments = read_moments(files["cue"])
        names = {name for moment in self._moments for name in moment.actors}
        folders = {name: actor_folder(files["cue"], name) for name in names}
        self._draws = {name: load_draws(folder / DRAWS) for name, folder in folders.items()}
        self._textures = {name: Textures(folder / ATLAS) for name, folder in folders.items()}
        self._scenery = LitSet(excerpt.scenery, files["scenery"])
        self._backdrops = backdrops(excerpt.backdrop, form, files.get("backdrop"))
        self._screens = {
            key.removeprefix(SCREEN): screen_pictures(folder)
            for key, folder in files.items()
            if key.startswith(SCREEN)
        }
        self._place = PlacePainter(files["place"], form.pixels) if "place" in files else None
        self._pictured = "backdrop" in files
        facts = self._place.facts if self._place else None
        self._caster = excerpt.shadows and ShadowCaster(excerpt.shadows, facts, form.pixels)
        self._to_pixels = form.scale * np.array([[1.0, 0, 0], [0, -1, form.size[1]]])
        self._passed = 0  # frames of the backdrop and of the videos
        self._setting_shows: Sequence[object] = ()
        self.setting = DrawnSet(form.pixels)
        self.pixels = np.empty_like(self.setting.pixels)
        self.figures: dict[str, DrawnActor] = {}
        self.in_sight: dict[str, float] = {}  # each actor's area that the set does not hide

    def draw(self, frame: int) -> None:
        """Fill `pixels`, `figures` and `in_sight`. Frames come in order, and may be skipped."""
        index = frame - self.excerpt.first
        moment, form = self._moments[index], self._format
        backdrop = next(islice(self._backdrops, index - self._passed, None))
        for piece, pictures in self._screens.items():
            self._scenery.show(piece, next(islice(pictures, index - self._passed, None)))
        self._passed = index + 1
        size = (form.size[0] * form.scale, form.size[1] * form.scale)
        camera = _aimed(tuple(moment.camera), size)
        if self._place:
            self._place.look(camera)
        self._restore_setting(moment, camera, *backdrop)
        self.figures = {}  # frees the last frame's cut-outs first
        self.figures = self._figures(index, moment, camera)
        self._cast_shadows(index, moment, camera)
        self.in_sight = self._lay_actors(self.figures)
        for figure in self.figures.values():
            figure.behind = self.setting.pixels[tuple(figure.filled.T)]

    def _restore_setting(
        self, moment: Moment, camera: Pinhole, number: int, behind: Picture
    ) -> None:
        shows = (moment.camera, moment.pieces, moment.lights, number)
        if self._screens or shows != self._setting_shows:
            self._setting_shows = shows
            self._scenery.arrange(moment.pieces, moment.lights)
            behind = self._place.seen(behind) if self._place and self._pictured else behind
            self.setting.draw(behind, self._scenery, camera, self._bloom)
        self.pixels[:] = self.setting.pixels

    def _figures(self, index: int, moment: Moment, camera: Pinhole) -> dict[str, DrawnActor]:
        cut, figures = Cutter(self._to_pixels, self._format.pixels).cut, {}
        for name, mark in moment.actors.items():
            dressing = (
                self._place.dressing(name, mark, camera, moment.frame) if self._place else None
            )
            pad = dressing.margin if dressing else 0
            cutout = cut(self._draws[name][index], self._textures[name], pad)
            figures[name] = DrawnActor(mark, cutout, camera, dressing)
        return figures

    def _cast_shadows(self, index: int, moment: Moment, camera: Pinhole) -> None:
        if self._caster:
            self._caster.clear()
            for name, mark in moment.actors.items():
                drawing = (self._draws[name][index], self._textures[name], self._to_pixels)
                self._caster.lay(self.pixels, self.setting.cover, camera, mark, drawing)

    def _lay_actors(self, figures: dict[str, DrawnActor]) -> dict[str, float]:
        drawn = [name for name, figure in figures.items() if figure.area]
        drawn.sort(key=lambda name: -figures[name].distance)
        for name in drawn:
            figures[name].lay_shadow(self.pixels, self.setting, casts=bool(self._caster))
        if self._place:
            self._place.uncover(self.pixels, self.setting.pixels)
        return {name: figures[name].lay(self.pixels, self.setting, self._scenery) for name in drawn}

"""Draw a segment's frames: its shots, cut or dissolved together, then the card and the titles."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Picture
from ...geometry.easing import smoothstep
from ..layout import excerpt_files
from ..score.tracks import progress
from .card_pages import CardPages
from .develop import Developer
from .grade import Grader
from .settings import Excerpt, RenderSettings
from .shot import ShotPainter
from .text import Lettering

# Past this many pixels being mixed, each shot is drawn from nothing and then freed.
MOST_KEPT = 4096 * 4096
LUMA = np.array([0.18259, 0.61423, 0.06201, 0])


@dataclass(frozen=True)
class Frame:
    number: int
    planes: NDArray[np.uint8]  # valid until the next frame is drawn
    # By shot, for each actor on stage: its area, the area in sight, and probes as
    # four lists: x, y, luma and luma behind. None under the end card.
    sightings: dict[str, dict[str, dict[str, Any]]] | None


@dataclass(frozen=True, eq=False)
class LaidActor:
    """What is kept of a `DrawnActor`, once its cut-out has been laid."""

    area: float
    in_sight: float
    filled: NDArray[np.intp]
    behind: Picture


@dataclass(frozen=True, eq=False)
class DrawnShot:
    excerpt: Excerpt
    pixels: Picture  # valid until the next frame is drawn
    sightings: dict[str, LaidActor]


class Mixer:
    """Cuts and dissolves between a segment's shots. Only those on screen are held in memory."""

    def __init__(self, settings: RenderSettings, files: Mapping[str, Path]) -> None:
        self._settings, self._files = settings, files
        self._painters: dict[int, ShotPainter] = {}

    def draw(self, frame: int) -> list[tuple[DrawnShot, float]]:
        """Return the one or two shots that are on screen, drawn, each with its share."""
        settings = self._settings
        seen = [index for index, each in enumerate(settings.excerpts) if frame in each.frames]
        self._painters = {index: each for index, each in self._painters.items() if index in seen}
        card = settings.card is not None and frame / settings.format.fps > settings.card.at
        keep = (len(seen) + card) * math.prod(settings.format.pixels) <= MOST_KEPT
        *leaving, coming = (self._drawn(index, frame, keep) for index in seen)
        share = progress(frame / settings.format.fps, *coming.excerpt.dissolve)
        return [*((shot, 1 - share) for shot in leaving), (coming, share)]

    def _drawn(self, index: int, frame: int, keep: bool) -> DrawnShot:
        settings, files = self._settings, excerpt_files(self._files, index)
        painter = self._painters.pop(index, None) or ShotPainter(
            settings.excerpts[index], settings.format, settings.look.bloom, files
        )
        painter.draw(frame)
        if keep:
            self._painters[index] = painter
        sightings = {
            name: LaidActor(each.area, painter.in_sight.get(name, 0), each.filled, each.behind)
            for name, each in painter.figures.items()
        }
        return DrawnShot(painter.excerpt, painter.pixels, sightings)


def dissolved(layers: Sequence[tuple[Picture, float]]) -> Picture:
    """Return the sum of some pictures, each by its share. One alone is returned itself."""
    (pixels, weight), *others = layers
    for other, share in others:
        pixels, weight = np.asarray(cv2.addWeighted(pixels, weight, other, share, 0)), 1
    return pixels


class Painter:
    """`files` holds the cue and each excerpt's files, and may hold a card and a font."""

    def __init__(self, settings: RenderSettings, files: Mapping[str, Path]) -> None:
        self._settings = settings
        size = settings.format.pixels
        self._mixer = Mixer(settings, files)
        self._grader = Grader(settings.grade)
        self._titles = [Lettering(title, files.get("font"), size) for title in settings.titles]
        self._card = CardPages(files["card"]) if settings.card else None
        self._developer = Developer(settings)

    def frames(self) -> Iterator[Frame]:
        return map(self._frame, self._settings.frames)

    def _frame(self, frame: int) -> Frame:
        time, card = frame / self._settings.format.fps, self._settings.card
        scene = 1 - smoothstep(progress(time, card.at, card.at + card.fade)) if card else 1
        shots = self._mixer.draw(frame) if scene else []
        for shot, _ in shots:
            self._grader.tone(shot.pixels)
        pixels = self._mixed(shots, scene, time)
        self._lay_titles(pixels, time)
        planes = self._developer.develop(self._grader.colour(pixels), frame, scene)
        sightings = {
            shot.excerpt.shot: {
                name: {
                    "area": round(figure.area, 1),
                    "in_sight": round(figure.in_sight, 1),
                    "probes": self._probes(figure, shot, shots, frame, planes)
                    if scene == 1
                    else [],
                }
                for name, figure in shot.sightings.items()
            }
            for shot, _ in shots
        }
        return Frame(frame, planes, sightings if scene else None)

    def _mixed(self, shots: list[tuple[DrawnShot, float]], scene: float, time: float) -> Picture:
        """With one shot and no card, this is that shot's own picture."""
        layers = [(shot.pixels, share * scene) for shot, share in shots]
        if self._card is not None and scene < 1:
            layers.append((self._card.at(time), 1 - scene))
        return dissolved(layers)

    def _lay_titles(self, pixels: Picture, time: float) -> None:
        for lettering in self._titles:
            title = lettering.title
            if title.at <= time < title.until:
                edge = min(time - title.at, title.until - time)
                lettering.lay(pixels, smoothstep(progress(edge, 0, title.fade)))

    def _probes(
        self,
        figure: LaidActor,
        shot: DrawnShot,
        shots: list[tuple[DrawnShot, float]],
        frame: int,
        planes: NDArray[np.uint8],
    ) -> list[list[int]]:
        """Pixels that the actor fills, by which it can be looked for in the encoded film."""
        ys, xs = figure.filled.T
        drawn = shot.pixels[None, ys, xs]
        if len(shots) > 1:  # a shot that is alone on screen has been coloured in place
            drawn = self._grader.colour(drawn)
        bare = self._grader.colour(self._grader.tone(figure.behind[None]))
        change = (drawn[0] @ LUMA - bare[0] @ LUMA) * dict(shots)[shot]
        behind = planes[ys, xs] - change * self._developer.gain(frame, xs, ys)
        return np.array([xs, ys, planes[ys, xs], behind]).round().astype(int).tolist()

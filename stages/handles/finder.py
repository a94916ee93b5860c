"""Reading a frame either way round.

Every rule is written for a subject that faces right. One that faces left is mirrored first.
"""

import math
from dataclasses import replace
from functools import cache, cached_property

import cv2
import numpy as np

from ..geometry.arrays import Floats, Mask, Picture
from ..plumbing.errors import Refusal
from ..settings.model import Point
from . import biped
from .axis import Axis, trunk_centre
from .corrections import onto_mask
from .cues import probability
from .facing import facing_odds, frontal_odds
from .figure import Figure, make_figure
from .frontal import read_front
from .quadruped import read_side
from .reading import Reading
from .settings import Line

STEPS = 64  # joints are rounded to 1/64 px, which a mirrored frame holds exactly too
FACE_FIRST = 0.7  # the chance that an animal seen end on shows its face; its outline cannot tell


class Finder:
    def __init__(
        self,
        mask: Mask,
        picture: Picture,
        body: str,
        cuts: tuple[Line, ...],
        given: dict[str, Point],
    ) -> None:
        self.mask, self.picture, self.body, self.cuts, self.given = mask, picture, body, cuts, given
        self.axis = cache(self._axis)
        self.read = cache(self._read)

    @cached_property
    def leans_left(self) -> bool:
        """Choose between a frame and its mirror image by a measure that mirroring negates."""
        left, top, width, height = cv2.boundingRect(self.mask.astype(np.uint8))
        crop = np.s_[top : top + height, left : left + width]
        offsets = 2 * np.arange(width) - (width - 1)
        if moment := self.mask[crop].sum(axis=0) @ offsets:
            return bool(moment < 0)
        # A balanced shape, such as a slanted bar, may still differ from its mirror image.
        pixels = np.dstack([self.mask[crop], self.picture[crop]])
        return pixels.tobytes() < pixels[:, ::-1].tobytes()

    def guess_facing(self) -> tuple[str, float]:
        """Return left, right or front, and the chance that it is right."""
        right, left = self.read("right"), self.read("left")
        if self.body == "biped":
            sideways = (biped.rightward_odds(right) - biped.rightward_odds(left)) / 2
            frontal = (biped.frontal_odds(right) + biped.frontal_odds(left) - abs(sideways)) / 2
        else:
            sideways = facing_odds(right, left)
            frontal = (frontal_odds(right) + frontal_odds(left)) / 2
        if "nose" in self.given:
            ahead = _head_ahead(right) - _head_ahead(left)
            if abs(ahead) > 2:
                return "right" if ahead > 0 else "left", 1.0
        if frontal > 0 or not sideways:
            return "front", probability(frontal) * (1 if self.body == "biped" else FACE_FIRST)
        return "right" if sideways > 0 else "left", probability(-frontal) * probability(
            abs(sideways)
        )

    def given_in(self, figure: Figure) -> dict[str, Floats]:
        return {name: figure.from_frame(point) for name, point in self.given.items()}

    def in_frame(self, figure: Figure, joints: dict[str, Floats]) -> dict[str, Point]:
        """Return the joints in the frame's pixels, each on the mask. Given ones are left exact."""
        mirrored = figure.scale[0] < 0
        mask, last = self.mask[:, ::-1] if mirrored else self.mask, self.mask.shape[1] - 1
        found = {}
        for name, point in joints.items():
            x, y = figure.to_frame(figure.pull_inside(point))
            x, y = onto_mask(mask, (_rounded(last - x if mirrored else x), _rounded(y)))
            found[name] = (last - x if mirrored else x, y)
        return found | self.given

    def _axis(self, mirrored: bool) -> Axis:
        if mirrored != self.leans_left:
            return self.axis(self.leans_left).mirrored()
        figure = make_figure(self.mask, self.picture, self.cuts, mirrored=mirrored)
        axis = Axis(figure, trunk_centre(figure))
        if not axis.branches:
            raise Refusal("handles", "The mask is scattered specks. Correct this frame's mask.")
        return axis

    def _read(self, facing: str) -> Reading:
        frontal = facing == "front"
        axis = self.axis(self.leans_left if frontal else facing == "left")
        tip = self.given_in(axis.figure).get("crown" if self.body == "biped" else "nose")
        head = None if tip is None else axis.route_to(tip)
        if self.body == "biped":
            return replace(biped.read_person(axis, head), frontal=frontal)
        return read_front(axis, head) if frontal else read_side(axis, head)


def _rounded(value: float) -> float:
    """Round off centre, so that the last bit of a float cannot decide which way a half goes."""
    return math.floor(STEPS * value + 0.4567) / STEPS


def _head_ahead(reading: Reading) -> float:
    return float(reading.head.tip[0] - reading.axis.root[0]) / reading.axis.figure.radius

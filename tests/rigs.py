"""Rig a picture in this process, stage by stage. Each stage runs when it is first asked for."""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import numpy as np
from foundrig.handles.find import find_anatomy
from foundrig.layers.make import make_layers
from foundrig.mesh.settings import DEFAULT_VERTICES
from foundrig.mesh.sheets import build_sheets
from foundrig.model.anatomy import Anatomy
from foundrig.puppet.build import build_character
from foundrig.puppet.settings import Budget
from foundrig.settings.plans import read_plan
from foundrig.weights.bbw import solve_bbw
from foundrig.weights.pins import pin_handles

from tests.shapes import table, table_anatomy, table_layers
from tests.sharing import shared
from tests.synthetic import DOG, PERSON

_SUBJECTS = {
    "dog": (DOG, 0, {"facing": "right"}),
    "mirrored dog": (DOG, 0, {"facing": "left"}),
    "walking dog": (DOG, 20, {"facing": "right"}),
    "head-on dog": (DOG, 78, {"facing": "front"}),
    "person": (PERSON, 0, {"body": "biped"}),
    "shape": (DOG, 0, {"body": "generic"}),
}
SUBJECTS = list(_SUBJECTS)


@dataclass(frozen=True, eq=False)
class Rigging:
    """One frame's stages. `dataclasses.replace` gives the same frame with other settings."""

    picture: np.ndarray  # RGBA
    mask: np.ndarray  # 8-bit
    anatomy: Anatomy
    given_layers: list | None = None
    cuts: tuple = ()
    holds: tuple = ()
    vertices: int = DEFAULT_VERTICES
    budget: Budget = field(default_factory=Budget)

    @cached_property
    def layers(self):
        return self.given_layers or make_layers(
            self.picture, self.mask, self.anatomy, cuts=self.cuts
        )

    @cached_property
    def sheets(self):
        skeleton = self.anatomy.skeleton
        return build_sheets(self.layers, skeleton, vertices=self.vertices, cuts=self.cuts)

    @cached_property
    def pins(self):
        return pin_handles(self.sheets, self.anatomy, self.layers, self.holds)

    @cached_property
    def solution(self):
        sheets, pins = self.sheets, self.pins
        return solve_bbw(sheets.vertices, sheets.triangles, pins.pinned, pins.values)

    @property
    def weights(self):
        return self.solution.weights

    @cached_property
    def character(self):
        solved = (self.anatomy, self.layers, self.sheets, self.weights, self.budget)
        return build_character(self.mask >= 128, *solved, held=self.pins.held, cuts=self.cuts)


def rig(picture, mask, anatomy=None, *, body="quadruped", **options):
    """Start rigging an RGB or RGBA picture. `mask` is bool or 8-bit; options go to the finder."""
    mask = mask * np.uint8(255) if mask.dtype == bool else mask
    if picture.shape[2] == 3:
        picture = np.dstack([picture, np.full(mask.shape, 255, np.uint8)])
    if anatomy is None:
        options = {"plan": read_plan(body), **options}
        anatomy = find_anatomy(mask >= 128, picture[..., :3], **options)
    return Rigging(picture, mask, anatomy)


def rigged_table(**added):
    """The table of `shapes`, with its true layers."""
    picture = np.full((*table().shape, 3), 200, np.uint8)
    return replace(rig(picture, table(), table_anatomy(**added)), given_layers=table_layers())


@cache
def rigged(name):
    """One of the synthetic SUBJECTS, at half size."""
    movie, frame, options = _SUBJECTS[name]
    picture, mask = movie.scaled(0.5).picture(frame), movie.scaled(0.5).mask(frame)
    step = -1 if options.get("facing") == "left" else 1
    return rig(picture[:, ::step].copy(), mask[:, ::step].copy(), **options)


@cache
@shared
def character_of(name):
    return rigged(name).character

"""How a body lies on the ground: its trunk, and each leg in its plan's shapes. `Figure`'s terms."""

import cmath
import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.complex_points import Complex
from ..geometry.easing import lerp
from ..model.character import Character
from ..model.ik import LEAST_BEND
from ..model.skeleton import BoneChain
from .figure import Figure, clamp
from .stance import leg_length, place_trunk, stance_of

_SLOPES = (0, math.radians(8))  # of the spine of a body that lies on two pairs of legs
_THICKEST = 0.05  # body heights; a leg's radius past this is fur, or flesh that gives
_FLATTENED = 0.06  # the share of a chest, seen end on, that spreads on the floor
_FAR_AHEAD = 0.06  # leg lengths, so that a far foot shows past the near one
_HIGHEST_RUMP = 0.3  # trunk lengths above where the belly would have it
_MAX_SLIDE = 0.15  # leg lengths that a leg's top moves on the trunk to lay the leg on the floor


@dataclass(frozen=True, eq=False)
class LegAtRest:
    slide: float  # of the leg's top, upwards from where the trunk carries it
    ankle: complex  # x from the leg's top, y from the ground
    bends: Floats
    paw: float  # the foot's turn from the picture

    def towards(self, other: "LegAtRest", share: float) -> "LegAtRest":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return LegAtRest(*(lerp(own, theirs, share) for own, theirs in pairs))


@lru_cache(maxsize=32)
def resting_trunk(character: Character) -> tuple[float, float]:
    """Return the pitch and the rise that lay the trunk on the ground, or seat an upright one."""
    figure, skeleton = Figure(character), character.skeleton
    if character.plan.upright:
        return 0, min(character.radii[0] * 0.8 - figure.heads[0].imag, 0)
    chord, pitch = figure.chord(skeleton.trunk.bones), stance_of(character).pitch
    if character.head_on and character.pieces:
        chest = character.weights[:, skeleton.trunk.bones].sum(axis=1) > 0.5
        heights = character.vertices[chest if chest.any() else ~chest, 1]
        return 0, -max(float(np.quantile(heights, _FLATTENED)), 0)
    rise = min(character.belly - (figure.heads[0] + chord / 2).imag, 0)
    hind = [leg for leg in skeleton.legs if leg.plan.girdle == "hind"]
    if not skeleton.on_two_girdles or character.head_on:
        return pitch, rise
    pitch = clamp(cmath.phase(chord) + pitch, *_SLOPES) - cmath.phase(chord)
    place_trunk(figure, pitch, complex(0, rise))
    # The rump rests on the folded haunches, where those are deeper than the belly.
    folded = shape_of(hind[0], "fold")
    needed = 0 if folded is None else _laid_out(character, hind[0], folded)[0]
    lift = clamp(needed - figure.start(hind[0].bones[0]).imag, 0, _HIGHEST_RUMP * abs(chord))
    return pitch - math.asin(lift / abs(chord)), rise + lift / 2


def joint_radii(character: Character, leg: BoneChain) -> Floats:
    """Return how far above the floor each of a leg's hinges, and its ankle, must stay."""
    return np.minimum(character.radii[leg.bones[1:]], _THICKEST * character.height)


@lru_cache(maxsize=256)
def leg_at_rest(character: Character, leg: BoneChain, shape: str) -> LegAtRest:
    """Return a leg on the floor in one of its plan's shapes. With none, it just folds."""
    figure, footing = Figure(character), stance_of(character).feet[leg.name]
    directions = shape_of(leg, shape) if shape in leg.plan.shapes else shape_of(leg, "fold")
    if directions is None:
        ankle = footing.ankle - figure.heads[leg.bones[0]].real
        return LegAtRest(0, ankle, footing.bends, footing.paw)
    pitch, rise = resting_trunk(character)
    place_trunk(figure, pitch, complex(0, rise))
    length, top = leg_length(character, leg), figure.start(leg.bones[0]).imag
    wanted, joints = _laid_out(character, leg, directions)
    paw = directions[-1] - figure.skeleton.angles[leg.bones[-1]]
    paw = footing.paw + math.remainder(paw - footing.paw, math.tau)
    ahead = _FAR_AHEAD * length * (leg.plan.side == "far")
    height = max(wanted + joints[-1].imag, footing.sole.depth(paw))
    bends = np.diff(directions[:-1]) * footing.hinges.signs
    return LegAtRest(
        slide=clamp(wanted - top, -_MAX_SLIDE * length, _MAX_SLIDE * length),
        ankle=complex(joints[-1].real + ahead, height),
        bends=np.clip(bends, LEAST_BEND, footing.hinges.most),
        paw=paw,
    )


def _laid_out(character: Character, leg: BoneChain, directions: Floats) -> tuple[float, Complex]:
    """Return the height of the top of a leg that lies on the floor, and its joints from there."""
    stretch = stance_of(character).feet[leg.name].stretch
    lengths = character.skeleton.lengths[leg.bones[:-1]] * stretch
    joints = np.cumsum(lengths * np.exp(1j * directions[:-1]))
    return float((joint_radii(character, leg) - joints.imag).max()), joints


def shape_of(limb: BoneChain, shape: str, head_on: bool = False) -> Floats | None:
    """Return the direction of each of a limb's bones in a shape of its plan, if it has that one."""
    shapes = limb.plan.head_on_shapes if head_on else limb.plan.shapes
    stated = next((directions for name, directions in shapes.items() if name == shape), None)
    return (
        np.radians([stated[limb.plan.segments.index(s)] for s in limb.segments]) if stated else None
    )

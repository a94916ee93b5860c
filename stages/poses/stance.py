"""How the subject would stand, whatever it was doing in the picture. In `Figure`'s terms."""

import cmath
import math
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

import numpy as np

from ..geometry.arrays import Floats
from ..model.character import Character
from ..model.ik import Hinges, hinges_of, span
from ..model.skeleton import BoneChain
from .figure import Figure, clamp
from .soles import Sole, sole_of

# In body heights. The camera looks down a little, so a planted foot may be this far up the picture.
_PERSPECTIVE = 0.1
_FAR_FLOORS = (0.008, 0.03)  # and a far foot is left this far up: further if its leg looks short
# In leg lengths: how far a standing foot may be from under its leg; and how far a leg that the
# picture shows long may be shortened, or one that it shows short lengthened, to meet the ground.
_SPREAD = 0.12
_LEAN = {"front": (-0.1, 0.04), "hind": (-0.14, 0.02)}  # of a pair's feet, ahead of its tops
_MAX_SHORTENING = 0.18
_MAX_LENGTHENING = 0.4
_SPINE_SLOPES = (math.radians(-8), math.radians(14))  # levelling makes none steeper than these
_PLANTED_TILT = math.radians(35)
# The direction of a planted foot: four legs stand on their toes, and two on their soles.
_ON_TOES, _ON_SOLE = math.radians(-70), math.radians(-15)
_HOOFED = 0.367  # a hoofed animal has more than this share of its legs below the carpus and hock


@dataclass(frozen=True, eq=False)
class Footing:
    """One leg, standing."""

    ankle: complex
    floor: float  # the height that its sole rests at
    sole: Sole
    hinges: Hinges
    bends: Floats
    draw_down: float  # of the leg's top, where lengthening is not enough
    stretch: float  # of its bones above the foot
    paw: float  # the foot's turn from the picture
    centre: float  # the x of the ankle that a stride is centred on


@dataclass(frozen=True)
class Stance:
    pitch: float  # of the trunk, about its middle
    rise: float
    feet: dict[str, Footing]


@lru_cache(maxsize=32)
def stance_of(character: Character) -> Stance:
    """Return the stance: the trunk levelled until both ends reach the ground, and the feet down.

    Perspective shows legs at unequal lengths. The trunk stands at the mean of what they reach.
    """
    figure, legs = Figure(character), character.skeleton.legs
    if not legs or character.head_on:
        return Stance(0, 0, {leg.name: _as_pictured(figure, leg) for leg in legs})
    pairs: dict[str, list[BoneChain]] = {}
    for leg in sorted(legs, key=lambda leg: leg.plan.girdle != "hind"):
        pairs.setdefault(leg.plan.pair, []).append(leg)
    standing = [_Pair(figure, pair) for pair in pairs.values()]
    hind, front = standing[0], standing[-1]
    pitch = rise = 0.0
    slope = cmath.phase(figure.chord(figure.skeleton.trunk.bones))
    least, most = min(_SPINE_SLOPES[0] - slope, 0), max(_SPINE_SLOPES[1] - slope, 0)
    for _ in range(4):  # pitching moves the tops along arcs, so this converges by steps
        figure = _with_trunk(character, pitch, rise)
        between = front.top(figure) - hind.top(figure)
        if between > _PERSPECTIVE * character.height:
            pitch = clamp(
                pitch - math.atan2(front.gap(figure) - hind.gap(figure), between), least, most
            )
            figure = _with_trunk(character, pitch, rise)
        rise -= min(
            fmean(pair.gap(figure) for pair in standing),
            *(pair.most_sinking(figure) for pair in standing),
        )
    figure = _with_trunk(character, pitch, rise)
    feet = {leg.name: pair.footing(figure, leg) for pair in standing for leg in pair.legs}
    return Stance(pitch, rise, feet)


def place_trunk(figure: Figure, pitch: float, shift: complex, arch: float = 0) -> None:
    """Pitch the trunk about its middle and move it. An `arch` rounds it between its two ends."""
    bones = figure.skeleton.trunk.bones
    figure.bend(bones[1:], -arch)
    arched = sum(figure.vectors[bone] * cmath.rect(1, figure.turn(bone)) for bone in bones)
    chord = figure.chord(bones)
    turn = pitch + cmath.phase(chord / arched)
    figure.rotate(0, turn)
    figure.shift(0, shift + (chord - arched * cmath.rect(1, turn)) / 2)


def leg_length(character: Character, leg: BoneChain) -> float:
    """Return a leg's length from its top to its ankle, along the bones."""
    return float(character.skeleton.lengths[leg.bones[:-1]].sum())


def is_hoofed(character: Character) -> bool:
    """Return whether the legs have the long cannon bones of an animal that walks on hooves."""
    legs = character.skeleton.legs
    if not character.skeleton.on_two_girdles or min(len(leg.bones) for leg in legs) < 4:
        return False
    lengths = [character.skeleton.lengths[leg.bones] for leg in legs]
    return fmean(each[-2:].sum() / each.sum() for each in lengths) > _HOOFED


def _with_trunk(character: Character, pitch: float, rise: float) -> Figure:
    figure = Figure(character)
    place_trunk(figure, pitch, complex(0, rise))
    return figure


def _as_pictured(figure: Figure, leg: BoneChain) -> Footing:
    ankle, sole = complex(figure.heads[leg.bones[-1]]), sole_of(figure.character, leg)
    hinges = hinges_of(figure.skeleton, leg, 1)
    return Footing(
        ankle, ankle.imag - sole.depth(0), sole, hinges, hinges.bends, 0, 1, 0, ankle.real
    )


class _Pair:
    """The legs that carry one end of the trunk. Methods take the figure with its trunk placed."""

    def __init__(self, figure: Figure, legs: list[BoneChain]) -> None:
        self.legs, self._character = legs, figure.character
        self._pictured = {leg.name: _as_pictured(figure, leg) for leg in legs}
        self._flat_footed = not figure.skeleton.on_two_girdles
        self._planted = [leg for leg in legs if self._is_planted(figure, leg)]

    def top(self, figure: Figure) -> float:
        return fmean(figure.start(leg.bones[0]).real for leg in self.legs)

    def gap(self, figure: Figure) -> float:
        """Return the mean distance by which the legs fall short of their floors."""
        return fmean(self._shortfall(figure, leg) - self._floor(figure, leg) for leg in self.legs)

    def most_sinking(self, figure: Figure) -> float:
        """Return how far the trunk may sink before a leg is as short as it may be made."""
        return min(
            self._shortfall(figure, leg) + _MAX_SHORTENING * self._extension(leg)
            for leg in self.legs
        )

    def footing(self, figure: Figure, leg: BoneChain) -> Footing:
        pictured, paw = self._pictured[leg.name], self._paw(figure, leg)
        floor, length = self._floor(figure, leg), self._extension(leg)
        ankle = complex(self._standing_x(figure, leg), floor + pictured.sole.depth(paw))
        needed = abs(figure.start(leg.bones[0]) - ankle) / length
        stretch = clamp(needed, 1 - _MAX_SHORTENING, 1 + _MAX_LENGTHENING)
        return Footing(
            ankle=ankle,
            floor=floor,
            sole=pictured.sole,
            hinges=pictured.hinges,
            bends=self._bends(leg),
            draw_down=max(needed - stretch, 0) * length,
            stretch=stretch,
            paw=paw,
            centre=self._centre(figure, leg),
        )

    def _is_planted(self, figure: Figure, leg: BoneChain) -> bool:
        low = self._pictured[leg.name].floor < _PERSPECTIVE * self._character.height
        shin, foot = (cmath.phase(bone / -1j) for bone in figure.vectors[leg.bones[-2:]])
        upright = abs(shin) < _PLANTED_TILT
        if abs(foot - math.pi / 2 - _ON_SOLE) < _PLANTED_TILT / 2:
            # A level sole bears weight: high up the picture, or under a bird's slanting shin.
            return upright or (low and self._flat_footed)
        return low and upright and foot >= -_PLANTED_TILT

    def _floor(self, figure: Figure, leg: BoneChain) -> float:
        if leg.plan.side != "far":
            return 0.0
        shorter = self._shortfall(figure, leg) - min(self._shortfall(figure, x) for x in self.legs)
        return clamp(shorter, *(share * self._character.height for share in _FAR_FLOORS))

    def _paw(self, figure: Figure, leg: BoneChain) -> float:
        """A planted foot stays as it is. One in the air is turned as a planted one would be."""
        if leg in self._planted:
            return 0.0
        angles = figure.skeleton.angles
        usual = _ON_SOLE if self._flat_footed else _ON_TOES
        like = angles[self._planted[0].bones[-1]] if self._planted else usual
        return math.remainder(like - angles[leg.bones[-1]], math.tau)

    def _bends(self, leg: BoneChain) -> Floats:
        """A leg in the air is put down no more bent than its planted twin."""
        least, most = np.radians([each.stand for each in leg.segments[1:-1]]).reshape(-1, 2).T
        bends = self._pictured[leg.name].hinges.bends
        if leg not in self._planted:
            for twin in self._planted:
                if len(twin.bones) == len(leg.bones):
                    bends = np.minimum(bends, self._pictured[twin.name].hinges.bends)
        return np.clip(bends, least, most)

    def _extension(self, leg: BoneChain) -> float:
        turns = self._bends(leg) * self._pictured[leg.name].hinges.signs
        return float(abs(span(self._character.skeleton.lengths[leg.bones[:-1]], turns)))

    def _centre(self, figure: Figure, leg: BoneChain) -> float:
        lean = fmean(figure.chord(each.bones[:-1]).real for each in self.legs)
        length = leg_length(self._character, leg)
        lean = clamp(lean, *(share * length for share in _LEAN[leg.plan.girdle]))
        return 0.7 * figure.start(leg.bones[0]).real + 0.3 * self.top(figure) + lean

    def _standing_x(self, figure: Figure, leg: BoneChain) -> float:
        centre, spread = self._centre(figure, leg), _SPREAD * leg_length(self._character, leg)
        if leg.made and (twin := self._character.skeleton.twin(leg)):  # it steps out from behind
            x = self._standing_x(figure, twin)
            return x + (spread if leg.plan.girdle == "hind" else -spread)
        return clamp(self._pictured[leg.name].ankle.real, centre - spread, centre + spread)

    def _shortfall(self, figure: Figure, leg: BoneChain) -> float:
        """Return how far above the ground the sole is, if the leg keeps its length."""
        top, extension = figure.start(leg.bones[0]), self._extension(leg)
        aside = self._standing_x(figure, leg) - top.real
        drop = math.sqrt(max(extension**2 - aside**2, extension**2 / 4))
        depth = self._pictured[leg.name].sole.depth(self._paw(figure, leg))
        return top.imag - drop - depth

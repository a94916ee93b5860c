"""From a mask and its picture to named joints and handles."""

import math
from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from ..arrays import Floats, Mask, Picture
from ..errors import Refusal
from ..settings.model import Point
from . import biped, quadruped
from .anatomy import Anatomy, Handle, Leg
from .axis import Axis, Route, trunk_centre
from .corrections import Corrector, onto_mask
from .facing import facing_odds, frontal_odds
from .figure import Figure, make_figure
from .frontal import read_front
from .generic import find_chains
from .layout import BIPED_LEGS, HANDLES, LIMBS, QUADRUPED_LEGS, limb_joints, twin
from .reading import Reading
from .settings import Override

MIN_AREA = 60  # px²
DOUBTFUL = 0.75  # a facing less sure than this gets a warning


def find_anatomy(
    mask: Mask,
    picture: Picture | None = None,
    *,
    body: str = "quadruped",
    facing: str = "auto",
    override: Override | None = None,
    place: str = "this frame's overrides",
) -> Anatomy:
    """Find the joints and handles of the subject in a mask, in the mask's pixels.

    Raises a Refusal, with the fix, where the shape is not that of `body`.
    """
    if (area := np.count_nonzero(mask)) < MIN_AREA:
        raise Refusal(
            "handles",
            f"The mask covers {area} px; finding limbs takes at least {MIN_AREA}. "
            "Correct this frame's mask, or leave the frame out.",
        )
    if picture is None:
        picture = np.zeros((*mask.shape, 3), np.uint8)
    corrector = Corrector(mask, override or Override(), place)
    return _Finder(picture, body, corrector).find(corrector.override.facing or facing)


class _Finder:
    """Every rule is written for a subject that faces right. One that faces left is mirrored."""

    def __init__(self, picture: Picture, body: str, corrector: Corrector) -> None:
        self.picture, self.body, self.corrector = picture, body, corrector
        self.mask = corrector.mask
        self.given = corrector.given_joints()
        self.axis = cache(self._axis)
        self.read = cache(self._read)

    def find(self, facing: str) -> Anatomy:
        override = self.corrector.override
        self.corrector.check_names(override.absent, LIMBS[self.body], ".absent")
        roles: dict[str, str] = {}
        if self.body == "generic":
            facing, confidence = "front" if facing == "auto" else facing, 1.0
            figure = self.axis(self._leans_left()).figure
            found, handles = find_chains(self.axis(self._leans_left()))
            self.corrector.check_names(self.given, found, ".joints")
        else:
            names = dict.fromkeys(joint for each in HANDLES[self.body] for joint in each.joints)
            self.corrector.check_names(self.given, names, ".joints")
            facing, confidence = self._guess_facing() if facing == "auto" else (facing, 1.0)
            reading = self.corrector.correct_limbs(self.read(facing), self.body, self.given)
            figure, roles = reading.axis.figure, self._roles(reading)
            self._check_shape(reading, facing)
            rules = quadruped if self.body == "quadruped" else biped
            placed = rules.place_joints(reading, self._given_in(figure))
            found = {name: placed[name] for name in names if name in placed}
            handles = [each for each in HANDLES[self.body] if set(each.joints) <= found.keys()]
        joints = self._in_frame(figure, found) | self.given
        taken = {handle.name for handle in HANDLES.get(self.body, ())}
        self.corrector.add_handles(joints, handles, taken)
        self._check_bones(joints, handles)
        if confidence < DOUBTFUL:
            self.corrector.warnings.append(
                f"Facing {facing} is a guess ({confidence:.0%} sure). "
                f"If it is wrong, set facing under {self.corrector.place}."
            )
        return Anatomy(
            body=self.body,
            facing=facing,
            facing_confidence=round(confidence, 3),
            joints=joints,
            legs=_legs(joints, handles),
            handles=tuple(handles),
            roles=roles,
            warnings=tuple(self.corrector.warnings),
        )

    def _axis(self, mirrored: bool) -> Axis:
        cuts = self.corrector.override.cuts
        figure = make_figure(self.mask, self.picture, cuts, mirrored=mirrored)
        return Axis(figure, trunk_centre(figure))

    def _read(self, facing: str) -> Reading:
        frontal = facing == "front"
        axis = self.axis(self._leans_left() if frontal else facing == "left")
        tip = self._given_in(axis.figure).get("crown" if self.body == "biped" else "nose")
        head: Route | None = None if tip is None else axis.route_to(tip)
        if self.body == "biped":
            return replace(biped.read_person(axis, head), frontal=frontal)
        return read_front(axis, head) if frontal else quadruped.read_side(axis, head)

    def _guess_facing(self) -> tuple[str, float]:
        right, left = self.read("right"), self.read("left")
        if self.body == "biped":
            (ahead, front), (behind, other) = biped.facing_odds(right), biped.facing_odds(left)
            sideways, frontal = (ahead - behind) / 2, (front + other) / 2
        else:
            sideways = facing_odds(right, left)
            frontal = (frontal_odds(right) + frontal_odds(left)) / 2
        if "nose" in self.given:
            ahead = (right.head.tip[0] - right.axis.root[0]) / right.axis.figure.radius
            if abs(ahead) > 1:
                return "right" if ahead > 0 else "left", 1.0
        if frontal > 0 or not sideways:
            return "front", _probability(frontal)
        side = "right" if sideways > 0 else "left"
        return side, _probability(-frontal) * _probability(abs(sideways))

    def _leans_left(self) -> bool:
        """Choose between a frame and its mirror image by a measure that mirroring negates."""
        left, top, width, height = cv2.boundingRect(self.mask.astype(np.uint8))
        crop = np.s_[top : top + height, left : left + width]
        offsets = 2 * np.arange(width) - (width - 1)
        shape = self.mask[crop].sum(axis=0) @ offsets
        return bool((shape or self.picture[crop].sum(axis=(0, 2), dtype=np.int64) @ offsets) < 0)

    def _given_in(self, figure: Figure) -> dict[str, Floats]:
        return {name: figure.from_frame(point) for name, point in self.given.items()}

    def _in_frame(self, figure: Figure, joints: dict[str, Floats]) -> dict[str, Point]:
        """Round to 1/64 px, which a mirrored frame's coordinates hold exactly too."""
        mask, last = self.mask, self.mask.shape[1] - 1
        mirrored = figure.scale[0] < 0
        result = {}
        for name, point in joints.items():
            x, y = (round(64 * value) / 64 for value in figure.to_frame(figure.pull_inside(point)))
            x, y = onto_mask(mask[:, ::-1] if mirrored else mask, (last - x if mirrored else x, y))
            result[name] = (last - x if mirrored else x, y)
        return result

    def _roles(self, reading: Reading) -> dict[str, str]:
        def role(limb: str) -> str:
            if limb in reading.limbs:
                return "found"
            if limb in self.corrector.override.absent:
                return "absent"
            hidden = limb in reading.merged or (limb != "tail" and twin(limb) in reading.limbs)
            return "merged" if hidden else "absent"

        return {"head": "found"} | {limb: role(limb) for limb in LIMBS[self.body]}

    def _check_shape(self, reading: Reading, facing: str) -> None:
        legs = [name for name in reading.limbs if name in QUADRUPED_LEGS]
        if self.body == "quadruped" and len(legs) < 2 and not self.given:
            raise self.corrector.refuse(
                f"Found {len(legs)} legs; a quadruped needs at least 2. Use body: generic, or "
                "place nose, front_near_foot and hind_near_foot yourself",
                ".joints",
            )

    def _check_bones(self, joints: dict[str, Point], handles: list[Handle]) -> None:
        for bone in (handle for handle in handles if handle.kind == "bone"):
            start, end = bone.joints
            if math.dist(joints[start], joints[end]) < 0.5:
                raise self.corrector.refuse(
                    f'Bone "{bone.name}" has no length: "{start}" and "{end}" are at one point. '
                    "Place them apart",
                    ".joints",
                )


def _probability(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def _legs(joints: dict[str, Point], handles: list[Handle]) -> tuple[Leg, ...]:
    names = {handle.name for handle in handles}
    return tuple(
        Leg(
            name,
            "front" if name.startswith("front") else "hind",
            "near" if name.endswith("near") else "far",
            joints[limb_joints(name)[-1]],
        )
        for name in (*QUADRUPED_LEGS, *BIPED_LEGS)
        if f"{name}_lower" in names and limb_joints(name)[-1] in joints
    )

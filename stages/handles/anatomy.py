"""What was found in one frame: the contents of handles.json.

Quadruped joints: nose, head, shoulder, hip, tail_base, tail_tip, and LEG_top, LEG_knee and
LEG_foot for each LEG found of front_near, front_far, hind_near and hind_far. Handles: the bones
back (hip to shoulder; the root), neck (shoulder to head), head (head to nose), tail (tail_base to
tail_tip), LEG_upper and LEG_lower (parents: back, LEG_upper), and the points nose and tail_tip.
A merged pair of legs is one leg, the near one.

Biped joints: pelvis, waist, neck, crown; leg_SIDE_top, _knee, _foot; arm_SIDE_top, _elbow, _hand,
with SIDE near or far. Bones: hips (pelvis to waist; the root), chest (waist to neck), head (neck to
crown), leg_SIDE_upper and _lower (from hips), arm_SIDE_upper and _lower (from chest).

A generic shape has the root bone body, and bones branchK_J along each branch.
"""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from ..settings.model import Point


@dataclass(frozen=True)
class Handle:
    name: str
    kind: Literal["point", "bone", "cage"]
    joints: tuple[str, ...]  # a point's one; a bone's start and end; a cage's corners in order
    parent: str | None  # listed earlier; None for the root alone


@dataclass(frozen=True)
class Leg:
    name: str
    end: Literal["front", "hind"]  # a biped's legs are hind
    side: Literal["near", "far"]
    foot: Point


@dataclass(frozen=True)
class Anatomy:
    body: str
    facing: str  # left, right or front
    facing_confidence: float
    joints: dict[str, Point]
    legs: tuple[Leg, ...]
    handles: tuple[Handle, ...]  # in the order of the weights' columns
    roles: dict[str, str] = field(default_factory=dict)  # each limb: found, merged or absent
    warnings: tuple[str, ...] = ()
    # For each pair with both limbs found, such as "front": the chance that near is the near one.
    side_confidence: dict[str, float] = field(default_factory=dict)

    def joints_of(self, handle: Handle) -> list[Point]:
        return [self.joints[name] for name in handle.joints]

    def renamed(self, limbs: Mapping[str, str]) -> "Anatomy":
        """Exchange limbs' names, as renames.json asks. Handles keep their places in the order."""

        def rename(name: str) -> str:
            return re.sub(r"^[a-z]+_(near|far)", lambda limb: limbs.get(limb[0], limb[0]), name)

        return replace(
            self,
            joints={rename(name): point for name, point in self.joints.items()},
            legs=tuple(
                replace(
                    leg,
                    name=(name := rename(leg.name)),
                    side="far" if name.endswith("far") else "near",
                )
                for leg in self.legs
            ),
            handles=tuple(
                Handle(
                    rename(h.name),
                    h.kind,
                    tuple(map(rename, h.joints)),
                    h.parent and rename(h.parent),
                )
                for h in self.handles
            ),
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @staticmethod
    def from_json(data: dict[str, Any]) -> "Anatomy":
        return Anatomy(
            body=data["body"],
            facing=data["facing"],
            facing_confidence=data["facing_confidence"],
            joints={name: (x, y) for name, (x, y) in data["joints"].items()},
            legs=tuple(Leg(**{**leg, "foot": tuple(leg["foot"])}) for leg in data["legs"]),
            handles=tuple(Handle(**{**h, "joints": tuple(h["joints"])}) for h in data["handles"]),
            roles=data["roles"],
            warnings=tuple(data["warnings"]),
            side_confidence=data.get("side_confidence", {}),
        )

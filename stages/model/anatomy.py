"""A body plan fitted to one frame: the contents of handles.json. Points are frame pixels."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from .chains import Chain, Segment
from .data import Point
from .plan import BodyPlan
from .skeleton import BoneChain, Skeleton

_POINT_BONE = 0.04  # of the joints' span: how long the bone of a point or a cage is drawn
_SHORTEST_BONE = 0.5  # px


@dataclass(frozen=True)
class Handle:
    """What holds one bone's weight at 1."""

    name: str
    kind: Literal["point", "bone", "cage"]
    joints: tuple[str, ...]  # a point's one; a bone's start and end; a cage's corners in order
    parent: str | None  # listed earlier; None for the root alone


@dataclass(frozen=True)
class Anatomy:
    """A chain is present if its first joint and its tip are among `joints`.

    An inner joint that is missing joins its two segments into one bone. So does one whose name,
    or whose bone's, the user gave to a handle of their own; but a leg keeps its foot, which then
    starts at the user's ankle.
    """

    plan: BodyPlan
    facing: str  # left, right or front
    facing_confidence: float
    joints: dict[str, Point]
    added: tuple[Handle, ...] = ()  # by the user, parents first
    confidence: dict[str, float] = field(default_factory=dict)  # that each joint is right
    roles: dict[str, str] = field(default_factory=dict)  # each limb: found, merged or absent
    # For each pair with both limbs found, such as "front": the chance that near is the near one.
    side_confidence: dict[str, float] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()

    @property
    def handles(self) -> tuple[Handle, ...]:
        """One for each of the skeleton's bones, in its order."""
        return self._layout[0]

    @cached_property
    def skeleton(self) -> Skeleton:
        handles, chains = self._layout
        names = tuple(handle.name for handle in handles)
        span = np.ptp(np.array(list(self.joints.values()), float), axis=0).max()
        ends = []
        for handle in handles:
            places = np.array(self.joints_of(handle), float)
            if handle.kind != "bone" or np.hypot(*np.ptp(places, axis=0)) < _SHORTEST_BONE:
                length = _SHORTEST_BONE + _POINT_BONE * span * (handle.kind != "bone")
                places = places.mean(axis=0) - [(0, 0), (0, length)]
            ends.append(places)
        parents = np.array([names.index(h.parent) if h.parent else -1 for h in handles])
        return Skeleton(names, parents, np.array(ends)[:, 0], np.array(ends)[:, 1], chains)

    def joints_of(self, handle: Handle) -> list[Point]:
        return [self.joints[name] for name in handle.joints]

    @cached_property
    def _layout(self) -> tuple[tuple[Handle, ...], tuple[BoneChain, ...]]:
        taken = {name for handle in self.added for name in (handle.name, *handle.joints)}
        handles: list[Handle] = []
        chains = []
        carriers: dict[str | None, str | None] = {None: None}  # the bone that stands for each
        for chain in self.plan.chains.values():
            if chain.attach not in carriers or not {chain.joints[0], chain.tip} <= {*self.joints}:
                continue
            kept = [chain.segments[0]]
            for segment in chain.segments:
                foot = chain.role == "leg" and segment is chain.segments[-1]
                free = segment.bone not in taken and (foot or segment.start not in taken)
                if segment is not kept[0] and free and segment.start in self.joints:
                    kept.append(segment)
                carriers[segment.bone] = kept[-1].bone
            carriers |= {chain.tip: chain.tip} if chain.tip_handle else {}
            bones = range(len(handles), len(handles) + len(kept))
            chains.append(BoneChain(chain, bones, tuple(kept)))
            handles += _chain_handles(chain, kept, carriers[chain.attach])
        return (*handles, *self.added), tuple(chains)

    def to_json(self) -> dict[str, Any]:
        legs = [leg.plan for leg in self.skeleton.legs]
        return {
            "body": self.plan.name,
            "facing": self.facing,
            "facing_confidence": self.facing_confidence,
            "joints": self.joints,
            "confidence": self.confidence,
            "legs": [
                {"name": c.name, "end": c.girdle, "side": c.side, "foot": self.joints[c.tip]}
                for c in legs
            ],
            "handles": [asdict(handle) for handle in self.handles],
            "added": [handle.name for handle in self.added],
            "roles": self.roles,
            "warnings": self.warnings,
            "side_confidence": self.side_confidence,
            "plan": self.plan.to_json(),
        }

    @staticmethod
    def from_json(data: dict[str, Any]) -> "Anatomy":
        added = [handle for handle in data["handles"] if handle["name"] in data["added"]]
        return Anatomy(
            plan=BodyPlan.model_validate(data["plan"]),
            facing=data["facing"],
            facing_confidence=data["facing_confidence"],
            joints={name: (x, y) for name, (x, y) in data["joints"].items()},
            added=tuple(Handle(**{**each, "joints": tuple(each["joints"])}) for each in added),
            confidence=data["confidence"],
            roles=data["roles"],
            side_confidence=data["side_confidence"],
            warnings=tuple(data["warnings"]),
        )


def _chain_handles(chain: Chain, segments: list[Segment], parent: str | None) -> Iterator[Handle]:
    ends = [*(segment.start for segment in segments[1:]), chain.tip]
    for segment, end in zip(segments, ends, strict=True):
        yield Handle(segment.bone, "bone", (segment.start, end), parent)
        parent = segment.bone
    if chain.tip_handle:
        yield Handle(chain.tip, "point", (chain.tip,), parent)

"""A skeleton as parallel arrays, parents first. `b` counts bones; a weight column is a bone."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, Points
from .chains import Chain, Segment
from .plan import BodyPlan


@dataclass(frozen=True, eq=False)
class BoneChain:
    """The bones that one of a plan's chains has in a skeleton. A leg's last bone is its foot."""

    plan: Chain
    bones: range
    segments: tuple[Segment, ...]  # one a bone
    made: bool = False  # hidden in the picture, and copied from its twin

    @property
    def name(self) -> str:
        return self.plan.name

    @property
    def role(self) -> str:
        return self.plan.role


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Bones outside every chain are tips' handles, and those that the user added."""

    names: tuple[str, ...]
    parents: Indices  # (b,), -1 for the root
    heads: Points  # (b, 2) where each bone starts
    tails: Points  # (b, 2)
    chains: tuple[BoneChain, ...]  # the trunk first

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def lengths(self) -> Floats:
        return np.hypot(*(self.tails - self.heads).T)

    @cached_property
    def angles(self) -> Floats:
        """Each bone's direction, in radians from +x towards +y."""
        return np.arctan2(*(self.tails - self.heads).T[::-1])

    @cached_property
    def lineage(self) -> Mask:
        """(b, b): whether the column's bone is the row's, or an ancestor of it."""
        lineage = np.eye(len(self), dtype=bool)
        for bone, parent in enumerate(self.parents[1:], 1):
            lineage[bone] |= lineage[parent]
        return lineage

    @cached_property
    def lineage_sums(self) -> Floats:
        """(b, b): `lineage` as the matrix that sums a quantity over each bone and its ancestors."""
        return self.lineage.astype(float)

    @cached_property
    def owners(self) -> tuple[BoneChain, ...]:
        """The chain of each bone, or else of its nearest ancestor that is in one."""
        owners = {bone: chain for chain in self.chains for bone in chain.bones}
        for bone, parent in enumerate(self.parents.tolist()):
            owners[bone] = owners.get(bone) or owners[parent]
        return tuple(owners[bone] for bone in range(len(self)))

    @property
    def trunk(self) -> BoneChain:
        return self.chains[0]

    @cached_property
    def legs(self) -> list[BoneChain]:
        return self.with_role("leg")

    @property
    def on_two_girdles(self) -> bool:
        """Whether legs carry both ends of the trunk."""
        return len({leg.plan.girdle for leg in self.legs}) > 1

    def with_role(self, *roles: str) -> list[BoneChain]:
        return [chain for chain in self.chains if chain.role in roles]

    def chain(self, name: str | None) -> BoneChain | None:
        return next((chain for chain in self.chains if chain.name == name), None)

    def twin(self, chain: BoneChain) -> BoneChain | None:
        return self.chain(chain.plan.twin)

    def joints(self, chain: BoneChain) -> Points:
        """Return a chain's joints from the body outwards: (bones + 1, 2)."""
        return np.vstack([self.heads[chain.bones], self.tails[chain.bones[-1]]])

    def transformed(self, matrix: Floats) -> "Skeleton":
        """Return the skeleton under a 2x3 affine map."""
        linear, shift = matrix[:, :2].T, matrix[:, 2]
        return replace(self, heads=self.heads @ linear + shift, tails=self.tails @ linear + shift)

    def with_copy(self, chain: BoneChain, twin: Chain) -> "Skeleton":
        """Return the skeleton with a chain's bones appended again, as its made twin."""
        bones = range(len(self), len(self) + len(chain.bones))
        segments = tuple(twin.segments[chain.plan.segments.index(each)] for each in chain.segments)
        return Skeleton(
            names=(*self.names, *(segment.bone for segment in segments)),
            parents=np.array([*self.parents, self.parents[chain.bones[0]], *bones[:-1]]),
            heads=np.vstack([self.heads, self.heads[chain.bones]]),
            tails=np.vstack([self.tails, self.tails[chain.bones]]),
            chains=(*self.chains, BoneChain(twin, bones, segments, made=True)),
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "names": self.names,
            "parents": self.parents.tolist(),
            "heads": self.heads.tolist(),
            "tails": self.tails.tolist(),
            "chains": {c.name: [c.bones.start, c.bones.stop, c.made] for c in self.chains},
        }

    @staticmethod
    def from_json(data: dict[str, Any], plan: BodyPlan) -> "Skeleton":
        names, chains = tuple(data["names"]), []
        for name, (start, stop, made) in data["chains"].items():
            segments = tuple(s for s in plan.chains[name].segments if s.bone in names[start:stop])
            chains.append(BoneChain(plan.chains[name], range(start, stop), segments, made))
        parents, heads, tails = (np.array(data[key]) for key in ("parents", "heads", "tails"))
        return Skeleton(names, parents, heads, tails, tuple(chains))

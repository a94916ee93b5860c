"""A leg of any number of bones under Spine's IK, which bends two at most.

The IK pair is the leg's first bone and a hidden guide. The guide stands for one bone, the
`lead`, and the offset to it from the leg's top stands for all the others together. Two
transform constraints then fold the lead bone by the guide's turn and unfold the next, so the
leg closes like a pantograph and its ankle lands exactly on the target. With the IK's mix at 0 the
guide does not turn, and every bone of the leg is free to be keyed.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.complex_points import as_complex
from ..model.kinematics import Posture, rest, rotation_matrices
from ..model.skeleton import BoneChain, Skeleton

Spec = dict[str, Any]
_LEVERAGE = (3, 9)


@dataclass(frozen=True, eq=False)
class LegIk:
    skeleton: Skeleton
    leg: BoneChain

    @property
    def top(self) -> int:
        return self.leg.bones[0]

    @property
    def guided(self) -> bool:
        """A leg of two bones and a foot needs no guide: its second bone is the lead."""
        return len(self.leg.bones) > 3

    @cached_property
    def lead(self) -> int:
        """The last bone to which the leg turns the way of its first hinge."""
        bends = [segment.bend for segment in self.leg.segments[1:-1]]
        return self.leg.bones[next((i for i, b in enumerate(bends) if b != bends[0]), len(bends))]

    @property
    def gains(self) -> dict[int, int]:
        """The bones that follow the guide, with the sign that each takes of its turn."""
        following = {self.lead: 1, self.lead + 1: -1} if self.guided else {}
        return {bone: gain for bone, gain in following.items() if bone != self.leg.bones[-1]}

    @property
    def guide(self) -> str:
        return f"{self.leg.name}/guide"

    @property
    def target(self) -> str:
        return f"{self.leg.name}_target"

    def target_places(self, posture: Posture) -> Floats:
        """Return where the target is in view space: (..., 2)."""
        if self.guided:
            return posture.origins[..., self.leg.bones[-1], :]
        return posture.origins[..., self.lead, :] + self._lead_vector(posture, 1)

    def guide_places(self, posture: Posture) -> Floats:
        """Return where the guide starts, in the space of the leg's first bone: (..., 2)."""
        turn = self.skeleton.angles[self.top] + posture.turns[..., self.top]
        return np.einsum("...ij,...j->...i", rotation_matrices(-turn), self._offset(posture))

    def bend_signs(self, posture: Posture) -> Floats:
        """Return +1 where the pair bends anticlockwise, and -1 where clockwise."""
        first, second = self._offset(posture), self._lead_vector(posture, 1)
        return np.sign(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])

    def leverage(self, posture: Posture) -> float:
        """Return how many times an error in the target's distance moves the knee, at the most.

        It grows without bound as the pair straightens, so it is held within a range.
        """
        first, second = map(as_complex, (self._offset(posture), self._lead_vector(posture, 1)))
        straightest = float(np.abs(np.sin(np.angle(first * second.conj()))).min())
        return 1 / min(max(2 * straightest, 1 / _LEVERAGE[1]), 1 / _LEVERAGE[0])

    def can_hold(self, posture: Posture) -> bool:
        """Return whether the pair bends as it does in the setup pose throughout."""
        return bool((self.bend_signs(posture) == self.bend_signs(rest(self.skeleton))).all())

    def bones(self, label: str) -> Iterator[Spec]:
        """Yield the rig spec's bones for the target and the guide."""
        setup, names = rest(self.skeleton), self.skeleton.names
        x, y = self.target_places(setup).tolist()
        yield {"name": f"{label}/{self.target}", "parent": f"{label}/view", "x": x, "y": y} | {
            "icon": "ik"
        }
        if self.guided:
            x, y = self.guide_places(setup).tolist()
            yield {
                "name": f"{label}/{self.guide}",
                "parent": f"{label}/{names[self.top]}",
                "length": float(self.skeleton.lengths[self.lead]),
                "x": x,
                "y": y,
                "rotation": self._guide_rotation,
            }

    def constraints(self, label: str) -> Iterator[Spec]:
        """Yield the rig spec's constraints, in the order that they apply."""
        names = self.skeleton.names
        second = self.guide if self.guided else names[self.lead]
        yield {
            "name": f"{label}/{self.leg.name}",
            "type": "ik",
            "bones": [f"{label}/{names[self.top]}", f"{label}/{second}"],
            "target": f"{label}/{self.target}",
            "bendPositive": bool(self.bend_signs(rest(self.skeleton)) > 0),
        }
        for bone, gain in self.gains.items():
            link = {"offset": self._guide_rotation, "to": {"rotate": {"scale": gain}}}
            yield {
                "name": f"{label}/{names[bone]}/fold",
                "type": "transform",
                "bones": [f"{label}/{names[bone]}"],
                "source": f"{label}/{self.guide}",
                "localSource": True,
                "localTarget": True,
                "additive": True,
                "properties": {"rotate": link},
            }

    @property
    def _guide_rotation(self) -> float:
        angles = self.skeleton.angles
        return math.remainder(math.degrees(angles[self.lead] - angles[self.top]), 360)

    def _offset(self, posture: Posture) -> Floats:
        stretch = posture.stretch[..., self.lead, :1] if self.guided else 1
        end = self.target_places(posture) - self._lead_vector(posture, stretch)
        return end - posture.origins[..., self.top, :]

    def _lead_vector(self, posture: Posture, stretch: Floats | float) -> Floats:
        angle = self.skeleton.angles[self.lead] + posture.turns[..., self.lead]
        direction = np.stack([np.cos(angle), np.sin(angle)], axis=-1)
        return direction * self.skeleton.lengths[self.lead] * stretch

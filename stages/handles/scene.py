"""All that is known of one frame before a chain is placed. Points are the figure's pixels."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..geometry.arrays import Floats, Points
from ..model.chains import Chain
from ..model.plan import BodyPlan
from .axis import Axis
from .figure import Stencil, bone_lengths
from .heat_maps import HeatMaps

Joints = dict[str, Floats]


@dataclass(frozen=True)
class Scene:
    plan: BodyPlan
    axis: Axis
    maps: HeatMaps
    forward: int  # +1 or -1 along the figure's x; 0 for a view from the front
    side_on: bool  # surely in profile, and not partly turned
    given: Mapping[str, Floats]  # by the user
    absent: frozenset[str]  # limbs that the user says are not there

    @property
    def figure(self) -> Stencil:
        return self.axis.figure

    def is_axial(self, chain: Chain) -> bool:
        """Say whether a chain carries the trunk's own line on, as a neck or a fish's tail does."""
        return chain.joints[0] in self.plan.trunk.joints


@dataclass(frozen=True, eq=False)
class Placement:
    """One place where a chain may lie."""

    chain: Chain
    names: tuple[str, ...]  # the first joint, the tip, and some of those between
    points: Points
    merit: float  # log odds against the chain not being seen
    tip: int = -1  # the outline's branch that it ends at, if any
    tip_merit: float = 0.0  # its share of the merit, which one chain alone can earn

    @property
    def joints(self) -> Joints:
        return dict(zip(self.names, self.points, strict=True))

    @property
    def length(self) -> float:
        return float(bone_lengths(self.points).sum())

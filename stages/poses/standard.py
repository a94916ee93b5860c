"""The poses that a mesh is reduced for, and that the proof measures it under."""

from ..model.plan import BodyPlan
from .pose import Pose

# For a plan that lists none: everything that can move, one way and then the other.
_EVERYTHING = Pose(
    neck=25, tail=30, wings=30, fins=20, sway=15, swing={"all": 20}, arms={"all": 30}
)


def standard_poses(plan: BodyPlan) -> dict[str, Pose]:
    """Return the plan's own poses by name, or else two that move every chain."""
    stated = {name: Pose.of(pose) for name, pose in plan.poses.items()}
    return stated or {"forward": _EVERYTHING, "back": _EVERYTHING * -1}

"""Any shape: a root bone through its bulk, and a chain of bones along each branch."""

import math

from ..geometry.arrays import Floats
from ..model.anatomy import Handle
from ..model.chains import MAX_SEGMENTS, ChainEntry, Segment
from ..model.plan import BodyPlan
from .added import nearest_bone
from .axis import Axis, Branch, Route
from .figure import nearest, unit

MAX_CHAINS = 8
MAX_BONES = 28
BONE_LENGTH = 0.45  # of the square root of the area, where a branch is straight


def find_chains(axis: Axis, plan: BodyPlan) -> tuple[dict[str, Floats], BodyPlan]:
    """Return the joints, and the plan with a chain `branchK` for each branch, longest first."""
    size = axis.figure.size
    start, end = _body(axis, size)
    joints = dict(zip(plan.trunk.joints, (start, end), strict=True))
    handles = [Handle(plan.trunk.segments[0].bone, "bone", plan.trunk.joints, None)]
    entries = dict(plan.entries)
    branches = [branch for branch in axis.branches if _stands_out(branch, size)][:MAX_CHAINS]
    clear = math.dist(start, end) / 2 + 0.04 * size
    routes = [_own_part(branch, branches[:k], clear) for k, branch in enumerate(branches)]
    longest = max(BONE_LENGTH * size, sum(r.length for r in routes) / (MAX_BONES - 2 * MAX_CHAINS))
    for number, route in enumerate((r for r in routes if r.length > 0.06 * size), start=1):
        stops = _stops(route, min(math.ceil(route.length / longest), MAX_SEGMENTS))
        parent = nearest_bone(handles, joints, stops[0])
        names = [f"branch{number}_joint{k}" for k in range(len(stops))]
        joints |= dict(zip(names, stops, strict=True))
        entries[f"branch{number}"] = ChainEntry(
            role="branch",
            attach=parent.name,
            segments=tuple(
                Segment(bone=f"branch{number}_{k}", joint=names[k - 1])
                for k in range(1, len(stops))
            ),
            tip=names[-1],
            depth=None if parent.parent else number / 10 - 1,
        )
        for k in range(1, len(stops)):
            parent = Handle(f"branch{number}_{k}", "bone", (names[k - 1], names[k]), parent.name)
            handles.append(parent)
    return joints, BodyPlan.model_validate(plan.to_json() | {"chains": entries})


def _stands_out(branch: Branch, size: float) -> bool:
    return branch.reach > 0.09 * size


def _body(axis: Axis, size: float) -> tuple[Floats, Floats]:
    """Return the ends of a bone through the root, in line with the longest branch."""
    figure = axis.figure
    half = max(0.5 * figure.depth_at(axis.root), 0.08 * size)
    step = half * unit(axis.branches[0].at(3 * half) - axis.root)
    return figure.pull_inside(axis.root - step), figure.pull_inside(axis.root + step)


def _own_part(branch: Branch, longer: list[Branch], clear: float) -> Route:
    """Return the branch from where it is clear of the root bone and of the longer branches."""
    forks = [branch.fork(other) for other in longer]
    starts = [branch.along[fork] + 0.7 * branch.radii[fork] for fork in forks]
    own = branch.part(branch.index(max([clear, *starts])))
    return own.part(0, own.index(own.length - 2) + 1)


def _stops(route: Route, bones: int) -> list[Floats]:
    """Return a chain's joints: evenly spaced, but drawn to where the branch bends."""
    stops, step = [route.points[0]], route.length / bones
    for k in range(1, bones):
        around = route.part(nearest(route.points, stops[-1]), route.index((k + 1) * step) + 1)
        stops.append(around.bend(0.5, 0.1) if len(around.points) else route.at(k * step))
    return [*stops, route.tip]

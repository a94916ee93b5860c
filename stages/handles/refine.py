"""What the outline knows better than the model: a limb's middle, and where it ends."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..geometry.arrays import Floats, Points
from ..geometry.mesh import segment_distances
from ..model.chains import Chain
from .figure import Stencil, nearest, sample, unit
from .proportion import shares_of
from .scene import Joints, Placement, Scene

# In sizes.
SLENDER = 0.2  # a wider cross-section is more than a limb
SNAP = 0.12  # a tip is carried this far, to where the outline ends
INSET = 0.015  # of a tip from the outline
SHORTEST = 0.03  # a bone
SOCKET = 0.3  # radii: how deep in the trunk a limb's first joint lies, at least


def refine(
    scene: Scene, placement: Placement, others: Sequence[Placement], fixed: Joints
) -> Joints:
    """Return the placement's joints made exact, less those that proportion would place better."""
    chain, figure = placement.chain, scene.figure
    joints = {
        name: point
        for name, point in placement.joints.items()
        if name in (*fixed, chain.joints[0], chain.tip)
        or (scene.maps.knows(name) and chain.role != "trunk")
    }
    rivals = [other.points for other in others if other.chain.role == chain.role]
    if chain.tip not in fixed and chain.role != "trunk":
        joints[chain.tip] = _at_tip(scene, placement, others)
    if chain.side:
        for name, (before, after) in zip(
            placement.names[1:-1],
            zip(placement.points, placement.points[2:], strict=False),
            strict=True,
        ):
            if name in joints and name not in fixed:
                joints[name] = _centred(figure, joints[name], unit(after - before), rivals)
        if chain.joints[0] not in fixed and chain.role == "leg":
            joints[chain.joints[0]] = figure.pull_inside(
                placement.points[0], SOCKET * figure.radius
            )
        joints = _without_stunted(chain, joints, fixed)
    return _apart(figure, chain, joints, fixed)


def _at_tip(scene: Scene, placement: Placement, others: Sequence[Placement]) -> Floats:
    """Return the outline's tip that is by the chain's end and by no other's, or else that end."""
    figure, end = scene.figure, placement.points[-1]
    ends = np.array([end, *(other.points[-1] for other in others)])
    if placement.chain.role == "leg" and len(placement.points) > 3:
        knee, ankle = placement.points[-3:-1]
        reach = np.hypot(*(end - ankle))
        if (
            reach > SNAP * figure.size
            and (np.linalg.norm(ends[1:] - end, axis=1) < reach / 2).any()
        ):
            # It has crossed to a neighbour's paw, so its own is taken to carry the shin on.
            return figure.pull_inside(ankle + SNAP / 2 * figure.size * unit(ankle - knee), 1.5)
    for branch in scene.axis.branches:
        close = np.hypot(*(branch.tip - end)) < SNAP * figure.size
        if close and nearest(ends, branch.tip) == 0 and placement.chain.role in ("leg", "tail"):
            gaps = np.linalg.norm(branch.points - end, axis=1) - branch.radii
            if gaps.min() < 1.5:
                return branch.at(branch.length - INSET * figure.size)
    return figure.pull_inside(end, 1.5)


def _centred(figure: Stencil, joint: Floats, heading: Floats, rivals: list[Points]) -> Floats:
    """Return the middle of the limb's cross-section, if the limb has that to itself."""
    steps = np.arange(0, SLENDER * figure.size, 0.5)[:, None] * (heading[1], -heading[0])
    joint = figure.pull_inside(joint)
    rims = [
        joint + w * steps[np.argmin(sample(figure.inside, joint + w * steps)) - 1] for w in (1, -1)
    ]
    middle, width = np.mean(rims, axis=0), np.hypot(*(rims[0] - rims[1]))
    shared = any(segment_distances(middle, r[:-1], r[1:])[0].min() < width / 2 for r in rivals)
    return figure.pull_inside(joint, 2.5) if shared or width >= len(steps) / 2 - 1 else middle


def _without_stunted(chain: Chain, joints: Joints, fixed: Joints) -> Joints:
    """Drop each free inner joint that leaves a bone too short. A user's top may be at the elbow."""
    shares = dict(zip(chain.joints, shares_of(chain), strict=True))
    while True:
        bones = {(a, b): joints[b] - joints[a] for a, b in pairwise(joints)}
        whole = sum(np.hypot(*bone) for bone in bones.values())
        stunted = [
            name
            for (a, b), bone in bones.items()
            for name in (a, b)
            if np.hypot(*bone) < (0.6 if a in fixed else 0.3) * whole * (shares[b] - shares[a])
            and name not in fixed
            and name in chain.joints[1:-1]
        ]
        if not stunted:
            return joints
        joints = {name: point for name, point in joints.items() if name != stunted[0]}


def _apart(figure: Stencil, chain: Chain, joints: Joints, fixed: Joints) -> Joints:
    """Give some length to bones that are seen end on."""
    for start, end in pairwise(list(joints)):
        between = chain.segments[chain.joints.index(start) : chain.joints.index(end)]
        least = SHORTEST * figure.size * sum(not segment.optional for segment in between)
        least *= 3 if chain.role == "trunk" else 1
        moved, kept = (start, end) if end in fixed or chain.role == "trunk" else (end, start)
        moved, kept = (kept, moved) if moved in fixed else (moved, kept)
        if moved not in fixed and np.hypot(*(joints[end] - joints[start])) < least:
            clear = figure.pixels[np.linalg.norm(figure.pixels - joints[kept], axis=1) >= least]
            joints[moved] = clear[nearest(clear, joints[moved])] if len(clear) else joints[moved]
    return joints

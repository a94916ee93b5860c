"""From the handles that were found to the bones that an animator gets."""

import cmath
import math
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Floats, Mask, Points
from ..geometry.mesh import Mesh, interpolate
from ..handles.anatomy import Anatomy, Handle, Leg
from ..plumbing.errors import Refusal
from ..poses.figure import Figure
from ..settings.model import Point
from .model import Bone, Limb, Puppet
from .sampling import progress

# These points only sharpen the weights at the tip of a bone, so they share that bone.
_TIPS = {"nose": "head", "tail_tip": "tail_end"}
_RESERVED_ENDINGS = ("_skin", "_target")
_SHORTEST_BONE = 0.5  # px
_POINT_BONE = 0.04  # of the body's height
_ELBOW_WEIGHT = 0.12
_LOWEST_ELBOW = 0.5  # of the way from the top of a leg to its knee
_LEAST_KNEE_BEND = math.radians(5)


def build_bones(
    mask: Mask, mesh: Mesh, anatomy: Anatomy, weights: Floats, *, complete_legs: bool
) -> Puppet:
    """Return a puppet with no pieces yet."""
    rows = np.flatnonzero(mask.any(axis=1))
    root = [anatomy.joints[name][0] for name in anatomy.handles[0].joints]
    puppet = Puppet(
        body=anatomy.body,
        facing=anatomy.facing,
        anchor=(round(float(np.mean(root))) + 0.5, _ground_row(mask, anatomy) + 0.5),
        height=float(rows[-1] - rows[0] + 1),
        area=float(mask.sum()),
        belly=0,
        bones=(),
        bone_handles=(),
        handle_bones=(),
        legs=(),
    )
    for column, handle in enumerate(anatomy.handles):
        puppet = _with_handle(puppet, column, handle, anatomy)
        if handle.name == "tail" and anatomy.body == "quadruped":
            puppet = _with_tail_end(puppet, puppet.to_view(mesh.vertices), weights[:, column])
    for leg in anatomy.legs:
        if anatomy.body == "quadruped":
            puppet = _with_elbow(puppet, puppet.index(f"{leg.name}_upper"), mesh, weights)
        puppet = _with_paw(puppet, leg, mask)
    if complete_legs and not Figure(puppet).head_on:
        for limb in puppet.legs:
            puppet = _with_twin(puppet, limb)
    _check_names(puppet)
    return replace(puppet, belly=_belly(puppet, mask))


def _ground_row(mask: Mask, anatomy: Anatomy) -> float:
    """The lowest row, unless that is a tail or a muzzle hanging well below the feet."""
    rows = np.flatnonzero(mask.any(axis=1))
    feet = max((leg.foot[1] for leg in anatomy.legs), default=rows[-1])
    return float(min(rows[-1], round(feet + 0.08 * (rows[-1] - rows[0]))))


def _with_bone(puppet: Puppet, bone: Bone, handle: int) -> Puppet:
    if bone.length < _SHORTEST_BONE:
        bone = replace(bone, end=(bone.start[0], bone.start[1] - _SHORTEST_BONE))
    return replace(puppet, bones=(*puppet.bones, bone), bone_handles=(*puppet.bone_handles, handle))


def _with_handle(puppet: Puppet, column: int, handle: Handle, anatomy: Anatomy) -> Puppet:
    if handle.name in _TIPS and puppet.has(_TIPS[handle.name]):
        carrier = puppet.index(_TIPS[handle.name])
        return replace(puppet, handle_bones=(*puppet.handle_bones, carrier))
    names = [each.name for each in anatomy.handles]
    parent = -1 if handle.parent is None else puppet.handle_bones[names.index(handle.parent)]
    joints = puppet.to_view(np.array(anatomy.joints_of(handle)))
    start = joints[0] if handle.kind == "bone" else joints.mean(axis=0)
    end = joints[1] if handle.kind == "bone" else np.add(start, (0, _POINT_BONE * puppet.height))
    bone = Bone(handle.name, parent, tuple(start.tolist()), tuple(end.tolist()))
    puppet = replace(puppet, handle_bones=(*puppet.handle_bones, len(puppet.bones)))
    return _with_bone(puppet, bone, column)


def _split(puppet: Puppet, index: int, name: str, joint: Point) -> Puppet:
    """End a bone at `joint`, and give the rest of it to a new child."""
    child = Bone(name, index, joint, puppet.bones[index].end)
    return _moved(_with_bone(puppet, child, puppet.bone_handles[index]), index, end=joint)


def _with_tail_end(puppet: Puppet, points: Points, weights: Floats) -> Puppet:
    """Add a joint half way along the tail itself, which may curve far from its bone."""
    tail = puppet.index("tail")
    bone = puppet.bones[tail]
    halfway = np.abs(progress(points, bone.start, bone.end) - 0.5) < 0.1
    on_tail = points[halfway & (weights > 0.5)]
    joint = (on_tail if len(on_tail) else np.array([bone.start, bone.end])).mean(axis=0)
    return _split(puppet, tail, "tail_end", tuple(joint.tolist()))


def _with_elbow(puppet: Puppet, upper: int, mesh: Mesh, weights: Floats) -> Puppet:
    """Start a leg where its weight sets in. Turned from higher up, it would shear off there."""
    bone, shares = puppet.bones[upper], np.linspace(0, _LOWEST_ELBOW, 25)
    along = np.add(bone.start, np.outer(shares, np.subtract(bone.end, bone.start)))
    frame_points = along * (1, -1) + puppet.anchor
    legs = [puppet.bone_handles[i] for i, b in enumerate(puppet.bones) if "_upper" in b.name]
    free = interpolate(mesh, weights[:, legs], frame_points).sum(axis=1) > _ELBOW_WEIGHT
    free[-1] = True
    return _moved(puppet, upper, start=tuple(along[free.argmax()].tolist()))


def _with_paw(puppet: Puppet, leg: Leg, mask: Mask) -> Puppet:
    upper, lower = puppet.index(f"{leg.name}_upper"), puppet.index(f"{leg.name}_lower")
    shin = puppet.bones[lower]
    across = (_z(shin.end) - _z(shin.start)) / shin.length * 1j
    middle = (_z(shin.start) + _z(shin.end)) / 2
    length = puppet.bones[upper].length + shin.length
    width = sum(_run(puppet, mask, middle, side * across) for side in (1, -1))
    radius = min(max(width / 2, 0.03 * length), 0.2 * length)
    paw = min(max(1.5 * radius, 0.11 * length) / shin.length, 0.4)
    ankle = _point(_z(shin.end) + (_z(shin.start) - _z(shin.end)) * paw)
    puppet = _split(puppet, lower, f"{leg.name}_foot", ankle)
    # A hock points back. A carpus and a person's knee point forward.
    bend = puppet.forward * (1 if puppet.body == "quadruped" and leg.end == "hind" else -1)
    limb = Limb(leg.name, leg.end, leg.side, upper, lower, len(puppet.bones) - 1, bend, radius)
    return _with_true_knee(replace(puppet, legs=(*puppet.legs, limb)), limb)


def _with_true_knee(puppet: Puppet, leg: Limb) -> Puppet:
    """Move a knee that is straight or bent backwards, so that IK leaves the picture as it is."""
    top, ankle = _z(puppet.bones[leg.upper].start), _z(puppet.bones[leg.lower].end)
    if abs(ankle - top) < 4 * _SHORTEST_BONE:
        raise Refusal(
            "puppet",
            f"The leg {leg.name} has no length. Move its joints apart, or list it as absent, "
            "in this frame's overrides.",
        )
    knee = (_z(puppet.bones[leg.lower].start) - top) / (ankle - top)
    along = min(max(knee.real, 0.15), 0.85)
    aside = max(-leg.bend * knee.imag, _LEAST_KNEE_BEND * along * (1 - along))
    moved = _point(top + (ankle - top) * complex(along, -leg.bend * aside))
    return _moved(_moved(puppet, leg.upper, end=moved), leg.lower, start=moved)


def _with_twin(puppet: Puppet, leg: Limb) -> Puppet:
    """Add the far leg of a pair that shows only its near one."""
    name = leg.name.replace("near", "far")
    if puppet.twin(leg) or leg.side == "far":
        return puppet
    first = len(puppet.bones)
    parents = (puppet.bones[leg.upper].parent, first, first + 1)
    for index, parent in zip(leg.bones, parents, strict=True):
        bone = puppet.bones[index]
        twin = replace(bone, name=bone.name.replace("near", "far"), parent=parent)
        puppet = _with_bone(puppet, twin, -1)
    limb = Limb(name, leg.end, "far", first, first + 1, first + 2, leg.bend, leg.radius, True)
    return replace(puppet, legs=(*puppet.legs, limb))


def _check_names(puppet: Puppet) -> None:
    taken = {"view"}
    for bone in puppet.bones:
        if bone.name in taken or bone.name.endswith(_RESERVED_ENDINGS):
            raise Refusal(
                "puppet",
                f"The skeleton needs the name {bone.name} for a bone of its own. "
                "Rename that handle in this frame's overrides.",
            )
        taken.add(bone.name)


def _belly(puppet: Puppet, mask: Mask) -> float:
    """Legs and udders reach further down than the belly, so a low quantile is taken."""
    root = puppet.bones[0]
    start, end = _z(root.start), _z(root.end)
    if Figure(puppet).head_on:
        tops = [puppet.bones[leg.upper].start[1] for leg in puppet.legs] or [0]
        return (start + end).imag / 2 - 0.8 * min(tops)
    down = cmath.rect(1, cmath.phase(end - start) - puppet.forward * math.pi / 2)
    places = start + (end - start) * np.linspace(0.2, 0.8, 13)
    return float(np.quantile([_run(puppet, mask, place, down) for place in places], 0.4))


def _run(puppet: Puppet, mask: Mask, start: complex, direction: complex) -> float:
    """How far a ray in view space stays inside the mask."""
    ray = start + direction * np.arange(2 * max(mask.shape))
    columns = np.rint(puppet.anchor[0] + ray.real).astype(int)
    rows = np.rint(puppet.anchor[1] - ray.imag).astype(int)
    inside = (rows >= 0) & (rows < mask.shape[0]) & (columns >= 0) & (columns < mask.shape[1])
    inside[inside] = mask[rows[inside], columns[inside]]
    return float(np.argmin(inside))


def _moved(puppet: Puppet, index: int, **ends: Point) -> Puppet:
    bones = list(puppet.bones)
    bones[index] = replace(bones[index], **ends)  # type: ignore[arg-type]
    return replace(puppet, bones=tuple(bones))


def _z(point: Point) -> complex:
    return complex(*point)


def _point(z: complex) -> Point:
    return (z.real, z.imag)

"""The handles that a user adds to a frame."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ..geometry.mesh import segment_distances
from ..model.anatomy import Anatomy, Handle
from ..settings.model import Point
from .corrections import Corrector
from .settings import AddedHandle


def add_handles(
    anatomy: Anatomy, wanted: Mapping[str, AddedHandle], corrector: Corrector
) -> Anatomy:
    """Return the anatomy with these handles, parents first.

    One that is named like an inner bone or joint of a chain takes the name from it.
    """
    places = {name: _joints(name, added, corrector) for name, added in wanted.items()}
    _check_free(anatomy, places, corrector)
    joints = anatomy.joints | {key: at for own in places.values() for key, at in own.items()}
    loose = tuple(Handle(name, wanted[name].kind, tuple(places[name]), None) for name in wanted)
    own = [each for each in replace(anatomy, added=loose).handles if each.name not in wanted]
    parents = [added.parent for added in wanted.values() if added.parent]
    corrector.check_names(parents, [*(handle.name for handle in own), *wanted], ".handles")
    waiting, handles = {handle.name: handle for handle in loose}, []
    while waiting:
        name = next((name for name in waiting if wanted[name].parent not in waiting), None)
        if name is None:
            loop = f"The parents of {', '.join(waiting)} form a loop. Change one"
            raise corrector.refuse(loop, ".handles")
        points = list(places[name].values())
        base = np.mean(points, axis=0) if wanted[name].cage else points[0]
        parent = wanted[name].parent or nearest_bone(own, joints, base).name
        handles.append(replace(waiting.pop(name), parent=parent))
    used = {joint for handle in (*own, *handles) for joint in handle.joints}
    return replace(
        anatomy,
        joints={name: at for name, at in joints.items() if name in used},
        confidence={name: anatomy.confidence[name] for name in anatomy.joints if name in used}
        | {joint: 1.0 for handle in handles for joint in handle.joints},
        added=tuple(handles),
    )


def nearest_bone(
    handles: Iterable[Handle], joints: Mapping[str, ArrayLike], point: ArrayLike
) -> Handle:
    def distance(bone: Handle) -> float:
        start, end = (np.asarray(joints[joint], float) for joint in bone.joints)
        return float(segment_distances(np.asarray(point, float), start, end)[0])

    return min((handle for handle in handles if handle.kind == "bone"), key=distance)


def _check_free(
    anatomy: Anatomy, places: Mapping[str, Mapping[str, Point]], corrector: Corrector
) -> None:
    """A chain cannot spare its ends, nor a leg the last three of its bones."""
    taken = set()
    for chain in anatomy.plan.chains.values():
        taken |= {chain.segments[0].bone, chain.joints[0], chain.tip}
        if chain.role == "leg":
            taken |= {chain.segments[-2].bone, chain.segments[-2].start, chain.segments[-1].bone}
    for name, joints in places.items():
        if clash := {name, *joints} & taken:
            reason = f'Handle "{name}" needs the name "{min(clash)}", which is taken. Rename it'
            raise corrector.refuse(reason, ".handles")
        taken |= {name, *joints}


def _joints(name: str, added: AddedHandle, corrector: Corrector) -> dict[str, Point]:
    if added.cage:
        # A cage holds what lies inside it, so its corners may stand outside the subject.
        region = np.zeros(corrector.mask.shape, np.uint8)
        cv2.fillPoly(region, [np.rint(np.clip(added.cage, -1e6, 1e6)).astype(np.int32)], 1)
        if not region[corrector.mask].any():
            raise corrector.refuse(f'Cage "{name}" holds none of the mask. Move it', ".handles")
        return {f"{name}_{number}": at for number, at in enumerate(added.cage, start=1)}
    points = {name: added.point} if added.point else {}
    if added.bone:
        points = {f"{name}_start": added.bone[0], f"{name}_end": added.bone[1]}
    return {
        key: corrector.snapped(f'Handle "{name}"', at, ".handles") for key, at in points.items()
    }

"""Find a person in a recording, whatever its joints are called and whichever way is up."""

import re
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, grey_opening

from ...geometry.arrays import Floats
from ...plumbing.errors import InputError
from .bvh import BvhJoint, Recording

RATE = 30  # samples a second
_TURNING = 0.25  # s over which the way that the performer faces is smoothed
_LONGEST_LEAP = 0.8  # s
_SIDES = ("left", "right")
# A shoulder and a hip go by too many names, so they are found as the parents of these.
_NAMES = {
    "elbow": ("elbow", "forearm", "lowerarm", "lowarm", "radius"),
    "wrist": ("wrist", "hand"),
    "knee": ("knee", "leg", "lowerleg", "lowleg", "shin", "calf", "tibia"),
    "ankle": ("ankle", "foot"),
}
_HELPERS = re.compile("twist|roll|dummy", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Performer:
    """Places are (k, 3): ahead, up, and to the performer's left, in their own leg lengths.

    The axes turn with the performer, so their turning round is left out. Up is from the floor.
    """

    times: Floats
    spine: Floats  # (k, 3, 3): pelvis, neck and crown
    arms: dict[str, Floats]  # by side, (k, 3, 3): shoulder, elbow and wrist
    legs: dict[str, Floats]  # (k, 4, 3): hip, knee, ankle and toe


def find_performer(recording: Recording, start: float, duration: float, source: str) -> Performer:
    """Return a stretch of the recording. Raises InputError naming the joints that it lacks."""
    named = _named_joints(recording.joints, source)
    times = np.linspace(0, duration, max(round(duration * RATE), 1) + 1)
    frames = (start + times) / recording.frame_seconds
    places = recording.places(slice(int(frames[0]), int(frames[-1]) + 2))
    frames = np.minimum(frames - int(frames[0]), len(places) - 1)
    before, share = np.floor(frames).astype(int), (frames % 1)[:, None, None]
    places = places[before] * (1 - share) + places[np.ceil(frames).astype(int)] * share
    arms, legs = (
        {side: places[:, [named[f"{side} {joint}"] for joint in limb]] for side in _SIDES}
        for limb in (("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle", "toe"))
    )
    pelvis, neck = ((limbs["left"][:, 0] + limbs["right"][:, 0]) / 2 for limbs in (legs, arms))
    spine = np.stack([pelvis, neck, places[:, named["crown"]]], axis=1)
    length = np.linalg.norm(np.diff(legs["left"][0, :3], axis=0), axis=1).sum()
    if not length > 0:
        raise InputError(f"{source}: its legs have no length. Export it again with its offsets")
    axes = _axes(spine, arms, legs)
    up = axes[0, 1]
    lowest = np.minimum(*((leg[:, 2:] @ up).min(axis=1) for leg in legs.values()))
    # A suit's idea of the floor drifts, so whatever lasts longer than a leap is the floor.
    floor = grey_opening(lowest, round(_LONGEST_LEAP * RATE), mode="reflect")
    under = pelvis - np.outer(pelvis @ up - floor, up)

    def own(points: Floats) -> Floats:
        return np.einsum("kij,knj->kni", axes, points - under[:, None]) / length

    arms, legs = ({side: own(limb[side]) for side in _SIDES} for limb in (arms, legs))
    return Performer(times, own(spine), arms, legs)


def _axes(spine: Floats, arms: dict[str, Floats], legs: dict[str, Floats]) -> Floats:
    """Return the directions ahead, up and left at each time: (k, 3, 3)."""
    upwards = (spine[:, 1] - (legs["left"][:, 2] + legs["right"][:, 2]) / 2).mean(axis=0)
    up = np.sign(upwards) * (np.arange(3) == np.abs(upwards).argmax())
    left = sum(limbs["left"][:, 0] - limbs["right"][:, 0] for limbs in (arms, legs))
    left = gaussian_filter1d(left - np.outer(left @ up, up), _TURNING * RATE, 0, mode="nearest")
    left /= np.maximum(np.linalg.norm(left, axis=1, keepdims=True), 1e-9)
    return np.stack([np.cross(left, up), np.broadcast_to(up, left.shape), left], axis=1)


def _named_joints(joints: list[BvhJoint], source: str) -> dict[str, int]:
    meanings = [_meaning(joint.name) for joint in joints]
    named: dict[str, int | None] = {"head": _first(meanings, {(None, "head")})}
    for side in _SIDES:
        for joint, names in _NAMES.items():
            # Where a file has both, its "leg" is the thigh.
            best = _first(meanings, {(side, name) for name in names if name != "leg"})
            named[f"{side} {joint}"] = best or _first(meanings, {(side, name) for name in names})
    found = {name: index for name, index in named.items() if index is not None}
    if missing := [name for name in named if name not in found]:
        raise InputError(
            f"{source}: it lacks these joints: {', '.join(missing)}. A BVH clip needs a person's "
            "skeleton. Name its joints as in LeftForeArm, LeftHand, LeftLeg, LeftFoot and Head, "
            "or l_elbow, l_wrist, l_knee, l_ankle and head"
        )
    for side in _SIDES:
        found[f"{side} shoulder"] = _above(joints, found[f"{side} elbow"])
        found[f"{side} hip"] = _above(joints, found[f"{side} knee"])
        found[f"{side} toe"] = _beyond(joints, found[f"{side} ankle"])
    return found | {"crown": _beyond(joints, found["head"])}


def _meaning(name: str) -> tuple[str | None, str]:
    """Return a joint's side, and the rest of its name in lower case.

    >>> [_meaning(name) for name in ("mixamorig:LeftForeArm", "shin.R", "Bip01 L Calf", "rtibia")]
    [('left', 'forearm'), ('right', 'shin'), ('left', 'calf'), ('right', 'tibia')]
    """
    bare = re.sub(r"^(.*:|bip\d*|mixamorig\d*|character\d*|def[-_]|cc_base)", "", name.lower())
    letters = re.sub("[^a-z]", "", bare)
    known = {each for names in _NAMES.values() for each in names}
    for side in _SIDES:
        for mark in (side, side[0]):
            for rest in (letters.removeprefix(mark), letters.removesuffix(mark)):
                if rest != letters and rest in known:
                    return side, rest
    return None, letters


def _first(
    meanings: list[tuple[str | None, str]], wanted: set[tuple[str | None, str]]
) -> int | None:
    return next((index for index, meaning in enumerate(meanings) if meaning in wanted), None)


def _above(joints: list[BvhJoint], index: int) -> int:
    parent = max(joints[index].parent, 0)
    return _above(joints, parent) if parent and _HELPERS.search(joints[parent].name) else parent


def _beyond(joints: list[BvhJoint], index: int) -> int:
    return next((child for child, joint in enumerate(joints) if joint.parent == index), index)

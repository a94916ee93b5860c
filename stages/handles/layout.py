"""The names of each body's joints, and the handles that join them."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from .anatomy import Handle

SIDES = ("near", "far")
QUADRUPED_LEGS = tuple(f"{end}_{side}" for end in ("front", "hind") for side in SIDES)
BIPED_LEGS = tuple(f"leg_{side}" for side in SIDES)
ARMS = tuple(f"arm_{side}" for side in SIDES)


def limb_joints(limb: str) -> tuple[str, ...]:
    """Return a limb's joints, from the body outwards."""
    if limb == "tail":
        return "tail_base", "tail_tip"
    parts = ("top", "elbow", "hand") if limb in ARMS else ("top", "knee", "foot")
    return tuple(f"{limb}_{part}" for part in parts)


def twin(limb: str) -> str:
    pair, side = limb.split("_")
    return f"{pair}_{'far' if side == 'near' else 'near'}"


def nearest_bone(
    handles: Iterable[Handle], joints: Mapping[str, ArrayLike], point: ArrayLike
) -> Handle:
    def distance(bone: Handle) -> float:
        start, end = (np.asarray(joints[joint]) for joint in bone.joints)
        return float(np.linalg.norm(np.linspace(start, end, 50) - np.asarray(point), axis=1).min())

    return min((handle for handle in handles if handle.kind == "bone"), key=distance)


def _limb_bones(limbs: tuple[str, ...], parent: str) -> list[Handle]:
    return [
        bone
        for limb in limbs
        for bone in (
            Handle(f"{limb}_upper", "bone", limb_joints(limb)[:2], parent),
            Handle(f"{limb}_lower", "bone", limb_joints(limb)[1:], f"{limb}_upper"),
        )
    ]


# A frame has those of its body's handles whose joints it has.
HANDLES = {
    "quadruped": (
        Handle("back", "bone", ("hip", "shoulder"), None),
        Handle("neck", "bone", ("shoulder", "head"), "back"),
        Handle("head", "bone", ("head", "nose"), "neck"),
        Handle("nose", "point", ("nose",), "head"),
        Handle("tail", "bone", limb_joints("tail"), "back"),
        Handle("tail_tip", "point", ("tail_tip",), "tail"),
        *_limb_bones(QUADRUPED_LEGS, "back"),
    ),
    "biped": (
        Handle("hips", "bone", ("pelvis", "waist"), None),
        Handle("chest", "bone", ("waist", "neck"), "hips"),
        Handle("head", "bone", ("neck", "crown"), "chest"),
        *_limb_bones(BIPED_LEGS, "hips"),
        *_limb_bones(ARMS, "chest"),
    ),
}
LIMBS = {"quadruped": (*QUADRUPED_LEGS, "tail"), "biped": (*BIPED_LEGS, *ARMS), "generic": ()}

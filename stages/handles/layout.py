"""The names of each body's joints, and the handles that join them."""

from .anatomy import Handle

SIDES = ("near", "far")
PAIRS = ("front", "hind", "leg", "arm")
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
JOINTS = {
    body: tuple(dict.fromkeys(joint for handle in handles for joint in handle.joints))
    for body, handles in HANDLES.items()
}
LIMBS = {"quadruped": (*QUADRUPED_LEGS, "tail"), "biped": (*BIPED_LEGS, *ARMS), "generic": ()}

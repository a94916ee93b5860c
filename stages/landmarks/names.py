"""What the heads can name, in the order of their outputs. Changing it means training again."""

BODIES = ("quadruped", "biped", "bird", "fish")
FACINGS = ("left", "right", "front")
SIDES = ("near", "far")

AXIAL_JOINTS = (
    *("nose", "head", "shoulder", "hip", "tail_base", "tail_tip"),
    *("pelvis", "waist", "neck", "crown"),
    *("dorsal_base", "dorsal_tip", "ventral_base", "ventral_tip"),
)
AXIAL_PARTS = ("trunk", "neck", "head", "tail", "dorsal", "ventral")
PAIRS = {
    "front": ("top", "elbow", "knee", "ankle", "foot"),
    "hind": ("top", "stifle", "knee", "ankle", "foot"),
    "leg": ("top", "knee", "ankle", "foot"),
    "arm": ("top", "elbow", "wrist", "hand"),
    "wing": ("top", "wrist", "tip"),
    "fin": ("base", "tip"),
}

JOINTS = AXIAL_JOINTS + tuple(
    f"{pair}_{side}_{joint}" for pair in PAIRS for side in SIDES for joint in PAIRS[pair]
)
PARTS = AXIAL_PARTS + tuple(f"{pair}_{side}" for pair in PAIRS for side in SIDES)


def twin(name: str) -> str:
    """Return the same joint or part on the other side; one on the axis is its own twin.

    >>> twin("hind_far_knee"), twin("nose")
    ('hind_near_knee', 'nose')
    """
    other = dict(zip(SIDES, SIDES[::-1], strict=True))
    return "_".join(other.get(word, word) for word in name.split("_"))


JOINT_TWINS = [JOINTS.index(twin(name)) for name in JOINTS]
PART_TWINS = [PARTS.index(twin(name)) for name in PARTS]

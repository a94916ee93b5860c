"""Spine physics on what trails behind a move: tails, and bones added to a head, such as ears."""

from collections.abc import Iterator

from ..model.character import Character
from .leg_ik import Spec

_SPRING = {"rotate": 1, "inertia": 0.35, "strength": 130, "damping": 0.78, "mass": 1}


def trailing_bones(character: Character) -> list[str]:
    """Return the names of the bones that physics moves."""
    skeleton = character.skeleton
    if character.head_on and not character.plan.upright:
        tails = []
    else:
        tails = [bone for tail in skeleton.with_role("tail") for bone in tail.bones[1:]]
    ears = [
        bone
        for bone, owner in enumerate(skeleton.owners)
        if owner.role == "head"
        and bone not in owner.bones
        and skeleton.names[bone] != owner.plan.tip
    ]
    return [skeleton.names[bone] for bone in (*tails, *ears)]


def physics_constraints(label: str, character: Character) -> Iterator[Spec]:
    for bone in trailing_bones(character):
        name = f"{label}/{bone}"
        yield {"name": f"{name}/trail", "type": "physics", "bone": name} | _SPRING


def physics_off(label: str, character: Character) -> list[Spec]:
    """Return the tracks that turn one view's physics off."""
    return [
        {"physics": f"{label}/{bone}/trail", "property": "mix", "keys": [{"t": 0, "v": [0]}]}
        for bone in trailing_bones(character)
    ]

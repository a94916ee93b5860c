"""A character's skeleton, and the measures of its body that poses need."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, Points
from ..geometry.rasters import pixels_at
from ..model.anatomy import Anatomy
from ..model.character import Character
from ..model.ik import with_true_hinges
from ..model.layer import Layer, layers_of_bones
from ..model.plan import RESERVED_BONES, RESERVED_ENDINGS
from ..model.skeleton import BoneChain, Skeleton
from ..plumbing.errors import Refusal

_SHORTEST_LEG = 2  # px
_LEAST_RADIUS = 0.5  # px
_SOLE = 0.08  # of the body's height: how far below the lowest foot joint the ground may be


def bare_character(
    mask: Mask, anatomy: Anatomy, layers: Sequence[Layer], *, complete_legs: bool
) -> Character:
    """Return a character with no pieces yet. Its bones are the anatomy's, then any made limbs'."""
    found = anatomy.skeleton
    _check_legs(found)
    rows = np.flatnonzero(mask.any(axis=1))
    middle = found.joints(found.trunk)[[0, -1], 0].mean()
    anchor = (round(float(middle)) + 0.5, _ground_row(rows, found) + 0.5)
    homes = [layers[index] for index in layers_of_bones(found, layers)]
    character = Character(
        plan=anatomy.plan,
        skeleton=found.transformed(np.array([[1, 0, -anchor[0]], [0, -1, anchor[1]]])),
        facing=anatomy.facing,
        anchor=anchor,
        height=float(rows[-1] - rows[0] + 1),
        area=float(mask.sum()),
        belly=0,
        radii=np.array([*map(_radius, homes, found.heads, found.tails)]),
        confidence=float(np.mean([*anatomy.confidence.values()] or [1])),
    )
    character = replace(
        character,
        skeleton=with_true_hinges(character.skeleton, character.forward),
        belly=_belly(character, found, homes[0]),
    )
    if complete_legs and not character.head_on:
        for layer in layers:
            if layer.copy_of and layer.chain:
                character = _with_made_limb(character, layer.chain)
    _check_names(character.skeleton)
    return character


def moved_to_twin(weights: Floats, skeleton: Skeleton, made: BoneChain) -> Floats:
    """Return a limb's weights (n, b) on the bones of the twin that was made from it.

    What hangs from the limb, such as a handle of the user's, counts as the bone that carries it.
    """
    source = skeleton.twin(made)
    assert source
    carriers = np.arange(len(skeleton))
    for bone, copy in zip(source.bones, made.bones, strict=True):
        carriers[skeleton.lineage[:, bone]] = copy
    return weights @ np.eye(len(skeleton))[carriers]


def _ground_row(rows: Indices, skeleton: Skeleton) -> float:
    """Return the lowest row, unless that is a tail or a muzzle hanging well below the feet."""
    feet = max((skeleton.tails[leg.bones[-1], 1] for leg in skeleton.legs), default=rows[-1])
    return float(min(rows[-1], round(feet + _SOLE * (rows[-1] - rows[0]))))


def _with_made_limb(character: Character, name: str) -> Character:
    twin = character.plan.chains[name]
    source = character.skeleton.chain(twin.twin)
    if source is None or character.skeleton.chain(name):
        return character
    radii = np.concatenate([character.radii, character.radii[source.bones]])
    return replace(character, skeleton=character.skeleton.with_copy(source, twin), radii=radii)


def _check_legs(skeleton: Skeleton) -> None:
    for leg in skeleton.legs:
        foot = leg.plan.segments[-1]
        if leg.segments[-1] != foot:
            problem = f"has no foot. Place {foot.start}, and give no handle the name {foot.bone},"
        elif np.hypot(*np.ptp(skeleton.heads[[leg.bones[0], leg.bones[-1]]], 0)) < _SHORTEST_LEG:
            problem = "has no length. Move its joints apart, or list it as absent,"
        else:
            continue
        raise Refusal("puppet", f"The leg {leg.name} {problem} in this frame's overrides.")


def _check_names(skeleton: Skeleton) -> None:
    for index, name in enumerate(skeleton.names):
        if name in (*RESERVED_BONES, *skeleton.names[:index]) or name.endswith(RESERVED_ENDINGS):
            raise Refusal(
                "puppet",
                f"The skeleton needs the name {name} for a bone of its own. "
                "Rename that handle in this frame's overrides.",
            )


def _radius(layer: Layer, head: Points, tail: Points) -> float:
    across = (tail - head)[::-1] * (1, -1) / np.hypot(*(tail - head))
    places = head + (tail - head) * np.array([[0.35], [0.5], [0.65]])
    widths = _runs(layer, places, across) + _runs(layer, places, -across)
    return max(float(np.median(widths) - 1) / 2, _LEAST_RADIUS)


def _belly(character: Character, found: Skeleton, trunk: Layer) -> float:
    """An udder or a thigh reaches further down than the belly, so a low quantile is taken."""
    if character.head_on:
        skeleton = character.skeleton
        tops = [skeleton.heads[leg.bones[0], 1] for leg in skeleton.legs] or [0]
        return float(skeleton.joints(skeleton.trunk)[[0, -1], 1].mean() - 0.8 * min(tops))
    start, end = found.joints(found.trunk)[[0, -1]]
    down = (end - start)[::-1] * (-1, 1) * character.forward / max(np.hypot(*(end - start)), 1e-9)
    places = start + (end - start) * np.linspace(0.2, 0.8, 13)[:, None]
    return float(np.quantile(_runs(trunk, places, down), 0.4))


def _runs(layer: Layer, starts: Points, direction: Points) -> Floats:
    """Return how far a ray from each frame point stays inside a layer: (k,), in px."""
    steps = np.arange(sum(layer.seen.shape) + 1)[:, None] * direction
    inside = pixels_at(layer.image[..., 3], (starts - layer.corner)[:, None] + steps) >= 128
    return inside.argmin(axis=1).astype(float)

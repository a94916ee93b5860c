"""Props: a picture of the user's that rides one bone, as a slot of its own."""

import cmath
from collections.abc import Mapping
from dataclasses import replace

import cv2
import numpy as np

from ..decode.bleed import bleed_colours
from ..decode.stills import read_still
from ..geometry.arrays import Picture
from ..model.character import Character, Piece
from ..plumbing.errors import InputError
from ..settings.wording import suggest
from .atlas import MAX_PAGE, PADDING
from .rig import FLOOR, Cast
from .settings import Prop

_CORNERS = np.array([[0.0, 1], [1, 1], [1, 0], [0, 0]])  # u and v, anticlockwise with y up
_MOST_DETAIL = 2  # texels to a pixel of the frame
_IN_FRONT = 0.01  # of its bone's layer


def with_props(cast: Cast, props: Mapping[str, Prop]) -> Cast:
    """Return the cast with each prop as a piece of every view that has its bone.

    A prop is placed in the main view. The others keep its place along and across the bone.
    """
    characters, main = dict(cast.characters), cast.characters[cast.main]
    for name, prop in props.items():
        _check(cast, name, prop)
        image = _read_rgba(prop)
        for label, character in characters.items():
            if prop.bone in character.skeleton.names:
                piece = _piece(name, prop, image, main, character, 1 / cast.scale(label))
                pieces = sorted((*character.pieces, piece), key=lambda each: each.depth)
                characters[label] = replace(character, pieces=tuple(pieces))
    return replace(cast, characters=characters)


def _read_rgba(prop: Prop) -> Picture:
    """Return a prop's picture in straight RGBA, with its colours bled under what is transparent."""
    image = read_still(prop.image)
    if image.shape[2] == 3:
        return np.dstack([image, np.full(image.shape[:2], 255, np.uint8)])
    if not image[..., 3].any():
        raise InputError(f"{prop.image.as_posix()}: is wholly transparent. Draw the prop in it")
    return bleed_colours(image)


def _check(cast: Cast, name: str, prop: Prop) -> None:
    place, bones = f"subjects.{cast.name}.props.{name}", cast.characters[cast.main].skeleton.names
    if prop.bone not in bones:
        raise InputError(
            f'pipeline.yaml: {place}.bone: {cast.main} has no bone "{prop.bone}". '
            + suggest(prop.bone, bones)
        )
    if name.casefold() in (slot.casefold() for slot in (FLOOR, *cast.slots)):
        raise InputError(f'pipeline.yaml: {place}: a layer is called "{name}". Rename the prop')


def _piece(
    name: str, prop: Prop, image: Picture, main: Character, view: Character, zoom: float
) -> Piece:
    bone, size = view.skeleton.names.index(prop.bone), np.array(image.shape[1::-1], float)
    mirror = view.forward * main.forward
    pivot = size / 2 if prop.pivot is None else np.add(prop.pivot, 0.5)
    offsets = (_CORNERS * size - pivot) * (mirror, -1) * prop.scale * zoom
    place = _place(prop, main, view, zoom)
    detail = min(_MOST_DETAIL * prop.scale, (MAX_PAGE - 2 * PADDING) / size.max())
    if detail < 1:
        texels = np.maximum(np.rint(size * detail), 1).astype(int).tolist()
        image = cv2.resize(image, texels, interpolation=cv2.INTER_AREA)
    carrier = max(view.pieces, key=lambda piece: piece.weights[:, bone].sum())
    return Piece(
        name=name,
        depth=carrier.depth + _IN_FRONT if prop.depth is None else prop.depth,
        vertices=np.add(offsets, (place.real, place.imag))[::mirror],
        hull=len(_CORNERS),
        triangles=np.array([[0, 1, 2], [0, 2, 3]]),
        weights=np.tile(np.eye(len(view.skeleton))[bone], (len(_CORNERS), 1)),
        uvs=_CORNERS[::mirror],
        image=image,
        prop=True,
    )


def _place(prop: Prop, main: Character, view: Character, zoom: float) -> complex:
    theirs, own = (each.skeleton.names.index(prop.bone) for each in (main, view))
    at = main.skeleton.tails[theirs] if prop.at is None else main.to_view(np.array(prop.at))
    local = complex(*at - main.skeleton.tails[theirs]) / cmath.rect(1, main.skeleton.angles[theirs])
    local = local if view.forward == main.forward else local.conjugate()
    return complex(*view.skeleton.tails[own]) + local * cmath.rect(zoom, view.skeleton.angles[own])

"""Dress an actor's views in one of its subject's skins."""

from dataclasses import replace
from pathlib import Path

from ...model.character import Character
from ...spine.rig import Cast
from ...spine.settings import Skin
from ...spine.skins import with_skins


def in_skin(cast: Cast, name: str, skin: Skin, layers_folder: Path | None) -> dict[str, Character]:
    """Return the views with the skin's pictures. `cast.main` is the view that was repainted."""
    images = with_skins(cast, {name: skin}, layers_folder).skins[name]

    def dressed(label: str, character: Character) -> Character:
        pieces = (
            replace(piece, image=images.get(f"{label}/{piece.name}", piece.image))
            for piece in character.pieces
        )
        return replace(character, pieces=tuple(pieces))

    return {label: dressed(label, character) for label, character in cast.characters.items()}

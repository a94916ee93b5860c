"""Skins: the same meshes with other pictures, recoloured or repainted."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from ..decode.bleed import bleed_colours
from ..decode.stills import read_still
from ..geometry.arrays import Picture
from ..layers.stored import read_layers
from ..model.character import Character, Piece
from ..model.layer import Layer
from ..plumbing.errors import InputError
from ..puppet.sampling import piece_pixels
from ..settings.wording import suggest
from .rig import Cast
from .settings import Skin


def with_skins(cast: Cast, skins: Mapping[str, Skin], layers_folder: Path | None) -> Cast:
    """Return the cast with each skin's pictures. `layers_folder` is the main view's, to repaint."""
    layers = {layer.name: layer for layer in read_layers(layers_folder)} if layers_folder else {}
    images = {name: _images(cast, name, skin, layers) for name, skin in skins.items()}
    return replace(cast, skins=images)


def recoloured(image: Picture, skin: Skin) -> Picture:
    """Return RGBA with its hue turned, its saturation and brightness scaled, and then tinted."""
    hsv = cv2.cvtColor(image[..., :3].astype(np.float32) / 255, cv2.COLOR_RGB2HSV)
    hsv = hsv * np.array([1, skin.saturation, skin.brightness], np.float32)
    hsv[..., 0], hsv[..., 1:] = (hsv[..., 0] + skin.hue) % 360, hsv[..., 1:].clip(0, 1)
    rgba = np.dstack([cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB), image[..., 3] / 255])
    return np.rint(rgba.clip(0, 1) * list(bytes.fromhex(skin.tint))).astype(np.uint8)


def _images(cast: Cast, name: str, skin: Skin, layers: Mapping[str, Layer]) -> dict[str, Picture]:
    main = cast.characters[cast.main]
    own = [piece.name for piece in main.pieces if not piece.prop]
    if unknown := next((layer for layer in skin.layers if layer not in own), None):
        raise InputError(
            f"pipeline.yaml: subjects.{cast.name}.skins.{name}.layers: {cast.main} has no layer "
            f'"{unknown}". {suggest(unknown, own)}'
        )
    images = {}
    for label, piece in cast.pieces():
        if label == cast.main and piece.name in skin.layers:
            painted = _repainted(main, piece, layers[piece.name], skin.layers[piece.name], label)
            images[f"{label}/{piece.name}"] = recoloured(painted, skin)
        elif not piece.prop and skin.recolours:
            images[f"{label}/{piece.name}"] = recoloured(piece.image, skin)
    return images


def _repainted(character: Character, piece: Piece, layer: Layer, path: Path, label: str) -> Picture:
    painted = read_still(path)
    if painted.shape[:2] != layer.image.shape[:2]:
        raise InputError(
            f"{path.as_posix()}: is {_size(painted)}, but the layer {layer.name} of the main view "
            f"is {_size(layer.image)}. Paint over a copy of {label}/layers/{layer.name}.png in "
            "this subject's build folder, and keep its size"
        )
    alpha = painted[..., 3] if painted.shape[2] == 4 else layer.image[..., 3]
    colour = bleed_colours(np.dstack([painted[..., :3], alpha]))
    places = (piece_pixels(character, piece) - layer.corner).astype(np.float32)
    colour, alpha = (
        cv2.remap(each, places, None, cv2.INTER_LINEAR, borderMode=border)
        for each, border in ((colour[..., :3], cv2.BORDER_REPLICATE), (alpha, cv2.BORDER_CONSTANT))
    )
    return np.dstack([colour, alpha])


def _size(image: Picture) -> str:
    return f"{image.shape[1]}x{image.shape[0]}"

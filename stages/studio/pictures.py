"""What is drawn over the frame: its mask, its layers and a bone's heat map."""

import io
import itertools
from collections.abc import Iterable, Iterator

import cv2
import numpy as np
from PIL import Image, ImageColor

from ..geometry.arrays import Mask, Picture
from ..layers.stored import read_layers
from ..mask.stored import SOLID, Coverage
from ..mesh.stored import read_sheets
from ..model.anatomy import Anatomy
from ..plumbing.files import read_arrays, read_json, read_png
from ..plumbing.paths import View

NOTHING = np.zeros((1, 1, 4), np.uint8)
_VEIL = (14, 16, 22, 175)
_OUTLINE = (110, 200, 255, 255)
_CLEAR = (0, 0, 0, 0)
_LAYER_COLOURS = ("#5aaaff", "#78dc96", "#e678dc", "#f5e663", "#fa7878", "#6ee1e1", "#a08cff")
_TINT = 110  # alpha
_SUBPIXEL_BITS = 4
_SMALL = 3 * 400**2  # bytes


def png_bytes(pixels: Picture) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def encoded(pixels: Picture) -> tuple[bytes, str]:
    """Return a file to show, and its type. A large opaque picture is quicker as a JPEG."""
    if pixels.shape[2] == 4 or pixels.size < _SMALL:
        return png_bytes(pixels), "image/png"
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "JPEG", quality=95, subsampling=0)
    return buffer.getvalue(), "image/jpeg"


def mask_overlay(mask: Coverage) -> Picture:
    """Return a veil over all but the subject, with the mask's outline."""
    inside = (mask >= SOLID).astype(np.uint8)
    return np.array([_VEIL, _OUTLINE, _CLEAR], np.uint8)[
        cv2.dilate(inside, np.ones((3, 3), np.uint8)) + inside
    ]


def layer_colours(names: Iterable[str]) -> dict[str, str]:
    """Return each layer's CSS colour, which does not depend on the layers' order."""
    return dict(zip(sorted(names), itertools.cycle(_LAYER_COLOURS)))


def layer_overlay(view: View, chosen: str) -> Picture:
    """Return each layer's visible pixels tinted in its colour. The chosen one is only outlined."""
    inside = read_png(view.mask_path, "L") >= SOLID
    overlay = np.array([_VEIL, _CLEAR], np.uint8)[inside.astype(np.uint8)]
    regions = dict(seen_regions(view, inside.shape))
    colours = {name: ImageColor.getrgb(css) for name, css in layer_colours(regions).items()}
    for name, seen in regions.items():
        overlay[seen] = (*colours[name], _TINT)
    if chosen in regions:
        # Thick enough to show when a large frame is fitted to the page.
        reach = np.ones((3 + 2 * (max(inside.shape) // 800),) * 2, np.uint8)
        overlay[cv2.dilate(regions[chosen].astype(np.uint8), reach) > 0] = (*colours[chosen], 255)
        overlay[regions[chosen]] = _CLEAR
    return overlay


def seen_regions(view: View, shape: tuple[int, ...]) -> Iterator[tuple[str, Mask]]:
    """Yield each layer's name, and the pixels of the frame that show it."""
    for layer in read_layers(view.layers_path):
        canvas = Image.new("1", (shape[1], shape[0]))
        canvas.paste(Image.fromarray(layer.seen), layer.corner)
        yield layer.name, np.array(canvas)


def heat_overlay(view: View, bone: str) -> Picture:
    """Return a bone's weight on the solve mesh. Where layers overlap, the greater weight shows."""
    overlay = mask_overlay(read_png(view.mask_path, "L"))
    names = Anatomy.from_json(read_json(view.handles_path)).skeleton.names
    if bone not in names:
        return overlay
    sheets = read_sheets(view.mesh_path)
    weights = read_arrays(view.weights_path)["weights"][:, names.index(bone)]
    levels = np.rint(255 * weights[sheets.triangles].mean(axis=1))
    corners = np.rint(sheets.vertices[sheets.triangles] * 2**_SUBPIXEL_BITS).astype(np.int32)
    heat = np.zeros(overlay.shape[:2], np.uint8)
    for index in np.argsort(levels):
        cv2.fillConvexPoly(heat, corners[index], int(levels[index]), shift=_SUBPIXEL_BITS)
    colours = cv2.applyColorMap(heat, cv2.COLORMAP_INFERNO)[..., ::-1]
    inside = overlay[..., 3] == 0
    overlay[inside] = np.dstack([colours, 150 + heat // 3])[inside]
    return overlay

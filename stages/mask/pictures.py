"""Mask pictures as tools save them: two-valued, soft, lossy, or one value for each object."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from ..decode.stills import open_image, to_picture
from ..plumbing.errors import InputError
from .shapes import border_of
from .stored import Coverage

Labels = NDArray[np.int32]  # (height, width)

# With more values than this, a picture is shaded, not labelled.
MAX_LABELS = 64
# An object has an inside, where a soft edge's values lie in thin bands.
MIN_CORE_SHARE = 0.3
VOID_INDEX = 255  # PASCAL VOC and DAVIS outline their objects with it
NOISE = 32  # levels that compression adds to black or takes from white
MAX_GREY_SHARE = 0.4
GROUND_SHARE = 0.8  # of the border; a subject that the frame crops takes some of it


def read_mask_picture(
    path: Path, shape: tuple[int, int], choice: str | None, *, invert: bool = False
) -> Coverage:
    """Read a user's mask. `choice` is an object's value, palette index or "#rrggbb" colour.

    The background is the colour round the border. With `invert`, the subject is what is black.
    """
    coverage = _read(path, shape, choice, by_border=not invert)
    return 255 - coverage if invert else coverage


def _read(path: Path, shape: tuple[int, int], choice: str | None, by_border: bool) -> Coverage:
    with open_image(path) as opened:
        lossy = opened.format in ("JPEG", "MPO")
        image = ImageOps.exif_transpose(opened)
        image.info.pop("icc_profile", None)
        picture = to_picture(image)
    _check_size(path, picture.shape[:2], shape)
    if picture.shape[2] == 4 and choice is None:
        return np.ascontiguousarray(picture[..., 3])
    ground = _ground(picture[..., :3]) if by_border else np.zeros(3, np.int16)
    brightness = np.abs(picture[..., :3] - ground).max(axis=2).astype(np.uint8)
    if lossy and choice is None:
        # Ringing is noise, not a soft edge.
        return _binary(_stretch(path, brightness * (brightness > NOISE)) >= 128)
    labels, by_colour = _labels(image, picture)
    if choice is not None:
        return _binary(labels == _chosen(path, choice, by_colour))
    found, counts = np.unique(border_of(labels), return_counts=True)
    surrounds = by_border and counts.max() >= GROUND_SHARE * counts.sum()
    shown = labels != (found[counts.argmax()] if surrounds and np.ptp(labels) else 0)
    values = np.unique(labels[shown]).tolist()
    labelled = 1 < len(values) <= MAX_LABELS and not _is_noisy(picture, ground)
    objects = _objects(labels, shown, values) if labelled else []
    if len(objects) > 1:
        names = [f'"#{value:06x}"' if by_colour else str(value) for value in objects]
        raise InputError(
            f"{path.as_posix()} holds {len(names)} objects: {', '.join(names)}.\n"
            f"  Choose one in pipeline.yaml, beside `files`, as in `object: {names[0]}`."
        )
    return _binary(shown) if len(values) <= 1 else _stretch(path, brightness)


def _ground(colours: NDArray[np.uint8]) -> NDArray[np.int16]:
    """Return the colour round the border, where there is one and more besides; else black."""
    border = border_of(colours)
    colour = np.median(border, axis=0).astype(np.int16)
    surrounds = (np.abs(border - colour).max(axis=1) <= NOISE).mean() >= GROUND_SHARE
    return colour * bool(surrounds and np.abs(colours - colour).max() > NOISE)


def _binary(mask: NDArray[np.bool_]) -> Coverage:
    return mask.astype(np.uint8) * np.uint8(255)


def _check_size(path: Path, found: tuple[int, ...], shape: tuple[int, int]) -> None:
    if found != shape:
        fix = "Rotate the mask to match" if found == shape[::-1] else "Export it at that size"
        raise InputError(
            f"{path.as_posix()} is {found[1]}x{found[0]}, but the upright frame is "
            f"{shape[1]}x{shape[0]}. {fix}."
        )


def _labels(image: Image.Image, picture: NDArray[np.uint8]) -> tuple[Labels, bool]:
    """Return each pixel's label, and whether the labels are colours, packed as 0xrrggbb."""
    red, green, blue = (picture[..., channel].astype(np.int32) for channel in range(3))
    grey = bool((red == green).all() and (red == blue).all())
    if image.mode == "P":
        indices = np.asarray(image, np.int32)
        # A palette of greys in no set order, as GIF encoders write, is a grey picture.
        if not grey or not red[indices == 0].any():
            labelled = indices[indices != VOID_INDEX].any() and not grey
            return np.where(labelled & (indices == VOID_INDEX), 0, indices), False
    if image.mode.startswith("I"):
        return np.asarray(image, np.int32), False
    return (red, False) if grey else (red << 16 | green << 8 | blue, True)


def _chosen(path: Path, choice: str, by_colour: bool) -> int:
    try:
        return int(choice.strip().removeprefix("#"), 16) if by_colour else int(choice)
    except ValueError:
        kind = 'colour, such as "#ff0000"' if by_colour else "value, such as 1"
        raise InputError(
            f'{path.as_posix()} has no object "{choice}". A picture has no names for its '
            f"objects: set `object` to a {kind}."
        ) from None


def _is_noisy(picture: NDArray[np.uint8], ground: NDArray[np.int16]) -> bool:
    """A mask that went through a video codec has patches of 253, 254 and 255: one object."""
    darkest = picture[..., :3].min(axis=2)
    whites = np.unique(darkest[darkest >= 256 - NOISE // 2])
    off = np.abs(picture[..., :3] - ground).max(axis=2)
    return len(whites) > 1 or bool(ground.any() and ((off > 0) & (off < 4)).mean() > 0.01)


def _objects(labels: Labels, shown: NDArray[np.bool_], values: list[int]) -> list[int]:
    exact, kernel = labels.astype(np.float32), np.ones((3, 3), np.uint8)
    core: Any = labels[(cv2.erode(exact, kernel) == cv2.dilate(exact, kernel)) & shown]
    every = labels[shown]
    return [v for v in values if (core == v).sum() >= MIN_CORE_SHARE * (every == v).sum()]


def _stretch(path: Path, brightness: Coverage) -> Coverage:
    """Scale the brightest value to 255, and refuse a photograph named by mistake."""
    coverage = np.rint(brightness * np.float32(255 / max(1, brightness.max()))).astype(np.uint8)
    if ((coverage > 48) & (coverage < 176)).mean() > MAX_GREY_SHARE:
        raise InputError(
            f"{path.as_posix()} is mostly mid-tones: it looks like a photograph, not a mask.\n"
            "  Name a picture that has the subject white on black, or cut out on transparency."
        )
    return coverage

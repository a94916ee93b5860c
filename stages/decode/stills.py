"""Picture files, still or animated, as upright 8-bit sRGB."""

import io
import struct
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from ..geometry.arrays import Picture
from ..plumbing.errors import InputError
from .foreign import refuse_foreign
from .info import SourceInfo, check_count, check_size, mean_rate, too_large
from .listing import PICTURE_FORMATS
from .svg import SVG_SUFFIXES, render_svg

pi_heif.register_heif_opener()

# A JPEG's or TIFF's further pages are previews and depth maps, not frames.
ANIMATED_FORMATS = ("GIF", "PNG", "WEBP", "AVIF")
# Browsers show a frame whose delay is this short for a tenth of a second, and files rely on it.
UNSET_DELAY_MS, DEFAULT_DELAY_MS = 10, 100
# What Pillow's decoders raise on damaged data.
DAMAGE = (
    OSError,
    SyntaxError,
    ValueError,
    EOFError,
    IndexError,
    TypeError,
    RuntimeError,
    ArithmeticError,
    struct.error,
)


class NotAPicture(InputError):
    """The file is in none of the picture formats."""


@contextmanager
def open_image(path: Path) -> Iterator[Image.Image]:
    """Open a user's picture. Damage met while it is open is an InputError."""
    try:
        with _opened(path) as image:
            check_size(path, *image.size)
            yield image
    except Image.DecompressionBombError:
        raise too_large(path) from None
    except UnidentifiedImageError:
        raise NotAPicture(
            f"{path.as_posix()} is damaged, or is not a picture in a known format.\n"
            f"  Save it as one of {', '.join(PICTURE_FORMATS)}."
        ) from None
    except DAMAGE as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(
            f"{path.as_posix()} cannot be read ({reason}). Copy or export it again."
        ) from None


def _opened(path: Path) -> Image.Image:
    if path.suffix.lower() in SVG_SUFFIXES:
        return render_svg(path)
    refuse_foreign(path)
    with warnings.catch_warnings(action="ignore"):
        return Image.open(path, formats=list(PICTURE_FORMATS))


def read_still(path: Path) -> Picture:
    """Return (h, w, 3) RGB, or (h, w, 4) RGBA if any of it is transparent."""
    with open_image(path) as image:
        return to_picture(image)


def describe_picture(path: Path) -> SourceInfo:
    with open_image(path) as image:
        count = getattr(image, "n_frames", 1) if image.format in ANIMATED_FORMATS else 1
        check_count(path, count)
        height, width, channels = to_picture(image).shape
        milliseconds = [0.0]
        for frame in range(1, count):
            delay = image.info.get("duration", 0)
            milliseconds.append(
                milliseconds[-1] + (delay if delay > UNSET_DELAY_MS else DEFAULT_DELAY_MS)
            )
            image.seek(frame)
            image.load()
    times = tuple(round(time / 1000, 6) for time in milliseconds)
    return SourceInfo(width, height, channels == 4, mean_rate(times), times)


def read_animation(path: Path, frames: Sequence[int]) -> Iterator[tuple[int, Picture]]:
    """Yield whole frames: Pillow lays partial ones over what came before."""
    with open_image(path) as image:
        for frame in frames:
            image.seek(frame)
            yield frame, to_picture(image)


def to_picture(image: Image.Image) -> Picture:
    # Pillow copies even when it has nothing to do, and a phone's picture is 200 MB.
    image.load()
    if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        image = _eight_bit(image)
    colours = np.array(_srgb(image))
    if not image.has_transparency_data:
        return colours
    alpha = np.asarray(image.convert("RGBA").getchannel("A"))
    return drop_opaque_alpha(np.dstack([colours, alpha]))


def drop_opaque_alpha(picture: Picture) -> Picture:
    """Many tools save an alpha channel that hides nothing; it is not a mask."""
    if picture.shape[2] == 4 and picture[..., 3].min() >= 128:
        return np.ascontiguousarray(picture[..., :3])
    return picture


def _eight_bit(image: Image.Image) -> Image.Image:
    # Pillow's own conversion clips deep greys to white.
    deep = np.nan_to_num(np.asarray(image, np.float32))
    white = 65535 if image.mode != "F" else 1 if deep.max() <= 1 else 255
    return Image.fromarray(np.rint(np.clip(deep / white, 0, 1) * 255).astype(np.uint8))


def _srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode not in ("CMYK", "RGB"):
        image = image.convert("RGBA" if image.has_transparency_data else "RGB").convert("RGB")
    if profile:
        try:
            srgb = ImageCms.createProfile("sRGB")
            image = (
                ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB")
                or image
            )
        except ImageCms.PyCMSError:
            pass  # A grey or damaged profile: viewers show the values as they are, too.
    return image if image.mode == "RGB" else image.convert("RGB")

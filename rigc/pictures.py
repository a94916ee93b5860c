"""Pictures on disk, as 8-bit arrays."""

import io
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from .errors import RigcError
from .files import read_bytes, write_file

Pixels = NDArray[np.uint8]  # (height, width, 3 or 4): RGB, or RGBA
MAX_PIXELS = 8192 * 8192
FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF")


def read_picture(path: Path, *, upright: bool = False, max_pixels: int = MAX_PIXELS) -> Pixels:
    """Return RGBA. `upright` obeys the EXIF orientation, which has no say over a texture."""
    too_large = f"{path}: the picture has over {max_pixels:,} pixels. Scale it down."
    data = io.BytesIO(read_bytes(path))
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(data, formats=FORMATS) as image,
        ):
            if image.width * image.height > max_pixels:
                raise RigcError(too_large)
            return _to_rgba(ImageOps.exif_transpose(image) if upright else image)
    except Image.DecompressionBombError:
        raise RigcError(too_large) from None
    except (OSError, ValueError, SyntaxError):
        raise RigcError(f"{path}: not a readable picture. Export it again, as PNG.") from None


def _to_rgba(image: Image.Image) -> Pixels:
    if not image.mode.startswith("I;16"):
        return np.array(image.convert("RGBA"))
    # Pillow would clip 16-bit grey to white, instead of scaling it.
    deep = np.asarray(image)
    alpha = np.where(deep == image.info.get("transparency", -1), 0, 255)
    return np.dstack([deep >> 8] * 3 + [alpha]).astype(np.uint8)


def write_png(path: Path, pixels: Pixels) -> None:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG", compress_level=3)
    write_file(path, buffer.getvalue())

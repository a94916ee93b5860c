"""Write layers as a Photoshop file: 8-bit RGB, run-length coded, with nothing but pixels in it."""

import struct
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...decode.art.artwork import ArtLayer, composite
from ...geometry.arrays import Picture
from ...model.layer import Layer

_CHANNELS = {-1: 3, 0: 0, 1: 1, 2: 2}  # PSD's number for each, and its place in RGBA
_RUN_LENGTH = struct.pack(">H", 1)
_CHUNK = 64  # pixels of a row that are coded together; PackBits allows 128


def psd_bytes(layers: Sequence[Layer], width: int, height: int) -> bytes:
    """Return a file whose canvas is the frame, with these layers from back to front."""
    records, channels = zip(*map(_record_and_channels, layers), strict=True)
    # A negative count says that the flattened picture's fourth channel is its transparency.
    listed = struct.pack(">h", -len(layers)) + b"".join(records + channels)
    merged = _flattened(layers, width, height)
    return b"".join(
        [
            struct.pack(">4sH6xHIIHH", b"8BPS", 1, 4, height, width, 8, 3),
            _block(b""),  # no palette
            _block(b""),  # no resources
            _block(_block(listed + bytes(-len(listed) % 4)) + _block(b"")),
            _packed(merged.transpose(2, 0, 1).reshape(-1, width)),
        ]
    )


def _record_and_channels(layer: Layer) -> tuple[bytes, bytes]:
    (left, top), (height, width) = layer.corner, layer.image.shape[:2]
    image = layer.image * (layer.image[..., 3:] > 0)  # bled colour would only swell the file
    channels = {number: _packed(image[..., place]) for number, place in _CHANNELS.items()}
    name, unicode = layer.name.encode("ascii", "replace")[:255], layer.name.encode("utf-16-be")
    unicode = struct.pack(">I", len(unicode) // 2) + unicode + bytes(-len(unicode) % 4)
    extra = [
        _block(b""),  # no mask
        _block(b""),  # no blending ranges
        bytes([len(name)]) + name + bytes(-(len(name) + 1) % 4),
        b"8BIMluni" + _block(unicode),
    ]
    record = [
        struct.pack(">4iH", top, left, top + height, left + width, len(channels)),
        *(struct.pack(">hI", number, len(data)) for number, data in channels.items()),
        struct.pack(">4s4sBBBx", b"8BIM", b"norm", 255, 0, 0),
        _block(b"".join(extra)),
    ]
    return b"".join(record), b"".join(channels.values())


def _flattened(layers: Sequence[Layer], width: int, height: int) -> Picture:
    """Photoshop keeps the flattened picture's colours as they look on white."""
    art = [ArtLayer((layer.name,), layer.image, layer.corner) for layer in layers]
    merged = composite(art, (0, 0), (height, width))
    shown = merged[..., 3] > 0
    pixels = merged[shown]
    pixels[:, :3] = np.rint(255 - (255 - pixels[:, :3]) * (pixels[:, 3:] / 255))
    merged[...] = 255, 255, 255, 0
    merged[shown] = pixels
    return merged


def _block(data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + data


def _packed(rows: NDArray[np.uint8]) -> bytes:
    """Return rows in PackBits, after each one's length. Each chunk is one run or one literal.

    >>> list(_packed(np.array([[7, 7, 7], [1, 2, 3]], np.uint8)))
    [0, 1, 0, 2, 0, 4, 254, 7, 2, 1, 2, 3]
    """
    height, width = rows.shape
    chunks = np.pad(rows, ((0, 0), (0, -width % _CHUNK)), "edge").reshape(height, -1, _CHUNK)
    sizes = np.minimum(width - np.arange(0, width, _CHUNK), _CHUNK).astype(np.int16)
    is_run = (chunks == chunks[..., :1]).all(axis=2)
    headers = np.where(is_run, 1 - sizes, sizes - 1).astype(np.uint8)
    lengths = (1 + np.where(is_run, 1, sizes)).astype(np.uint8)
    coded = np.dstack([headers, chunks])[np.arange(_CHUNK + 1, dtype=np.uint8) < lengths[..., None]]
    return _RUN_LENGTH + lengths.sum(axis=1).astype(">u2").tobytes() + bytes(coded.tobytes())

"""Krita's KRA and KRZ: a zip file of tiled layers, which maindoc.xml lists from the top down."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from ...geometry.arrays import Picture
from ..info import check_size
from .artwork import BLENDS, ArtLayer, Artwork, Unlayerable, artwork_of
from .pictures import member, member_xml
from .pictures import read_merged as read_merged

_TILE = 64  # px a side
_TILE_BYTES = _TILE * _TILE * 4
_RGBA = [2, 1, 0, 3]  # pixels are stored blue first


def read_layers(path: Path) -> Artwork:
    with zipfile.ZipFile(path) as archive:
        image = member_xml(path, archive, "maindoc.xml").findall("{*}IMAGE")[0]
        width, height = int(image.attrib["width"]), int(image.attrib["height"])
        check_size(path, width, height)
        return artwork_of(
            path, width, height, _Krita(path, archive, width, height).stack(image, ())
        )


@dataclass(frozen=True)
class _Krita:
    path: Path
    archive: zipfile.ZipFile
    width: int
    height: int

    def stack(self, group: Element, names: tuple[str, ...]) -> Iterator[ArtLayer]:
        count = 0
        for node in reversed(group.findall("{*}layers/{*}layer")):
            if node.get("visible") == "0":
                continue
            own, blend = (*names, node.get("name", "")), node.get("compositeop", "normal")
            _check_plain(node, own[-1], blend)
            is_group = node.get("nodetype") == "grouplayer"
            # "Inherit alpha" switches the alpha channel off.
            clipped = node.get("channelflags", "")[3:] == "0"
            for each in self.stack(node, own) if is_group else [self._paint_layer(node, own)]:
                layer = each.faded(min(max(int(node.get("opacity", 255)), 0), 255) / 255)
                layer = layer if blend == "normal" else replace(layer, blend=blend)
                yield replace(layer, clipped_to=count) if clipped else layer
                count += 1

    def _paint_layer(self, node: Element, names: tuple[str, ...]) -> ArtLayer:
        """Return the part of a layer that is on the canvas."""
        ending = f"/layers/{node.attrib['filename']}"
        members = self.archive.namelist()
        name = next((each for each in members if each.endswith(ending)), ending)
        pixels = np.zeros((self.height + 2 * _TILE, self.width + 2 * _TILE, 4), np.uint8)
        if (default := f"{name}.defaultpixel") in members:
            pixels[...] = np.frombuffer(member(self.path, self.archive, default), np.uint8)
        shift = int(node.get("x", 0)) + _TILE, int(node.get("y", 0)) + _TILE
        for x, y, data in _tiles(member(self.path, self.archive, name)):
            left, top = x + shift[0], y + shift[1]
            if 0 < left < self.width + _TILE and 0 < top < self.height + _TILE:
                pixels[top : top + _TILE, left : left + _TILE] = _tile_pixels(data)
        return ArtLayer(names, pixels[_TILE:-_TILE, _TILE:-_TILE, _RGBA], (0, 0))


def _check_plain(node: Element, name: str, blend: str) -> None:
    masks = [mask for mask in node.findall("{*}masks/{*}mask") if mask.get("visible") != "0"]
    if node.get("nodetype") not in ("paintlayer", "grouplayer"):
        raise Unlayerable(name, "is not a paint layer")
    if node.get("colorspacename", "RGBA") != "RGBA":
        raise Unlayerable(name, "is not 8-bit RGB")
    if blend not in BLENDS:
        raise Unlayerable(name, f"has the blend mode {blend}")
    if node.get("layerstyle") or any(mask.get("nodetype") != "selectionmask" for mask in masks):
        raise Unlayerable(name, "has a mask or a layer style")


def _tiles(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """After five lines of header, each tile is a line "x,y,LZF,length" and that many bytes."""
    stream = io.BytesIO(data)
    header = dict(stream.readline().decode("ascii").split() for _ in range(5))
    if (header["VERSION"], header["TILEWIDTH"], header["PIXELSIZE"]) != ("2", str(_TILE), "4"):
        raise ValueError("its tiles are of an unknown kind")
    for _ in range(int(header["DATA"])):
        x, y, _, length = stream.readline().split(b",")
        yield int(x), int(y), stream.read(int(length))


def _tile_pixels(data: bytes) -> Picture:
    """The first byte says whether a tile is compressed. If so, it holds one channel at a time."""
    if not data[0]:
        return np.frombuffer(data, np.uint8, offset=1).reshape(_TILE, _TILE, 4)
    planes = np.frombuffer(_expand_lzf(data[1:]), np.uint8).reshape(4, _TILE, _TILE)
    return planes.transpose(1, 2, 0)


def _expand_lzf(data: bytes) -> bytearray:
    """Undo LZF: each code starts literal bytes, or a copy of earlier output.

    >>> _expand_lzf(bytes([1, 97, 98, 0b011_00000, 1]))
    bytearray(b'abababa')
    """
    result, at = bytearray(), 0
    while at < len(data) and len(result) < _TILE_BYTES:
        length, low = divmod(data[at], 32)
        if length == 0:
            result += data[at + 1 : at + 2 + low]
            at += 2 + low
            continue
        if length == 7:
            at += 1
            length += data[at]
        back, length = 256 * low + data[at + 1] + 1, length + 2
        start = len(result) - back
        if start < 0:
            raise ValueError("a tile is corrupt")
        result += (result[start : start + length] * (length // back + 1))[:length]
        at += 2
    return result

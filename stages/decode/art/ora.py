"""OpenRaster: a zip file of PNGs, which stack.xml lists from the top down."""

import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from ..info import check_size
from ..stills import to_picture
from .artwork import BLENDS, ArtLayer, Artwork, Unlayerable, artwork_of
from .pictures import member_picture, member_xml
from .pictures import read_merged as read_merged

_ALIASES = {"src-over": "normal", "src-atop": "normal", "plus": "add"}


def read_layers(path: Path) -> Artwork:
    with zipfile.ZipFile(path) as archive:
        image = member_xml(path, archive, "stack.xml")
        width, height = int(image.attrib["w"]), int(image.attrib["h"])
        check_size(path, width, height)
        return artwork_of(path, width, height, _stack(path, archive, image.findall("stack")[0], ()))


def _stack(
    path: Path, archive: zipfile.ZipFile, stack: Element, names: tuple[str, ...]
) -> Iterator[ArtLayer]:
    count = 0
    for node in reversed(stack):
        if node.get("visibility") == "hidden":
            continue
        name = node.get("name") or Path(node.get("src", "")).stem
        operator = node.get("composite-op", "svg:src-over").partition(":")[2]
        blend = _ALIASES.get(operator, operator)
        if blend not in BLENDS:
            raise Unlayerable(name, f"has the blend mode {operator}")
        if node.tag == "stack":
            inner = _stack(path, archive, node, (*names, name))
        elif node.tag == "layer" and node.attrib["src"].lower().endswith(".png"):
            inner = iter([_layer(path, archive, node, (*names, name))])
        else:
            raise Unlayerable(name, "is a filter, text or vector art")
        clipped = operator == "src-atop" or node.get("alpha-preserve") == "true"
        for each in inner:
            layer = each.faded(min(max(float(node.get("opacity", 1)), 0), 1))
            layer = layer if blend == "normal" else replace(layer, blend=blend)
            yield replace(layer, clipped_to=count) if clipped else layer
            count += 1


def _layer(path: Path, archive: zipfile.ZipFile, node: Element, names: tuple[str, ...]) -> ArtLayer:
    image = member_picture(path, archive, node.attrib["src"])
    pixels = np.dstack([to_picture(image)[..., :3], np.array(image.convert("RGBA"))[..., 3]])
    return ArtLayer(names, pixels, (round(float(node.get("x", 0))), round(float(node.get("y", 0)))))

"""SVG drawings as pixels."""

import gzip
import io
import zlib
from pathlib import Path
from xml.etree import ElementTree

import resvg_py
from PIL import Image

from ..plumbing.errors import InputError

SVG_SUFFIXES = (".svg", ".svgz")
MAX_BYTES = 32 * 2**20
# A drawing keeps its own size between these long sides. A smaller one is an icon, and is enlarged.
SIDES = (256, 4096)
ICON_SIDE = 1024


def render_svg(path: Path) -> Image.Image:
    """Return the drawing on transparency. Pictures that it links to are refused."""
    text = _text(path)
    try:
        width, height = _own_size(text)
        side = max(width, height)
        fitted = (
            side if SIDES[0] <= side <= SIDES[1] else ICON_SIDE if side < SIDES[0] else SIDES[1]
        )
        png = resvg_py.svg_to_bytes(
            svg_string=text,
            width=round(fitted),
            height=round(fitted),
            dpi=96,
            skip_system_fonts="text" not in text,
        )
    except ValueError as error:
        raise _unreadable(path, error) from None
    return Image.open(io.BytesIO(png), formats=["PNG"])


def _text(path: Path) -> str:
    with path.open("rb") as file:
        zipped = file.read(2) == b"\x1f\x8b"
    try:
        with gzip.open(path) if zipped else path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError(
                f"{path.as_posix()} is past the limit of {MAX_BYTES >> 20} MB. Export a PNG."
            )
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError, EOFError, zlib.error) as error:
        raise _unreadable(path, error) from None
    for element in root.iter():
        links = [value for key, value in element.items() if key.rpartition("}")[2] == "href"]
        pictured = element.tag.rpartition("}")[2] in ("image", "feImage")
        if pictured and (link := next((v for v in links if not v.startswith(("data:", "#"))), "")):
            raise InputError(
                f'{path.as_posix()} links to the picture "{link[:80]}", which is not read.\n'
                "  Embed its pictures, or export a PNG."
            )
    return ElementTree.tostring(root, encoding="unicode")


def _own_size(text: str) -> tuple[float, float]:
    """Return the width and height in px; 0 where the drawing does not say."""
    root = ElementTree.fromstring(text)
    box = root.get("viewBox", "").replace(",", " ").split()[2:4] or ["0", "0"]
    units = {"px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96, "": 1}
    sizes = []
    for key, fallback in zip(("width", "height"), box, strict=True):
        value = root.get(key, "%").strip()
        number = value.rstrip("abcdefghijklmnopqrstuvwxyz%")
        unit = units.get(value[len(number) :])
        sizes.append(float(number) * unit if unit else float(fallback))
    return sizes[0], sizes[1]


def _unreadable(path: Path, error: Exception) -> InputError:
    return InputError(
        f"{path.as_posix()} cannot be read as SVG ({str(error)[:100]}).\n"
        "  Save it again as plain SVG, or export a PNG."
    )

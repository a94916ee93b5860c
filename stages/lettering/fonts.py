"""The built-in font, Kurinto Sans, and the order in which fonts are tried for a word."""

import re
import unicodedata
from functools import cache
from pathlib import Path

import uharfbuzz as hb
import weblate_fonts

from ..plumbing.errors import InputError

FOLDER = Path(weblate_fonts.__file__).parent / "static/weblate_fonts/kurinto/ttf"
KANA, HANGUL = re.compile("[\u3041-\u30ff]"), re.compile("[\uac00-\ud7a3]")


@cache
def built_in(region: str) -> hb.Font:
    """The main font for "", or the one that holds the ideographs of `JP`, `KR`, `SC` or `TC`."""
    return hb.Font(hb.Face(hb.Blob.from_file_path(FOLDER / f"KurintoSans{region}-Rg.ttf")))


def read_font(path: Path) -> hb.Font:
    """Open a TrueType or OpenType font, or the first of a collection."""
    face = hb.Face(path.read_bytes())
    if not face.glyph_count:
        raise InputError(f"{path.as_posix()}: is not a font. Name a .ttf or .otf file")
    return hb.Font(face)


def regions_for(text: str) -> tuple[str, ...]:
    """Ideographs differ in form by country, so those of the text's language are tried first."""
    first = "JP" if KANA.search(text) else "KR" if HANGUL.search(text) else "SC"
    return tuple(dict.fromkeys((first, "SC", "TC", "JP", "KR")))


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"

"""Filling in a page's template, with the player linked or inlined."""

import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..errors import UsageError
from ..files import is_file, read_text, write_file

PLAYER_VERSION = "4.3.*"
PLAYER_URL = f"https://unpkg.com/@esotericsoftware/spine-player@{PLAYER_VERSION}/dist"
PLAYER_FOLDERS = (".", "dist", "dist/iife", "iife")


def write_page(out: Path, template: str, player: str | Path | None, **values: Any) -> Path:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.policies["json.dumps_kwargs"] = {"sort_keys": False}
    inlined = None if player is None else _read_player(Path(player))
    text = templates.get_template(template).render(inlined=inlined, url=PLAYER_URL, **values)
    write_file(out, text.encode("utf-8", "backslashreplace"))
    return out


def _read_player(folder: Path) -> dict[str, str]:
    # Left alone, these sequences would end the element that holds the text.
    return {
        "js": re.sub(r"(?i)<(?=/?script|!--)", r"\\x3C", _player_file(folder, "js")),
        "css": re.sub(r"(?i)</(?=style)", r"<\\/", _player_file(folder, "css")),
    }


def _player_file(folder: Path, suffix: str) -> str:
    for name in (f"spine-player.min.{suffix}", f"spine-player.{suffix}"):
        for inside in PLAYER_FOLDERS:
            if is_file(folder / inside / name):
                return read_text(folder / inside / name)
    raise UsageError(
        f"{folder}: no spine-player.{suffix} here. Run `npm install "
        "@esotericsoftware/spine-player@4.3`, then give --player "
        "node_modules/@esotericsoftware/spine-player."
    )

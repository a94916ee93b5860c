"""Reading files within limits, and writing them whole or not at all."""

import json
import os
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from .errors import RigcError, UsageError, show

MAX_FILE_BYTES = 256 << 20
MAX_JSON_CONTAINERS = 8_000_000
MAX_JSON_VALUES = 24_000_000
MAX_IMAGE_SIDE = 16384
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
PNG_ALPHA_TYPES = (4, 6)


def is_file(path: Path) -> bool:
    """Say whether this is a file. Unlike Path.is_file, a name too long to be one is a no."""
    return os.path.isfile(path)  # noqa: PTH113


def read_bytes(path: Path) -> bytes:
    if not is_file(path):
        raise UsageError(f"{path}: no such file. Check the path.")
    size = path.stat().st_size
    if size > MAX_FILE_BYTES:
        raise RigcError(
            f"{path}: the file is {size >> 20} MiB; the limit is {MAX_FILE_BYTES >> 20} MiB. "
            "Split it."
        )
    return path.read_bytes()


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise RigcError(f"{path}: byte {error.start} is not UTF-8. Save it as UTF-8.") from None


def read_json(path: Path) -> Any:
    return parse_json(read_bytes(path), str(path))


def parse_json(data: bytes, source: str) -> Any:
    """Parse strict JSON: no NaN and no repeated key. `source` names it in errors."""
    containers, values = data.count(b"[") + data.count(b"{"), data.count(b",")
    if containers > MAX_JSON_CONTAINERS or values > MAX_JSON_VALUES:
        raise RigcError(
            f"{source}: {containers:,} objects and arrays hold {values:,} values; the limits are "
            f"{MAX_JSON_CONTAINERS:,} and {MAX_JSON_VALUES:,}. Split the file."
        )
    try:
        return json.loads(data, object_pairs_hook=_unique_keys, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        problem = (
            f"line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}). "
            "JSON needs straight double quotes, and allows no comments or trailing commas."
        )
    except UnicodeDecodeError as error:
        problem = f"byte {error.start} is not UTF-8. Save it as UTF-8."
    except RecursionError:
        problem = "objects or arrays are nested too deeply. No rigc file needs 20 levels."
    except ValueError as error:
        problem = str(error)
    raise RigcError(f"{source}: {problem}")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {show(key)} is repeated in {show(result)}. Keep one.")
            seen.add(key)
    return result


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number. Write a finite one.")


def write_file(path: Path, content: str | bytes) -> None:
    """Write through a temporary file, so that a reader never sees half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        partial.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, value: object) -> None:
    write_file(path, json.dumps(value, indent=2, allow_nan=False) + "\n")


def output_path(out: Path, default_name: str) -> Path:
    """Return the file that `--out` means: inside it, when it is an existing directory."""
    return out / default_name if out.is_dir() else out


@dataclass(frozen=True)
class PngHeader:
    width: int
    height: int
    has_alpha: bool


def read_png_header(path: Path) -> PngHeader:
    """Read a PNG's size and whether it can be transparent, without decoding it."""
    data = read_bytes(path)
    if data[:8] != PNG_SIGNATURE or data[12:16] != b"IHDR" or b"IEND" not in data:
        raise RigcError(f"{path}: not a whole PNG file. Export the picture again, as PNG.")
    width, height, _, colour_type = struct.unpack(">IIBB", data[16:26].ljust(10, b"\0"))
    if not (0 < width <= MAX_IMAGE_SIDE and 0 < height <= MAX_IMAGE_SIDE):
        raise RigcError(
            f"{path}: the picture is {width}x{height}; a side must be 1 to {MAX_IMAGE_SIDE} "
            "pixels. Scale it."
        )
    return PngHeader(width, height, colour_type in PNG_ALPHA_TYPES or _has_transparency(data))


def _has_transparency(png: bytes) -> bool:
    at = len(PNG_SIGNATURE)
    while at + 8 <= len(png):
        length, kind = struct.unpack_from(">I4s", png, at)
        if kind in (b"tRNS", b"IDAT"):
            return bool(kind == b"tRNS")
        at += length + 12
    return False

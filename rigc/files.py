"""Reading files within limits, and writing them whole or not at all."""

import json
import os
from pathlib import Path
from typing import Any

from .errors import RigcError, UsageError
from .strict_json import parse_json

MAX_FILE_BYTES = 256 << 20


def is_file(path: Path) -> bool:
    """Say whether this is a file. Unlike Path.is_file, a name too long to be one is a no."""
    return os.path.isfile(path)  # noqa: PTH113


def read_bytes(path: Path) -> bytes:
    if not is_file(path):
        if os.path.isdir(path):  # noqa: PTH112
            raise UsageError(f"{path}: this is a folder. Name a file.")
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


def output_path(out: str | Path, default_name: str) -> Path:
    """Return the file that `--out` means: inside it, when it is a directory or ends in a slash."""
    is_folder = str(out).endswith(("/", os.sep)) or Path(out).is_dir()
    return Path(out, default_name) if is_folder else Path(out)

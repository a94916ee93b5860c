"""Reference frames on disk, with or without the frames.json that describes them."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from ..errors import RigcError, UsageError, show
from ..files import is_file, read_json
from ..kinds import NAME, NUMBER, POSITIVE, accepting, choice, integer, is_number, list_of
from ..node import Node, Source
from ..pictures import Pixels, read_picture
from ..png import read_png_header
from ..render import sets
from ..render.viewport import Viewport

MAX_SETS = 10_000
RATE_IN_NAME = re.compile(r"(.+)@([1-9][0-9]{0,2}(?:\.[0-9]+)?)fps")
FPS = accepting(
    lambda value: is_number(value) and 1 <= value <= sets.MAX_FPS,
    f"a number from 1 to {sets.MAX_FPS}",
)


@dataclass(frozen=True)
class FrameSet:
    folder: Path
    animation: str | None
    fps: float
    files: dict[int, Path]  # by frame number, ascending
    sampled: int


@dataclass(frozen=True)
class Reference:
    sets: list[FrameSet]
    size: tuple[int, int]  # width, height
    background: tuple[int, ...]
    viewport: Viewport | None = None
    notes: list[str] = field(default_factory=list)

    def read(self, path: Path) -> Pixels:
        """Return a frame as RGB."""
        pixels = read_picture(path)
        if (pixels.shape[1], pixels.shape[0]) != self.size:
            raise RigcError(
                f"{path}: the frame is {pixels.shape[1]}x{pixels.shape[0]}, but its set is "
                f"{self.size[0]}x{self.size[1]}. Render the reference again."
            )
        return self.flattened(pixels)

    def flattened(self, pixels: Pixels) -> Pixels:
        if pixels[..., 3].min() == 255:
            return np.ascontiguousarray(pixels[..., :3])
        alpha = pixels[..., 3:] / np.float32(255)
        return np.rint(pixels[..., :3] * alpha + (1 - alpha) * self.background).astype(np.uint8)


def read_reference(path: Path, fps: float | None) -> Reference:
    """Read a root that holds frames.json, or one set's folder."""
    if not path.is_dir():
        raise UsageError(f"{path}: no such directory. Give --frames what `rigc render` wrote.")
    path = path.resolve()
    for root in (path, path.parent):
        if is_file(root / sets.SIDECAR):
            reference = _read_sidecar(root, path, fps)
            if reference.sets:
                return reference
    return _read_bare(path, fps)


def _frame_files(folder: Path) -> dict[int, Path]:
    matches = ((sets.FRAME_NAME.fullmatch(path.name), path) for path in folder.glob("*.png"))
    return dict(sorted((int(match[1]), path) for match, path in matches if match))


def _read_sidecar(root: Path, wanted: Path, fps: float | None) -> Reference:
    node = Node(read_json(root / sets.SIDECAR), Source(root / sets.SIDECAR))
    node.need("spec", choice([sets.SPEC]))
    background = node.get("background", list_of(integer(0, 255), 3), sets.BACKGROUND)
    box, side = node.child("viewport"), integer(1, sets.MAX_SIDE)
    size = box.need("pixelWidth", side), box.need("pixelHeight", side)
    width, height, scale = (box.need(key, POSITIVE) for key in ("width", "height", "scale"))
    viewport = Viewport(box.need("x", NUMBER), box.need("y", NUMBER), width, height, scale, *size)
    found = [
        _read_set(entry, root, fps)
        for entry in node.items("sets", at_most=MAX_SETS)
        if wanted in (root, root / entry.need("dir", NAME))
    ]
    return Reference(found, size, tuple(background[:3]), viewport)


def _read_set(entry: Node, root: Path, fps: float | None) -> FrameSet:
    folder, rate = root / entry.need("dir", NAME), entry.need("fps", FPS)
    if not folder.resolve().is_relative_to(root):
        raise entry.error(f"{show(str(folder))} is outside {root}. Name a folder in it.", "dir")
    if fps not in (None, rate):
        raise entry.error(f"the set was made at {rate:g} fps, not {fps:g}. Leave out --fps.", "fps")
    files = _frame_files(folder)
    if not files:
        raise entry.error(f"{folder} holds no frame such as f0000.png. Render it again.", "dir")
    sampled = entry.get("sampled", integer(1, sets.MAX_FRAMES), len(files))
    return FrameSet(folder, entry.get("animation", NAME), rate, files, sampled)


def _read_bare(folder: Path, fps: float | None) -> Reference:
    files = _frame_files(folder)
    if not files:
        raise RigcError(
            f"{folder}: holds neither a {sets.SIDECAR} with sets nor frames named f0000.png, "
            "f0001.png and so on. Give --frames what `rigc render` wrote."
        )
    named = RATE_IN_NAME.fullmatch(folder.name)
    rate = fps or (float(named[2]) if named else sets.DEFAULT_FPS)
    first = next(iter(files.values()))
    header = read_png_header(first)
    reference = Reference(
        [FrameSet(folder, unquote(named[1] if named else folder.name), rate, files, len(files))],
        (header.width, header.height),
        sets.BACKGROUND,
        notes=[] if fps else [f"no {sets.SIDECAR}: {rate:g} fps is assumed. Set it with --fps."],
    )
    pixels = reference.read(first)
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return replace(reference, background=tuple(int(v) for v in np.median(border, axis=0)))

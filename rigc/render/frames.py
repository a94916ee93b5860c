"""Rendering a candidate's animations to a folder."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..candidate import find_candidate, require_animation
from ..errors import RigcError, UsageError
from ..files import write_json
from ..pictures import Pixels, write_png
from ..raster import Texture, Textures, draw
from ..runtime import Draw, Skeleton, load_skeleton
from . import sets
from .sheet import contact_sheet, resized, tile_size
from .viewport import Viewport, bounds

DEFAULT_SIDE = 256
MIN_SIDE = 16
FRAMING_FPS = 60
MAX_FRAMING_SECONDS = 1600  # of all animations together
MAX_SHEET_FRAMES = 2048
MIN_EXTENT = 1e-9


def render(
    candidate: str | Path,
    out: str | Path,
    *,
    atlas: str | Path | None = None,
    animation: str | None = None,
    fps: float = sets.DEFAULT_FPS,
    long_side: int = DEFAULT_SIDE,
    skin: str | None = None,
) -> dict[str, Any]:
    """Write a folder of frames for one animation or for each, and return what frames.json holds."""
    require_fps(fps)
    if not MIN_SIDE <= long_side <= sets.MAX_SIDE:
        raise UsageError(f"--max is {long_side}; it must be from {MIN_SIDE} to {sets.MAX_SIDE}.")
    files, out = find_candidate(candidate, atlas), Path(out)
    skeleton = load_skeleton(files.skeleton, files.atlas, skin)
    if animation is not None:
        require_animation(animation, skeleton.durations, files.skeleton)
    folders = sets.set_folders(skeleton.durations or [None], fps)
    times = {
        name: sets.frame_times(skeleton, name, fps)
        for name in sorted(folders, key=lambda name: folders[name])
        if animation in (None, name)
    }
    textures = Textures(files.atlas)
    viewport = Viewport.around(_reach(skeleton, textures), long_side)
    for name, moments in times.items():
        poses = skeleton.play(name, moments)
        pictures = (picture(pose.draws(), textures, viewport) for pose in poses)
        _write_set(out / folders[name], pictures, len(moments))
    sidecar = {
        "spec": sets.SPEC,
        "background": [*sets.BACKGROUND, 255],
        "viewport": viewport.to_json(),
        "sets": [_describe(folders[name], name, fps, moments) for name, moments in times.items()],
    }
    write_json(out / sets.SIDECAR, sidecar)
    return sidecar


def require_fps(fps: float) -> None:
    if not 1 <= fps <= sets.MAX_FPS:
        raise UsageError(f"--fps is {fps:g}; it must be from 1 to {sets.MAX_FPS}.")


def picture(
    draws: Sequence[Draw],
    textures: Mapping[str, Texture],
    viewport: Viewport,
    background: Sequence[int] = sets.BACKGROUND,
) -> Pixels:
    """Draw one frame, as RGB."""
    result = np.full((viewport.pixel_height, viewport.pixel_width, 3), background, np.uint8)
    draw(result, draws, textures, viewport.to_pixels)
    return result


def _reach(skeleton: Skeleton, textures: Textures) -> tuple[float, float, float, float]:
    """Return the box around every animation. Faults show here, before any file is written."""
    seconds = sum(skeleton.durations.values())
    if seconds > MAX_FRAMING_SECONDS:
        raise RigcError(
            f"{skeleton.source}: the animations last {seconds:g} s together; the limit is "
            f"{MAX_FRAMING_SECONDS}. Check the times of their last keys, or split the skeleton."
        )

    def frames() -> Iterator[list[Draw]]:
        for name in skeleton.durations or [None]:
            for pose in skeleton.play(name, sets.frame_times(skeleton, name, FRAMING_FPS)):
                yield [each for each in pose.draws() if textures[each.page]]

    left, bottom, right, top = bounds(frames())
    if not MIN_EXTENT < max(right - left, top - bottom) < np.inf:
        skins = ", ".join(name for name in skeleton.skins if name != "default")
        advice = f"Choose one of its skins with --skin: {skins}." if skins else "Give a slot one."
        raise UsageError(f"{skeleton.source}: nothing to draw: no region or mesh shows. {advice}")
    return left, bottom, right, top


def _write_set(folder: Path, pictures: Iterator[Pixels], count: int) -> None:
    # Only frames are removed: an animation may be named like a folder of the user's.
    for path in list(folder.glob("*.png")):
        if path.name == sets.SHEET or sets.FRAME_NAME.fullmatch(path.name):
            path.unlink()
    tiles = []
    for index, frame in enumerate(pictures):
        write_png(folder / sets.frame_name(index), frame)
        if 1 < count <= MAX_SHEET_FRAMES:
            tiles.append(resized(frame, tile_size(frame.shape[1], frame.shape[0])))
    if tiles:
        write_png(folder / sets.SHEET, contact_sheet(tiles))


def _describe(folder: str, name: str | None, fps: float, times: list[float]) -> dict[str, Any]:
    return {
        "dir": folder,
        "animation": name,
        "fps": int(fps) if fps == int(fps) else fps,
        "sampled": len(times),
        "written": len(times),
        "stride": 1,
        "duration": times[-1],
    }

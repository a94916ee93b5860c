"""A whole track: every walk through a source, taken from the store where it can be."""

import shutil
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import cache
from pathlib import Path

import numpy as np

from ..decode.source import read_pictures
from ..geometry.arrays import Mask, Picture
from ..plumbing.files import read_png, write_png
from .clicks import merge_prompts, told
from .flags import Watch
from .follow import Follower
from .glimpse import EFFORTS, Segmenter
from .latest import LatestMasks
from .repeats import repeats
from .settings import TrackSettings
from .store import Store, chain_key
from .walks import plan_walks

BACKDROP = 128  # what transparency is shown to SAM as


def track(
    source: Path,
    settings: TrackSettings,
    load: Callable[[], Segmenter],
    identity: bytes,
    folder: Path,
    watch: Watch,
) -> Iterator[tuple[int, Mask]]:
    """Yield the mask of each frame of each walk, with one frame in memory.

    `load` is called only if a frame is not in the store under `folder`. `identity` must change
    whenever its segmenter's answers could.
    """
    shape, sam = (settings.height, settings.width), settings.sam
    store, load, effort = Store(folder), cache(load), EFFORTS[sam.quality]
    latest = LatestMasks(folder)
    for walk in plan_walks(sam.prompts, settings.frames):
        follower, key = Follower(shape, effort), identity
        segmented: Picture | None = None
        with closing(_pictures(source, walk, folder / "backwards")) as pictures:
            for frame, picture in pictures:
                prompts = [prompt for prompt in sam.prompts if prompt.frame == frame]
                key = chain_key(key, f"{shape}{told(prompts)}".encode(), picture.tobytes())
                clicks = merge_prompts(prompts)
                # Against the last frame segmented, so that slow motion adds up to a change.
                if clicks or segmented is None or not repeats(picture, segmented, follower.window):
                    sighting = store.load(key, shape)
                    if sighting is None:
                        sighting = follower.find(load(), picture, clicks)
                        store.save(key, sighting)
                    follower.accept(sighting, prompted=bool(prompts))
                    mask, segmented = sighting.mask, picture if effort.approximate else None
                watch.note(frame, picture, mask, first=frame == walk.start)
                if clicks and clicks.unmet(mask):
                    watch.unmet.add(frame)
                latest.save(frame, mask, told(prompts))
                yield frame, mask
    store.prune()
    latest.keep_only(watch.areas)


def _pictures(source: Path, walk: range, spool: Path) -> Generator[tuple[int, Picture], None, None]:
    forwards = ((frame, opaque(picture)) for frame, picture in read_pictures(source, walk))
    if walk.step > 0:
        yield from forwards
        return
    # Video decodes only forwards, and the frames may not fit in memory.
    spool.mkdir(exist_ok=True)
    try:
        for frame, picture in forwards:
            write_png(spool / f"{frame}.png", picture)
        for frame in walk:
            yield frame, read_png(spool / f"{frame}.png")
    finally:
        shutil.rmtree(spool)


def opaque(picture: Picture) -> Picture:
    """Return the picture as RGB, over grey."""
    if picture.shape[2] == 3:
        return picture
    alpha = picture[..., 3:] / np.float32(255)
    return np.rint(picture[..., :3] * alpha + BACKDROP * (1 - alpha)).astype(np.uint8)

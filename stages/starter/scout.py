"""Choosing where in a source a creature is seen best: side on, whole, and striding."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..decode.info import SourceInfo
from ..decode.source import read_pictures
from ..geometry.arrays import Mask, Picture
from ..track.tracking import opaque
from .body import agreed_body, see
from .stride import Stretch, find_stretch, miniature
from .subjects import Sight

SHORTLIST, FINALISTS = 5, 3  # sights shown to the joint model; those searched for a stride
REACH_SECONDS = 2  # searched on each side of a sight
MAX_FPS = 40  # faster footage is thinned
CLEAR_RHYTHM = 0.3


@dataclass(frozen=True)
class Scouted:
    sight: Sight
    stretch: Stretch | None  # None for one picture
    body: str | None


def scout(
    source: Path,
    footage: SourceInfo,
    pictures: Mapping[int, Picture],
    sights: Sequence[Sight],
    mask_of: Callable[[Sight], Mask],
) -> Scouted:
    """Return the best of one creature's sights, whose frames are among the RGB `pictures`."""
    merits = _merits(sights)
    shortlist = np.argsort(-merits, kind="stable")[:SHORTLIST].tolist()
    seen = {i: see(pictures[sights[i].frame], mask_of(sights[i])) for i in shortlist}
    for index, sighting in seen.items():
        merits[index] *= 1 - 0.8 * (sighting.facings["front"] if sighting else 1)
    body = agreed_body(
        [sighting.bodies for sighting in seen.values() if sighting],
        [sight.spotted.bodies for sight in sights],
    )
    finalists = sorted(shortlist, key=lambda index: -merits[index])[:FINALISTS]
    if footage.count == 1:
        return Scouted(sights[finalists[0]], None, body)
    found = _stretches(source, footage, [sights[index] for index in finalists])
    scores = [
        merits[index] * (1 + min(stretch.rhythm / CLEAR_RHYTHM, 1)) * (len(stretch.frames) > 1)
        for index, stretch in zip(finalists, found, strict=True)
    ]
    best = int(np.argmax(scores))
    return Scouted(sights[finalists[best]], found[best], body)


def _merits(sights: Sequence[Sight]) -> np.ndarray:
    """Score boxes alone: a creature is widest for its height when side on and in mid stride."""
    widths, heights = np.transpose([sight.size for sight in sights])
    whole = np.where([sight.cropped for sight in sights], 0.4, 1)
    return whole * widths / heights * heights**0.3


def _stretches(source: Path, footage: SourceInfo, sights: Sequence[Sight]) -> list[Stretch]:
    spacing = math.ceil(footage.fps / MAX_FPS)
    reach = spacing * math.ceil(REACH_SECONDS * footage.fps / spacing)
    # Near an end of the clip, the search goes further the other way.
    starts = [min(max(s.frame - reach, 0), footage.count - 1 - 2 * reach) for s in sights]
    wanted = [
        {f for f in range(max(start, 0), start + 2 * reach + 1) if (f - s.frame) % spacing == 0}
        for s, start in zip(sights, starts, strict=True)
    ]
    miniatures: list[dict[int, Picture]] = [{} for _ in sights]
    for frame, picture in read_pictures(source, set().union(*wanted)):
        for sight, frames, kept in zip(sights, wanted, miniatures, strict=True):
            if frame in frames:
                kept[frame] = miniature(opaque(picture), sight.box)
    return [
        find_stretch(kept, sight.frame, sight.box, footage.fps / spacing)
        for sight, kept in zip(sights, miniatures, strict=True)
    ]

"""The figures of each frame, and of a set."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from ..pictures import Pixels
from ..render.viewport import Viewport
from ..runtime import Draw
from ..spine import Json
from .chains import Blame
from .drift import NOBODY, Components, Side, slot_owners, track_slots
from .shots import VISIBLE, Shot, contrast, error

CHANGE_RATIO = 4
CHANGE_EXCESS = 24  # px


def measure_frames(shot: Shot, viewport: Viewport, blame: Blame) -> Iterator[Json]:
    before: dict[int, tuple[Pixels, Pixels]] = {}
    for index, draws in shot.play(shot.shared):
        pictures = shot.ours(draws, viewport), shot.theirs(index)
        change = _change(before[index - 1], pictures) if index - 1 in before else None
        figures = _measure(shot, draws, viewport, pictures, blame)
        for track in figures["slots"]:
            if track["drift"] is not None:
                blame.add_drift(track["slot"], track["drift"], index)
        yield {"index": index, "file": shot.frames.files[index].name, **figures, "change": change}
        before = {index: pictures}


def _measure(
    shot: Shot,
    draws: Sequence[Draw],
    viewport: Viewport,
    pictures: tuple[Pixels, Pixels],
    blame: Blame,
) -> Json:
    background = shot.reference.background
    ours, theirs = (_side(picture, background) for picture in pictures)
    union = ours.drawn | theirs.drawn
    errors = error(*pictures) * union
    names, owners = [each.slot for each in draws], slot_owners(draws, shot.textures, viewport)
    owners[~ours.drawn] = NOBODY
    blame.add_pixels(names, owners, errors, theirs.drawn)
    tracks, unmatched = track_slots(names, owners, ours, theirs, background)
    found = [track for track in tracks if track["drift"] is not None]
    worst = max(found, key=lambda track: track["drift"], default={})
    total, counts = float(errors.sum()), [int(m.sum()) for m in (union, ours.drawn, theirs.drawn)]
    return {
        "mae": total / max(counts[0], 1),
        "maeReference": total / max(counts[2], 1),
        "maeFrame": total / union.size,
        **dict(zip(("unionPixels", "candidatePixels", "referencePixels"), counts, strict=True)),
        "components": len(theirs.pieces.sizeable),
        "unmatchedComponents": unmatched,
        "worstSlot": worst.get("slot"),
        "worstDrift": worst.get("drift"),
        "attributed": len(found),
        "drawn": len(tracks),
        "slots": tracks,
    }


def _side(picture: Pixels, background: Sequence[int]) -> Side:
    drawn = contrast(picture, background) > VISIBLE
    return Side(picture, drawn, Components.of(drawn))


def _change(before: Sequence[Pixels], after: Sequence[Pixels]) -> Json:
    ours, theirs = (
        int(np.count_nonzero(contrast(*pair) > VISIBLE)) for pair in zip(before, after, strict=True)
    )
    return {"candidate": ours, "reference": theirs, "disagrees": changes_disagree(ours, theirs)}


def changes_disagree(ours: int, theirs: int) -> bool:
    low, high = sorted((ours, theirs))
    return low == 0 < high or (high >= CHANGE_RATIO * low and high - low >= CHANGE_EXCESS)


def summarise(frames: Sequence[Json]) -> Json:
    def mean(key: str) -> float | None:
        return fmean(frame[key] for frame in frames) if frames else None

    def worst(among: Sequence[Json], size: Any) -> Json:
        return max(among, key=size, default={})

    worst_mae = worst(frames, lambda frame: frame["mae"])
    tracked = [frame for frame in frames if frame["worstDrift"] is not None]
    worst_drift = worst(tracked, lambda frame: frame["worstDrift"])
    pairs = [frame for frame in frames if frame["change"]]
    odd = [frame for frame in pairs if frame["change"]["disagrees"]]
    worst_change = worst(odd, lambda f: abs(f["change"]["candidate"] - f["change"]["reference"]))
    ours, theirs = mean("candidatePixels"), mean("referencePixels")
    return {
        "meanMae": mean("mae"),
        "worstMae": worst_mae.get("mae"),
        "worstMaeFrame": worst_mae.get("index"),
        "meanMaeReference": mean("maeReference"),
        "meanMaeFrame": mean("maeFrame"),
        "drawnRatio": (ours or 0) / theirs if theirs else None,
        "worstDrift": worst_drift.get("worstDrift"),
        "worstDriftSlot": worst_drift.get("worstSlot"),
        "worstDriftFrame": worst_drift.get("index"),
        "framesWithoutDrift": len(frames) - len(tracked),
        "changePairs": len(pairs),
        "changeDisagreements": len(odd),
        "worstChangeFrame": worst_change.get("index"),
    }

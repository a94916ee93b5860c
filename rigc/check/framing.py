"""Finding the box in the candidate's world that the reference frames show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..pictures import Pixels
from ..render.viewport import Viewport, bounds
from .shots import VISIBLE, Shot, contrast, union_mae

Edges = NDArray[np.float64]  # (frames, 4) left, top, right, bottom, in pixels; NaN if unknown

DECLARED_WITHIN = 1.0  # px
SETTLED_WITHIN = 0.05  # px
MAX_PASSES = 8
MAX_RESCALE = 4  # in one pass
FIRST_FILL = 0.9  # The first guess leaves room, so that none of the candidate is cut off.
NUDGE = 2  # px
NUDGE_GAIN = 0.01
NUDGE_FRAMES = 8  # of each set


@dataclass(frozen=True)
class Framing:
    viewport: Viewport
    source: str  # declared, derived or pinned
    outcome: str | None = None  # of a fit: settled, cycling or unsettled
    passes: int = 0
    edge_error: float | None = None  # RMS, px
    offset: tuple[int, int] = (0, 0)

    def to_json(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "viewport": self.viewport.to_json(),
            "outcome": self.outcome,
            "passes": self.passes,
            "edgeError": self.edge_error,
            "offset": list(self.offset),
        }


def pinned(box: Sequence[float], size: tuple[int, int]) -> Framing:
    x, y, width, height = box
    return Framing(Viewport(x, y, width, height, max(size) / max(width, height), *size), "pinned")


def declared(shot: Shot) -> Framing | None:
    """Keep the reference's own box, if the candidate is already in the same place."""
    viewport = shot.reference.viewport
    if viewport is None:
        return None
    ours, theirs = _our_edges([shot], viewport), _their_edges([shot])
    if np.isnan(theirs).all():
        return Framing(viewport, "declared")
    misses = np.abs(ours - theirs)
    axes = [axis[~np.isnan(axis)] for axis in (misses[:, 0::2], misses[:, 1::2])]
    if not all(map(len, axes)):
        return None
    # The median is not swayed by a limb that is wrong; the fit, by edges that are merely soft.
    mostly_there = max(float(np.median(axis)) for axis in axes) <= DECLARED_WITHIN
    if not mostly_there and _travel(ours, *_fit(ours, theirs)) > DECLARED_WITHIN:
        return None
    return Framing(viewport, "declared", edge_error=_rms(ours - theirs))


def derived(shots: Sequence[Shot]) -> Framing:
    """Fit one box for all these shots, by the edges of what each side draws."""
    theirs = _their_edges(shots)
    viewport = _first_guess(shots, theirs)
    tried: list[tuple[float, Viewport, Edges]] = []
    outcome = "unsettled"
    while len(tried) < MAX_PASSES:
        ours = _our_edges(shots, viewport)
        if np.isnan(ours - theirs).all():
            return Framing(shots[0].reference.viewport or viewport, "derived", outcome, len(tried))
        repeats = any(_rms(ours - edges) < SETTLED_WITHIN / 10 for _, _, edges in tried)
        tried.append((_rms(ours - theirs), viewport, ours))
        scale, shift = _fit(ours, theirs)
        if repeats or _travel(ours, scale, shift) < SETTLED_WITHIN:
            outcome = "cycling" if repeats else "settled"
            break
        viewport = _moved(viewport, scale, shift)
    edge_error, viewport, _ = min(tried, key=lambda attempt: attempt[0])
    offset = _best_nudge(shots, viewport)
    return Framing(_moved(viewport, 1, offset), "derived", outcome, len(tried), edge_error, offset)


def _edges(picture: Pixels, background: Sequence[int]) -> list[float]:
    strength = contrast(picture, background)
    across, down = strength.max(axis=0), strength.max(axis=1)
    right, bottom = (len(profile) - _edge(profile[::-1]) for profile in (across, down))
    return [_edge(across), _edge(down), right, bottom]


def _edge(profile: NDArray[np.uint8]) -> float:
    """Return where drawing starts, to a fraction of a pixel: NaN if nowhere, or out of sight."""
    first = int(np.argmax(profile > VISIBLE))
    if first == 0:
        return np.nan
    return first + 1 - float(profile[first]) / float(profile[first : first + 2].max())


def _their_edges(shots: Sequence[Shot]) -> Edges:
    rows = [
        _edges(shot.theirs(i), shot.reference.background) for shot in shots for i in shot.shared
    ]
    return np.array(rows).reshape(-1, 4)


def _our_edges(shots: Sequence[Shot], viewport: Viewport) -> Edges:
    margin = max(viewport.pixel_width, viewport.pixel_height) // 8
    wider = _widened(viewport, margin)
    rows = [
        _edges(shot.ours(draws, wider), shot.reference.background)
        for shot in shots
        for _, draws in shot.play(shot.shared)
    ]
    return np.array(rows).reshape(-1, 4) - margin


def _rms(misses: Edges) -> float:
    known = misses[~np.isnan(misses)]
    return float(np.sqrt(np.mean(known**2))) if len(known) else np.inf


def _fit(ours: Edges, theirs: Edges) -> tuple[float, NDArray[np.float64]]:
    """Return the scale, and then the shift in x and y, that best take our edges to theirs."""
    known = ~np.isnan(ours - theirs)
    is_y = np.broadcast_to([0.0, 1, 0, 1], ours.shape)[known]
    terms = np.column_stack([ours[known], 1 - is_y, is_y])
    growth, *shift = np.linalg.lstsq(terms, (theirs - ours)[known])[0]
    return float(np.clip(1 + growth, 1 / MAX_RESCALE, MAX_RESCALE)), np.array(shift)


def _travel(edges: Edges, scale: float, shift: NDArray[np.float64]) -> float:
    return float(np.nanmax(np.abs(edges * (scale - 1) + np.tile(shift, 2))))


def _moved(viewport: Viewport, scale: float, shift: Any) -> Viewport:
    """Return the viewport that draws at `scale * p + shift` what this one draws at pixel p."""
    scale *= viewport.scale
    width, height = viewport.pixel_width / scale, viewport.pixel_height / scale
    left, top = viewport.x - shift[0] / scale, viewport.y + viewport.height + shift[1] / scale
    box = {"x": float(left), "y": float(top - height), "width": width, "height": height}
    return replace(viewport, scale=scale, **box)  # type: ignore[arg-type]


def _widened(viewport: Viewport, margin: int) -> Viewport:
    width, height = viewport.pixel_width + 2 * margin, viewport.pixel_height + 2 * margin
    return _moved(replace(viewport, pixel_width=width, pixel_height=height), 1, (margin, margin))


def _first_guess(shots: Sequence[Shot], theirs: Edges) -> Viewport:
    size = np.array(shots[0].reference.size)
    box = np.array(bounds(draws for shot in shots for _, draws in shot.play(shot.shared)))
    if not 0 < max(box[2:] - box[:2]) < np.inf:
        box = np.array([0.0, 0, 1, 1])
    seen = np.where(np.isnan(theirs), [0, 0, *size], theirs)
    low, high = seen[:, :2].min(axis=0), seen[:, 2:].max(axis=0)
    scale = float(FIRST_FILL / max((box[2:] - box[:2]) / np.maximum(high - low, 1)))
    x, y = (box[:2] + box[2:]) / 2
    return _moved(Viewport(x, y, 0, 0, scale, *size.tolist()), 1, (low + high) / 2)


def _best_nudge(shots: Sequence[Shot], viewport: Viewport) -> tuple[int, int]:
    """Edges can mislead where the outlines differ, so try whole-pixel moves on the pictures."""
    totals = dict.fromkeys(product(range(-NUDGE, NUDGE + 1), repeat=2), 0.0)
    for shot in shots:
        for index, draws in shot.play(shot.shared[:: len(shot.shared) // NUDGE_FRAMES + 1]):
            wide, theirs = shot.ours(draws, _widened(viewport, NUDGE)), shot.theirs(index)
            for x, y in totals:
                ours = wide[NUDGE - y :, NUDGE - x :][: theirs.shape[0], : theirs.shape[1]]
                totals[x, y] += union_mae(ours, theirs, shot.reference.background)
    x, y = min(totals, key=lambda move: totals[move])
    return (x, y) if totals[x, y] < totals[0, 0] * (1 - NUDGE_GAIN) else (0, 0)

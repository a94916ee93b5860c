"""How far each slot is drawn from where the reference picture has it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import hypot
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..pictures import Pixels
from ..raster import Texture, draw_layer
from ..render.viewport import Viewport
from ..runtime import Draw

NOBODY = -1
MIN_PIXELS = 4
ALONE = 0.95  # of a slot, and of the component that it is in
SAME_SIZE = 0.8  # the smaller area over the larger
MAX_MISMATCH = 0.35  # of what the slot differs from the bare background
MIN_CONFIDENCE = 0.1
RIVAL_DISTANCE = 3  # px


@dataclass(frozen=True)
class Components:
    """The connected pieces of what one side draws. Label 0 is the background."""

    labels: NDArray[np.int32]
    areas: NDArray[np.int32]
    centres: NDArray[np.float64]

    @classmethod
    def of(cls, drawn: NDArray[np.bool_]) -> "Components":
        _, labels, stats, centres = cv2.connectedComponentsWithStats(drawn.view(np.uint8))
        return cls(labels, stats[:, cv2.CC_STAT_AREA], centres)

    @property
    def sizeable(self) -> set[int]:
        return set(np.flatnonzero(self.areas >= MIN_PIXELS).tolist()) - {0}


@dataclass(frozen=True)
class Side:
    picture: Pixels
    drawn: NDArray[np.bool_]
    pieces: Components


def slot_owners(
    draws: Sequence[Draw], textures: Mapping[str, Texture], viewport: Viewport
) -> NDArray[np.int32]:
    """Return, for each pixel, the index of the draw that shows most there."""
    size = viewport.pixel_width, viewport.pixel_height
    owners = np.full(size[::-1], NOBODY, np.int32)
    most, clear = np.zeros(size[::-1], np.float32), np.ones(size[::-1], np.float32)
    for index, each in reversed(list(enumerate(draws))):
        layer = draw_layer([replace(each, blend="normal")], textures, viewport.to_pixels, size)
        shown = layer.pixels[..., 3] * clear[layer.box]
        owners[layer.box][shown > most[layer.box]] = index
        most[layer.box] = np.maximum(most[layer.box], shown)
        clear[layer.box] -= shown
    return owners


def track_slots(
    names: Sequence[str], owners: NDArray[np.int32], ours: Side, theirs: Side, background: Any
) -> tuple[list[dict[str, Any]], int]:
    """Return each visible slot's drift, and how many reference pieces none accounts for."""
    tracks, claimed = [], set(np.unique(theirs.pieces.labels[ours.drawn]).tolist())
    for index, name in enumerate(names):
        mask = (owners == index) & ours.drawn
        pixels = int(np.count_nonzero(mask))
        if pixels < MIN_PIXELS:
            continue
        left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
        box = slice(top, top + height), slice(left, left + width)
        track = {"slot": name, "pixels": pixels, "method": None, "confidence": None}
        move = None
        if twin := _twin_piece(ours.pieces, theirs.pieces, mask, max(width, height)):
            claimed.add(twin[0])
            move, track["method"] = twin[1], "component"
        elif match := _template_match(
            ours.picture[box], mask[box], box, theirs.picture, background
        ):
            move, track["confidence"], track["method"] = *match, "template"
        dx, dy = move or (None, None)
        tracks.append({**track, "drift": move and hypot(*move), "dx": dx, "dy": dy})
    return tracks, len(theirs.pieces.sizeable - claimed)


def _twin_piece(
    ours: Components, theirs: Components, mask: NDArray[np.bool_], reach: int
) -> tuple[int, tuple[float, float]] | None:
    """If the slot stands alone, find the nearest piece of its size, and the way there."""
    counts = np.bincount(ours.labels[mask])
    own = int(counts.argmax())
    if counts[own] < ALONE * max(counts.sum(), ours.areas[own]):
        return None
    moves = theirs.centres - ours.centres[own]
    distances, ratios = np.hypot(*moves.T), theirs.areas / ours.areas[own]
    distances[(ratios < SAME_SIZE) | (ratios > 1 / SAME_SIZE)] = distances[0] = np.inf
    twin = int(distances.argmin())
    return (
        (twin, (float(moves[twin, 0]), float(moves[twin, 1]))) if distances[twin] <= reach else None
    )


def _template_match(
    patch: Pixels,
    mask: NDArray[np.bool_],
    box: tuple[slice, slice],
    theirs: Pixels,
    background: Any,
) -> tuple[tuple[float, float], float] | None:
    """Slide the slot's pixels over the reference, as far as its own size. Also say how sure."""
    if np.array_equal(patch[mask], theirs[box][mask]):
        return (0.0, 0.0), 1.0
    reach = max(mask.shape)
    top, left = max(box[0].start - reach, 0), max(box[1].start - reach, 0)
    window = theirs[top : box[0].stop + reach, left : box[1].stop + reach]
    squares = cv2.matchTemplate(window, patch, cv2.TM_SQDIFF, mask=mask.view(np.uint8))
    costs = np.sqrt(np.maximum(squares, 0))
    row, column = np.unravel_index(costs.argmin(), costs.shape)
    rows, columns = np.indices(costs.shape)
    rivals = costs[np.hypot(rows - row, columns - column) >= RIVAL_DISTANCE]
    best, blank = costs[row, column], np.linalg.norm(patch[mask] - np.array(background))
    confidence = float(1 - (best + 1) / (rivals.min(initial=blank) + 1))
    if best > MAX_MISMATCH * blank or confidence < MIN_CONFIDENCE:
        return None
    x = left + _lowest(squares[row], int(column)) - box[1].start
    return (x, top + _lowest(squares[:, column], int(row)) - box[0].start), confidence


def _lowest(costs: NDArray[np.float32], at: int) -> float:
    """Place a minimum between samples, by a parabola through it and its neighbours."""
    if not 0 < at < len(costs) - 1:
        return at
    before, here, after = costs[at - 1 : at + 2].tolist()
    bend = before - 2 * here + after
    return at + (before - after) / (2 * bend) if bend > 0 else at

"""Which pieces of a broken mask belong to the body, and the bridges that join them to it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Mask
from ..geometry.distance import distance_to
from .settings import CleanSettings
from .stored import CleaningNote

ALWAYS_SPECK = 9  # px
MAX_PIECES = 64
# A thin tail breaks into crumbs, which are kept when they all but touch the body. These scale
# the speck's area and the reach for them.
CRUMB_AREA, CRUMB_REACH = 0.25, 0.1
LIMB_ASPECT = 2.0
CUT_LENGTH = 0.45  # of the square root of a piece's area
NOTABLE_AREA = 0.03  # of the body's area: dropping a smaller piece is routine


def gather_pieces(
    solid: Mask, settings: CleanSettings, origin: tuple[int, int], occluded: bool
) -> tuple[Mask, list[CleaningNote]]:
    """Return the largest piece with the near ones bridged to it, and what was joined or dropped.

    `origin` is the place in the frame of the mask's top left pixel. A piece nearly as large as
    the body is another subject, unless the subject may be `occluded` and the two look cut apart.
    """
    _, labels, stats, centres = cv2.connectedComponentsWithStats(solid.view(np.uint8))
    areas = stats[:, cv2.CC_STAT_AREA]
    largest, *others = (1 + np.argsort(-areas[1:], kind="stable")).tolist()
    speck, reach = settings.speck * areas[largest], settings.reach * np.sqrt(areas[largest])
    waiting = [i for i in others[:MAX_PIECES] if areas[i] > max(ALWAYS_SPECK, CRUMB_AREA * speck)]
    body, joined = labels == largest, set()
    rivals = [
        piece
        for piece in waiting
        if areas[piece] > settings.rival * areas[largest]
        and not (occluded and _is_cut_from(body, labels == piece, reach))
    ]
    waiting = [piece for piece in waiting if piece not in rivals]
    while waiting:
        # A round joins pieces to the body as it stood, so two cut-off feet are not webbed together.
        grown = body.copy()
        for piece in waiting:
            allowed = reach if areas[piece] > speck else CRUMB_REACH * reach
            window = _window(stats[piece], int(allowed) + 2)
            shape = labels[window] == piece
            bridge = _bridge(body[window], shape, allowed)
            if bridge is not None:
                grown[window] |= shape | bridge
                joined.add(piece)
        if joined.isdisjoint(waiting):
            break
        body, waiting = grown, [piece for piece in waiting if piece not in joined]
    dropped = [piece for piece in others if piece not in joined and piece not in rivals]
    specks = [piece for piece in dropped if areas[piece] <= max(ALWAYS_SPECK, speck)]
    far = dropped[: len(dropped) - len(specks)]
    slight = areas[far].max(initial=0) < NOTABLE_AREA * areas[largest]
    several = (
        "the picture holds several subjects: kept the one at [{:.0f}, {:.0f}], and left out {{}}. "
        "Crop it to choose another; if they are one subject, set mask.clean.rival: 1"
    ).format(*centres[largest] + origin)
    notes = [
        CleaningNote(template.format(_describe(noun, pieces, areas, centres + origin)), routine)
        for template, noun, pieces, routine in (
            (several, "other", rivals, False),
            ("joined {} to the body", "near piece", [i for i in others if i in joined], True),
            ("dropped {}; to keep it, raise mask.clean.reach", "far piece", far, slight),
            ("dropped {}", "speck", specks, True),
        )
        if pieces
    ]
    return _join_corners(body), notes


def _is_cut_from(body: Mask, piece: Mask, reach: float) -> bool:
    """Whether the two face each other along a broad front, as on either side of a post."""
    away = distance_to(body)
    gap = away[piece].min()
    front = piece & (away <= 1.5 * gap + 2) & (distance_to(~piece) < 1.5)
    return bool(gap <= reach + 1 and front.sum() > CUT_LENGTH * np.sqrt(piece.sum()))


def _describe(noun: str, pieces: list[int], areas: NDArray, centres: NDArray) -> str:
    x, y = centres[pieces[0]]
    where = f"{'the largest ' * (len(pieces) > 1)}at [{x:.0f}, {y:.0f}]"
    return f"{len(pieces)} {noun}{'s' * (len(pieces) > 1)} ({areas[pieces].sum()} px, {where})"


def _window(stats: NDArray[np.int32], margin: int) -> tuple[slice, slice]:
    left, top, width, height = stats[:4].tolist()
    return (
        slice(max(0, top - margin), top + height + margin),
        slice(max(0, left - margin), left + width + margin),
    )


def _bridge(body: Mask, piece: Mask, reach: float) -> Mask | None:
    """Return the pixels on nearly shortest paths from the piece to the body, if it is in reach."""
    to_piece = distance_to(piece)
    # A cut-off leg belongs to the stump that it points at, though another leg may be nearer.
    for target in (body & _in_line_with(piece), body):
        gap = to_piece[target].min(initial=np.inf)
        if gap <= reach + 1:
            # The slack of a pixel keeps the bridge unbroken on the pixel grid.
            return to_piece + distance_to(target) <= 1.05 * gap + 1.5
    return None


def _in_line_with(piece: Mask) -> Mask:
    """Return the strip that continues an elongated piece past its ends; nothing for a round one."""
    points = np.argwhere(piece)
    spreads, axes = np.linalg.eigh(np.cov(points.T))
    if spreads[1] < LIMB_ASPECT**2 * spreads[0]:
        return np.zeros_like(piece)
    across, along = np.tensordot(axes.T, np.indices(piece.shape), axes=1)
    beside = (along >= along[piece].min()) & (along <= along[piece].max())
    return (across >= across[piece].min()) & (across <= across[piece].max()) & ~beside


def _join_corners(body: Mask) -> Mask:
    """Add a pixel wherever two parts meet only at a corner, and return the largest part."""
    _, parts = cv2.connectedComponents(body.view(np.uint8), connectivity=4)
    joined = body.copy()
    for upper, lower in ((np.s_[:-1], np.s_[1:]), (np.s_[1:], np.s_[:-1])):
        above, below = parts[:-1, upper], parts[1:, lower]
        joined[:-1, lower] |= (above > 0) & (below > 0) & (above != below)
    _, parts, stats, _ = cv2.connectedComponentsWithStats(joined.view(np.uint8), connectivity=4)
    return parts == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()

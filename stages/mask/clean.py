"""From a raw mask to one piece: specks go, pinholes close, and real gaps stay open."""

import cv2
import numpy as np

from ..geometry.arrays import Mask
from ..plumbing.errors import Refusal
from .pieces import gather_pieces
from .settings import CleanSettings
from .stored import SOLID, CleaningNote, Coverage
from .translucent import SOFT_EDGE_WIDTH

MIN_AREA = 16
FULL_BORDER_SHARE = 0.95
# Lengths are shares of the square root of the subject's area.
CROPPED_LENGTH = 0.04
# A longer hole than this many times its greatest allowed side is a slit between two limbs.
PINHOLE_ASPECT = 1.5
ALWAYS_PINHOLE = 4  # px


def clean_mask(
    raw: Coverage, settings: CleanSettings, *, occluded: bool = True
) -> tuple[Coverage, list[CleaningNote]]:
    """Return a mask whose solid part is one 4-connected piece, and a note of each change.

    `occluded` is whether something in front may have cut the subject in two.
    Raises Refusal if there is no subject, or nothing else.
    """
    solid = raw >= SOLID
    if not solid.any():
        raise Refusal("mask", "the mask is empty")
    if np.concatenate(list(_borders(solid).values())).mean() >= FULL_BORDER_SHARE:
        found = "full" if solid.all() else "full up to the frame's border all round"
        raise Refusal("mask", f"the mask is {found}")
    left, top, width, height = cv2.boundingRect(raw)
    window = np.s_[top : top + height, left : left + width]
    body, notes = gather_pieces(solid[window], settings, (left, top), occluded)
    if body.sum() < MIN_AREA:
        raise Refusal("mask", f"the mask is empty but for specks of under {MIN_AREA} px")
    pinholes, count = _pinholes(body, settings.pinhole)
    if count:
        notes.append(CleaningNote(f"filled {count} pinhole{'s' * (count > 1)}"))
    mask = np.zeros_like(raw)
    mask[window] = _with_soft_edges(raw[window], body | pinholes)
    return mask, notes + _cropping(mask >= SOLID, raw > 0)


def _borders(solid: Mask) -> dict[str, Mask]:
    return {"left": solid[:, 0], "top": solid[0], "right": solid[:, -1], "bottom": solid[-1]}


def _pinholes(body: Mask, share: float) -> tuple[Mask, int]:
    outside = np.pad(~body, 1, constant_values=True)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(outside.view(np.uint8), connectivity=4)
    limit = max(share * body.sum(), ALWAYS_PINHOLE) if share else 0
    length = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1)
    small = (stats[:, cv2.CC_STAT_AREA] <= limit) & (length <= PINHOLE_ASPECT * np.sqrt(limit))
    small[[0, labels[0, 0]]] = False
    return small[labels[1:-1, 1:-1]], int(small.sum())


def _with_soft_edges(raw: Coverage, body: Mask) -> Coverage:
    """Keep the raw values in and around the body; what was added to it is opaque."""
    was_solid = raw >= SOLID
    distance = cv2.distanceTransform((~body).view(np.uint8), cv2.DIST_L2, 3)
    fringe = (distance <= 2 + SOFT_EDGE_WIDTH * np.sqrt(body.sum())) & ~was_solid
    mask = raw * (body | fringe)
    mask[body & ~was_solid] = 255
    return mask


def _cropping(solid: Mask, drawn: Mask) -> list[CleaningNote]:
    least = max(2, CROPPED_LENGTH * np.sqrt(solid.sum()))
    sides = [side for side, border in _borders(solid).items() if border.sum() > least]
    if not sides:
        return []
    # A picture trimmed to its subject meets it on every side, and is whole all the same.
    trimmed = all(border.any() for border in _borders(drawn).values())
    text = f"the subject touches the frame's border ({', '.join(sides)}) and may be cropped there"
    return [CleaningNote(text, routine=trimmed)]

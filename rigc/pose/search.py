"""Finding one part's likely placements on what is left of the frame: scan coarsely, then refine."""

from math import ceil, log, sqrt, tau
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from . import kernels
from .field import Field, Level, nearest_cell
from .frame import Image
from .part import Part
from .placement import SCALES_PER_OCTAVE, Windows

Places = NDArray[np.float64]  # (k, 4) rows like a Placement


class Stage(NamedTuple):
    span: int  # cells across a square of the part's area
    strictness: float  # Coarse placements are far enough off to need looser colours.
    halvings: int  # of the step, which starts at half a cell
    keep: int


STAGES = (Stage(10, 0.6, 0, 24), Stage(14, 0.7, 1, 5), Stage(28, 1, 2, 4))
JUDGING_SPAN = 56
PEAKS_PER_SCALE = 12
MIN_PEAK = 0.08
MAX_REACH = 24  # cells from the centre to the tip of a long, thin part
MAX_SCAN_CELLS = 250_000
MIN_OPEN_SHARE = 0.12  # around a position that is worth scanning
MIN_MATERIAL_SHARE = 0.35
DISTINCT = 0.7  # cells


class Fit(NamedTuple):
    """Shares of a placed part, weighted towards its detail."""

    matched: float
    missed: float
    open: float
    spilt: float


def search(part: Part, field: Field, windows: Windows, within: Windows, hints: Places) -> Places:
    """Scan `within` some of the windows, and return the best placements first."""
    places = np.concatenate([_scan(part, field, within, scale) for scale in within.scales])
    places = refine(part, field, within, places, STAGES[0])
    places = refine(part, field, within, places, STAGES[1])
    rivals = refine(part, field, within, _turned(places[:1], windows), STAGES[1])
    return refine(part, field, windows, np.concatenate([places, rivals, hints]), STAGES[2])


def _turned(places: Places, windows: Windows) -> Places:
    """The same outline at another quarter turn is the likeliest rival, or the truth."""
    turned = np.repeat(places, 3, axis=0)
    first, last = np.radians(windows.rotation)
    turned[:, 2] = first + (turned[:, 2] + np.tile([1, 2, 3], len(places)) * tau / 4 - first) % tau
    return turned[turned[:, 2] <= last]


def judge(part: Part, field: Field, place: NDArray[np.float64]) -> Fit:
    level, samples = _view(part, field, JUDGING_SPAN, float(np.exp(place[3])))
    return Fit(*kernels.tally(level, samples, place, 1.0))


def scan_cell(part: Part, frame_area: int, scale: float) -> float:
    """Return the spacing of the first pass's grid, in frame pixels."""
    wanted = max(sqrt(part.area) / STAGES[0].span, part.radius / MAX_REACH, 1) * scale
    return nearest_cell(max(wanted, sqrt(frame_area / MAX_SCAN_CELLS)))


def _scan(part: Part, field: Field, windows: Windows, scale: float) -> Places:
    cell = scan_cell(part, field.area, scale)
    template, margin = part.template(cell / scale), ceil(part.radius * scale / cell) + 1
    planes = kernels.spread_out(*field.level(cell)[1:], margin)
    starts, angles = _runs_worth_scanning(part, planes, margin, scale / cell), windows.angles
    steps = np.exp(-1j * angles) * cell / scale / template.cell
    centre = -template.origin / template.cell
    scores = kernels.scan(
        planes, starts, template.grid, centre, steps, margin - 1, STAGES[0].strictness
    )
    found = kernels.peaks(scores, starts, MIN_PEAK)
    found = found[np.argsort(-scores.ravel()[found], kind="stable")[:PEAKS_PER_SCALE]]
    turn, row, column = np.unravel_index(found, scores.shape)
    x, y = (np.array([column, row]) - margin + 0.5) * cell
    return np.column_stack([x, y, angles[turn], np.full(len(found), log(scale))])


def _runs_worth_scanning(part: Part, planes: Image, margin: int, cells: float) -> NDArray[np.intp]:
    """Return where the runs of positions start that have open material, and not only background."""
    # A ring or a bent stick has nothing at its centre, so look as far as its mass lies.
    side = max(int(part.spread * 2.5 * cells), 1) | 1
    fill = min(part.area * cells**2 / side**2, 1) * part.contrast
    open_share, empty_share = (cv2.blur(plane, (side, side)) for plane in planes[3:])
    worth = (open_share > MIN_OPEN_SHARE * fill) & (empty_share < 1 - MIN_MATERIAL_SHARE * fill)
    inner = worth[margin:-margin, margin:-margin]
    rows, runs = np.nonzero(inner.reshape(len(inner), -1, kernels.RUN).any(axis=2))
    return (rows + margin) * planes.shape[2] + margin + runs * kernels.RUN


def _view(part: Part, field: Field, span: int, scale: float) -> tuple[Level, Image]:
    cell = nearest_cell(max(sqrt(part.area) / span, 1) * scale)
    return field.level(cell), part.template(cell / scale).samples


def refine(part: Part, field: Field, windows: Windows, places: Places, stage: Stage) -> Places:
    """Climb from each placement, and keep the best few that differ."""
    places, scores = places.copy(), np.empty(len(places))
    rungs = np.rint(places[:, 3] * SCALES_PER_OCTAVE / log(2))
    for rung in set(rungs.tolist()):
        group = places[rungs == rung]
        level, samples = _view(part, field, stage.span, 2 ** (rung / SCALES_PER_OCTAVE))
        effort = stage.halvings, float(stage.strictness)
        scores[rungs == rung] = kernels.climb(level, samples, group, windows.limits, *effort)
        places[rungs == rung] = group
    # Shrunk, a part fits inside any patch of its colour; the larger one explains more.
    places = places[np.argsort(-scores * np.exp(places[:, 3]), kind="stable")]
    centres, spins = places[:, 0] + 1j * places[:, 1], np.exp(places[:, 3] + 1j * places[:, 2])
    gaps = np.abs(centres[:, None] - centres) + np.abs(spins[:, None] - spins) * part.spread
    same = gaps < DISTINCT * max(sqrt(part.area) / stage.span, 1) * np.abs(spins)
    return places[~np.tril(same, -1).any(axis=1)][: stage.keep]

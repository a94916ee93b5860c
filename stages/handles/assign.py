"""Choosing one placement or none for each chain, so that no two take the same limb."""

from collections.abc import Sequence

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.mesh import segment_distances
from .axis import Route
from .figure import Stencil, sample
from .scene import Placement

BEAM = 200
CLASH = 12.0  # log odds against two chains lying wholly on one limb
OUTER = np.linspace(0.5, 1, 8)  # the shares of its length along which a limb is its own


def assign(
    options: Sequence[Sequence[Placement]], needed: Sequence[bool], figure: Stencil
) -> list[Placement]:
    """Return the placements of the greatest merit together, by a beam search over the chains.

    A chain that is not `needed` may get none.
    """
    lines = [np.array([outer_line(placement) for placement in each]) for each in options]
    merits, choices = np.zeros(1), np.zeros((1, 0), int)
    for index, placements in enumerate(options):
        own = [*(placement.merit for placement in placements), -np.inf if needed[index] else 0]
        totals = merits[:, None] + own
        for earlier in range(index):
            alike = options[earlier][0].chain.role == placements[0].chain.role
            clashes = _clashes(lines[earlier], lines[index], figure, alike)
            clashes = CLASH * clashes + _earned_twice(options[earlier], placements)
            totals -= np.pad(clashes, (0, 1))[choices[:, earlier]]
        best = np.argsort(-totals, axis=None, kind="stable")[:BEAM]
        rows, columns = np.divmod(best, len(own))
        merits, choices = totals[rows, columns], np.column_stack([choices[rows], columns])
    return [each[k] for each, k in zip(options, choices[0], strict=True) if k < len(each)]


def outer_line(placement: Placement) -> Floats:
    return Route(placement.points, np.zeros(len(placement.points))).stops(OUTER)


def _earned_twice(ones: Sequence[Placement], others: Sequence[Placement]) -> Floats:
    return np.array(
        [[(a.tip == b.tip) * min(a.tip_merit, b.tip_merit) for b in others] for a in ones]
    )


def _clashes(ones: Floats, others: Floats, figure: Stencil, alike: bool) -> Floats:
    """Return how far each of one chain's lines is each of another's, from 0 to 1: (m, n).

    A tail may hang along a leg, so chains that are not `alike` clash only by ending at one tip.
    """
    if not alike:
        gaps = np.linalg.norm(ones[:, None, -1] - others[:, -1], axis=-1) / figure.size
        thin = sample(figure.depth, others[:, -1]) < 0.06 * figure.size
        return 0.5 * np.clip(2 - gaps / 0.05, 0, 1) * thin
    shared = np.maximum(
        _covered(ones, others, figure), _covered(others, ones, figure).swapaxes(0, 1)
    )
    # Limbs that cross share a little, and one that is mostly hidden may still show its own foot.
    along, at_tip = np.clip((shared.mean(axis=-1) - 0.35) / 0.5, 0, 1), shared[..., -1]
    return 0.5 * along + 0.15 * at_tip + 0.35 * along * at_tip


def _covered(ones: Floats, others: Floats, figure: Stencil) -> Floats:
    """Return whether each point of each line is on the limb of each other line: (m, n, k)."""
    points = ones[:, None, :, None]
    gaps = segment_distances(points, others[:, None, :-1], others[:, None, 1:])[0].min(axis=-1)
    widths = np.clip(sample(figure.depth, ones), 0.025 * figure.size, 0.05 * figure.size)
    return np.clip(2 - 1.5 * gaps / widths[:, None], 0, 1)

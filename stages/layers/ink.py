"""The drawn outline of a cartoon: it goes with the layer that it bounds, and round new edges."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Mask
from ..geometry.distance import distance_to
from ..geometry.easing import lerp
from .easel import Easel
from .regions import Field, Labels, blurred, grown, opened

_WIDEST = 0.04  # of the easel's long side
_DARKER = 45.0  # levels: ink is this much darker than what it encloses
_INKED_SHARE = 0.8  # of the outline


@dataclass(frozen=True, eq=False)
class Ink:
    colour: Field  # (3,)
    width: float  # px
    lines: Mask

    def with_lines_in_front(self, labels: Labels, tops: Sequence[Mask]) -> Labels:
        """Return labels in which each line goes to the nearest layer that it borders.

        No layer takes the lines round its top, which are the trunk's.
        """
        inked = labels.copy()
        for index, top in enumerate(tops):
            fill = opened((labels == index) & ~self.lines, 1)
            inked[grown(fill, self.width + 1.5) & self.lines & ~top] = index
        return inked

    def drawn_round(self, colour: Field, whole: Mask, hidden: Mask) -> Field:
        """Return a layer's colours with a line inside the edge of its hidden part."""
        line = (self.width + 0.5 - distance_to(~whole)).clip(0, 1) * hidden
        return lerp(colour, self.colour, line[..., None])


def find_ink(easel: Easel) -> Ink | None:
    """Return the dark line that runs round nearly all of the subject, if there is one."""
    widest = max(round(_WIDEST * max(easel.shape)), 4)
    grey = blurred(easel.colour.mean(axis=-1), 0.5)
    depth = np.ceil(easel.inside)
    thick = grown(depth > widest, widest + 1)  # a dark leg is no line
    rings = [(depth == each) & thick for each in range(1, widest + 1)]
    if not all(ring.any() for ring in rings):
        return None
    darkest = int(np.argmin([np.median(grey[ring]) for ring in rings[: widest // 2]]))
    ink, fill = np.median(grey[rings[darkest]]), np.median(grey[depth > widest])
    dark = (grey < (ink + fill) / 2) & easel.solid
    shares = np.array([dark[ring].mean() for ring in rings[darkest:]])
    if fill - ink < _DARKER or shares[0] < _INKED_SHARE or shares.min() > 0.4:
        return None
    # A pen is even. The shading round a photographed body is not.
    if np.quantile(np.abs(grey[rings[darkest]] - ink), _INKED_SHARE) > 0.2 * (fill - ink):
        return None
    width = float(darkest + np.argmax(shares < (shares[0] + shares.min()) / 2))
    colour = np.median(easel.colour[rings[darkest] & dark], axis=0)
    return Ink(colour, width, grown(dark & ~opened(dark, 1.5 * width), 1) & easel.solid)

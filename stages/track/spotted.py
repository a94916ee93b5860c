"""What the detector returns. Nothing here needs torch."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .window import Box


@dataclass(frozen=True)
class Spotted:
    """A creature in one picture."""

    box: Box
    bodies: Mapping[str, float] = field(default_factory=dict)  # chances; empty if not known
    hoofed: float = 0.5  # the chance, if it has four legs

    @property
    def chance(self) -> float:
        return sum(self.bodies.values())

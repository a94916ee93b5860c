"""Every choice of the training. The defaults are those of the shipped heads."""

from dataclasses import dataclass

# Where pictures come from. A body's name stands for the synthetic generator.
SHARES = {
    "livestock": 0.255,
    "people": 0.21,
    "cutouts": 0.055,
    "quadruped": 0.32,
    "biped": 0.08,
    "bird": 0.055,
    "fish": 0.025,
}


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    pictures: int = 6_700
    taps: tuple[int, ...] = (6, 10)  # the backbone's layers that the heads read
    width: int = 96
    depth: int = 3
    steps: int = 4_800
    batch: int = 8
    rate: float = 6e-3
    decay: float = 0.1
    dropout: float = 0.15
    blind: float = 0.15  # the share of samples whose features are withheld

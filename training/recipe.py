"""Every choice of the training. The defaults made the shipped heads."""

from dataclasses import dataclass

# Where pictures come from. A body's name stands for the synthetic generator.
SHARES = {
    "livestock": 0.23,
    "people": 0.2,
    "cutouts": 0.04,
    "quadruped": 0.35,
    "biped": 0.08,
    "bird": 0.07,
    "fish": 0.03,
}


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    pictures: int = 14_000
    taps: tuple[int, ...] = (6, 10)  # the backbone's layers that the heads read
    width: int = 128
    depth: int = 4
    steps: int = 6_000
    batch: int = 16
    rate: float = 4e-3
    decay: float = 0.1
    dropout: float = 0.15
    blind: float = 0.15  # the share of samples whose features are withheld

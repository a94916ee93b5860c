"""Synthetic creatures with exact labels: random bodies of spheres, posed, turned and painted."""

from collections.abc import Sequence

import numpy as np
from foundrig.geometry.arrays import Picture

from ..example import Example
from .biped import biped
from .bird import bird
from .fish import fish
from .paint import paint
from .quadruped import quadruped
from .render import render

BUILDERS = {"quadruped": quadruped, "biped": biped, "bird": bird, "fish": fish}


def synthetic_example(body: str, swatches: Sequence[Picture], rng: np.random.Generator) -> Example:
    """Return a new creature. `swatches` are squares of photographs, which lend it their grain."""
    figure = BUILDERS[body](rng)
    view = render(figure, rng)
    return view.example(body, paint(figure, view, swatches, rng))

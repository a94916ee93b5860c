"""A figure sorted into named routes, before any joint is placed."""

from dataclasses import dataclass, field

from .axis import Axis, Route


@dataclass(frozen=True)
class Reading:
    axis: Axis  # of a figure that faces right or front
    head: Route
    limbs: dict[str, Route]
    frontal: bool = False
    merged: frozenset[str] = field(default_factory=frozenset)  # present, but with no route

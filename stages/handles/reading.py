"""A figure sorted into named routes, before any joint is placed."""

from dataclasses import dataclass

from .axis import Axis, Route


@dataclass(frozen=True)
class Reading:
    axis: Axis  # of a figure that faces right or front
    head: Route
    limbs: dict[str, Route]
    frontal: bool = False
    merged: frozenset[str] = frozenset()  # limbs that are there, but have no route
    absent: frozenset[str] = frozenset()  # limbs that a person said are not there
    named: frozenset[str] = frozenset()  # pairs whose sides a person gave

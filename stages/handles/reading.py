"""A figure sorted into named routes, before any joint is placed."""

from dataclasses import dataclass

from .axis import Axis, Route


def limb_joints(limb: str) -> tuple[str, ...]:
    """Return the joints of a limb that the outline shows, from the body outwards."""
    if limb == "tail":
        return "tail_base", "tail_tip"
    parts = ("top", "elbow", "hand") if limb.startswith("arm") else ("top", "knee", "foot")
    return tuple(f"{limb}_{part}" for part in parts)


def twin(limb: str) -> str:
    pair, side = limb.split("_")
    return f"{pair}_{'far' if side == 'near' else 'near'}"


@dataclass(frozen=True)
class Reading:
    axis: Axis  # of a figure that faces right or front
    head: Route
    limbs: dict[str, Route]
    frontal: bool = False
    merged: frozenset[str] = frozenset()  # limbs that are there, but have no route
    absent: frozenset[str] = frozenset()  # limbs that a person said are not there
    named: frozenset[str] = frozenset()  # pairs whose sides a person gave

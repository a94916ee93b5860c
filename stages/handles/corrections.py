"""Applying a person's override to what was found."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from ..geometry.arrays import Mask
from ..model.anatomy import Anatomy, Handle
from ..model.plan import BodyPlan
from ..plumbing.errors import Refusal
from ..settings.model import Point
from ..settings.wording import suggest
from .axis import Route
from .bones import nearest_bone
from .figure import nearest, points_of
from .reading import Reading, limb_joints, twin
from .settings import AddedHandle, Override

SNAP = 0.08  # of the square root of the mask's area: how far outside a point may be
SNAP_AT_LEAST = 5.0  # px
SAME_TIP = 0.35  # trunk radii


@dataclass
class Corrector:
    """One frame's override, with its mask, and the warnings that applying it has raised."""

    mask: Mask
    override: Override
    place: str
    warnings: list[str] = field(default_factory=list)

    def refuse(self, reason: str, key: str = "") -> Refusal:
        """The reason ends in a fix, to which the place in pipeline.yaml is added."""
        return Refusal("handles", f"{reason} in pipeline.yaml under {self.place}{key}.")

    def snapped(self, what: str, point: Point, key: str) -> Point:
        """Return a given point, moved onto the mask if it is just outside."""
        inside = onto_mask(self.mask, point)
        gap = math.dist(point, inside)
        where = f"{what} at [{point[0]:g}, {point[1]:g}] is {gap:.3g} px outside the mask"
        if gap > max(SNAP * math.sqrt(np.count_nonzero(self.mask)), SNAP_AT_LEAST):
            raise self.refuse(
                f"{where}, whose nearest pixel is [{inside[0]:g}, {inside[1]:g}]. Move it", key
            )
        if gap:
            self.warnings.append(f"{where}; snapped to [{inside[0]:g}, {inside[1]:g}].")
        return inside

    def given_joints(self) -> dict[str, Point]:
        joints = self.override.joints.items()
        return {name: self.snapped(f'Joint "{name}"', at, ".joints") for name, at in joints}

    def check_names(self, names: Collection[str], known: Collection[str], key: str) -> None:
        for name in names:
            if name not in known:
                raise self.refuse(
                    f'There is no "{name}" here. {suggest(name, known)} Correct it', key
                )

    def correct_limbs(
        self, reading: Reading, plan: BodyPlan, given: Mapping[str, Point]
    ) -> Reading:
        """Set sides, drop what is absent, and run a limb to each tip that is given."""
        axis, figure = reading.axis, reading.axis.figure
        limbs = dict(reading.limbs)
        named = set()
        for side, points in (("near", self.override.near), ("far", self.override.far)):
            named |= {self._set_side(reading, limbs, side, point) for point in points}
        limbs = {name: route for name, route in limbs.items() if name not in self.override.absent}
        claimed = {
            limb: axis.route_to(figure.from_frame(given[tip]))
            for limb in plan.limbs
            if (tip := limb_joints(limb)[-1]) in given
        }
        limbs = _make_room(limbs, claimed, SAME_TIP * figure.radius) | claimed
        for limb in plan.limbs:
            *inner, tip = limb_joints(limb)
            if limb not in limbs and (orphans := [joint for joint in inner if joint in given]):
                raise self.refuse(
                    f'Joint "{orphans[0]}" is given, but {limb} was not found. Add {tip}', ".joints"
                )
        pairs = frozenset(limb.split("_")[0] for limb in named | claimed.keys() - {"tail"})
        return replace(reading, limbs=limbs, absent=frozenset(self.override.absent), named=pairs)

    def _set_side(self, reading: Reading, limbs: dict[str, Route], side: str, point: Point) -> str:
        """Put the limb under a point on the given side, and return its name as it was."""
        figure = reading.axis.figure
        at = figure.from_frame(self.snapped(f"The {side} point", point, f".{side}"))
        gaps = {
            name: float((np.linalg.norm(route.points - at, axis=1) - route.radii).min())
            for name, route in limbs.items()
            if name != "tail"
        }
        if not gaps or gaps[name := min(gaps, key=gaps.__getitem__)] > SAME_TIP * figure.radius:
            raise self.refuse(
                f"The {side} point [{point[0]:g}, {point[1]:g}] is on no limb that was found. "
                "Move it onto the lower half of one",
                f".{side}",
            )
        if not name.endswith(side):
            route, other = limbs.pop(name), limbs.pop(twin(name), None)
            limbs |= {twin(name): route} | ({name: other} if other else {})
        return name

    def finish(self, anatomy: Anatomy) -> Anatomy:
        """Append the added handles and their joints, parents first, and the warnings so far."""
        joints, handles = dict(anatomy.joints), list(anatomy.handles)
        taken = {*anatomy.plan.trunk.joints, anatomy.handles[0].name}
        waiting = dict(self.override.handles)
        self.check_names(
            [added.parent for added in waiting.values() if added.parent],
            [*(handle.name for handle in handles), *waiting],
            ".handles",
        )
        while waiting:
            name = next((name for name in waiting if waiting[name].parent not in waiting), None)
            if name is None:
                raise self.refuse(
                    f"The parents of {', '.join(waiting)} form a loop. Change one", ".handles"
                )
            added = waiting.pop(name)
            own = self._added_joints(name, added)
            if clash := {name, *own} & taken:
                raise self.refuse(
                    f'Handle "{name}" needs the name "{min(clash)}", which is taken. Rename it',
                    ".handles",
                )
            base = np.mean(list(own.values()), axis=0) if added.cage else next(iter(own.values()))
            parent = added.parent or nearest_bone(anatomy.handles, joints, base).name
            joints |= own
            taken |= {name, *own}
            handles.append(Handle(name, added.kind, tuple(own), parent))
        return replace(
            anatomy,
            joints=joints,
            added=tuple(handles[len(anatomy.handles) :]),
            warnings=tuple(self.warnings),
        )

    def _added_joints(self, name: str, added: AddedHandle) -> dict[str, Point]:
        if added.cage:
            # A cage holds what lies inside it, so its corners may stand outside the subject.
            region = np.zeros(self.mask.shape, np.uint8)
            cv2.fillPoly(region, [np.rint(np.clip(added.cage, -1e6, 1e6)).astype(np.int32)], 1)
            if not region[self.mask].any():
                raise self.refuse(f'Cage "{name}" holds none of the mask. Move it', ".handles")
            return {f"{name}_{number}": at for number, at in enumerate(added.cage, start=1)}
        points = {name: added.point} if added.point else {}
        if added.bone:
            points = {f"{name}_start": added.bone[0], f"{name}_end": added.bone[1]}
        return {key: self.snapped(f'Handle "{name}"', at, ".handles") for key, at in points.items()}


def onto_mask(mask: Mask, point: Point) -> Point:
    """Return the point if it is on the mask, and else the mask's nearest pixel."""
    column, row = round(point[0]), round(point[1])
    if 0 <= row < mask.shape[0] and 0 <= column < mask.shape[1] and mask[row, column]:
        return point
    solid = mask.astype(np.uint8)
    rim = points_of(solid > cv2.erode(solid, None, borderType=cv2.BORDER_CONSTANT, borderValue=0))
    x, y = rim[nearest(rim, np.clip(point, -1e9, 1e9))]
    return float(x), float(y)


def _make_room(limbs: dict[str, Route], claimed: dict[str, Route], near: float) -> dict[str, Route]:
    """Drop each found limb that a given one replaces. One that only loses its name changes side."""
    kept = dict(limbs)
    replaced = {}
    for name, route in claimed.items():
        gaps = {other: math.dist(route.tip, limb.tip) for other, limb in kept.items()}
        same = min(gaps, key=gaps.__getitem__, default=None)
        # A far foot placed beside a merged pair's own parts the pair.
        parts_pair = name != "tail" and same == twin(name) and name not in limbs
        if same and gaps[same] < (near / 4 if parts_pair else near):
            del kept[same]
            replaced[name] = same
    for name in [name for name in claimed if name in kept]:
        route = kept.pop(name)
        if name != "tail" and twin(name) not in kept:
            moved = name not in replaced and claimed[name].beyond(route) < near
            kept |= {} if moved else {twin(name): route}
    return kept

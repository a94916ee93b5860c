"""What is keyed at one moment: the animation in play, and those that sliders lay over it."""

from collections.abc import Iterator, Mapping, Sequence
from math import copysign
from typing import Any, NamedTuple

from .animation import Animation, Rig
from .attachments import Attachment, Picture
from .bones import Bones
from .constraints import Constraint
from .draws import Points
from .ik import Ik
from .tracks import Tracks, sample

# An additive slider blends these, as it does colours and all of an IK's, and adds the rest.
NEVER_ADDED = {"spacing", "inertia", "strength", "damping", "mass"}


class Overlay(NamedTuple):
    animation: Animation
    time: float
    mix: float = 1.0
    additive: bool = False

    def keyed(self, tracks: Tracks | None) -> Iterator[tuple[str, Any]]:
        """Yield the values of the tracks that have begun. The others leave the pose alone."""
        for name, track in (tracks or {}).items():
            if self.time >= track.times[0]:
                yield name, track.at(self.time)

    def blend(self, current: Any, value: Any, adds: bool = True) -> Any:
        if isinstance(value, bool | str):
            return value
        return current + (value if adds and self.additive else value - current) * self.mix


class Worn(NamedTuple):
    """What a slot shows: its deform keys' displacements, and the image that its sequence is at."""

    attachment: Attachment | None
    shift: Points | None = None
    image: int | None = None


class Mixture:
    def __init__(self, rig: Rig, animation: Animation, time: float) -> None:
        self.bones = Bones(rig.tree, animation.bones, time)
        self._rig, self._base = rig, Overlay(animation, time)
        self._overlays: list[Overlay] = []

    def lay(self, overlay: Overlay) -> None:
        """Move the bones now. Slots, and the constraints still to come, follow when read."""
        self._overlays.append(overlay)
        for bone, tracks in overlay.animation.bones.items():
            local, setup = self.bones.edit_local(bone), self._rig.tree.setup[bone]
            for field, value in overlay.keyed(tracks):
                current = getattr(local, field)
                if overlay.additive and field != "inherit":
                    value -= setup[field]
                elif field.startswith("scale"):  # a change of side is not blended through 0
                    current = copysign(current, value) if value else 0.0
                setattr(local, field, overlay.blend(current, value))

    def values(self, constraint: Constraint) -> Mapping[str, Any]:
        animation, time = self._base[:2]
        values = sample(constraint.setup, animation.constraints.get(constraint), time)
        for overlay in self._overlays:
            values = dict(values)
            for name, value in overlay.keyed(overlay.animation.constraints.get(constraint)):
                values[name] = overlay.blend(values[name], value, _adds(constraint, name))
        return values

    def colours(self, slot: int) -> list[float]:
        animation, time = self._base[:2]
        keyed = sample(self._rig.slots[slot].colours, animation.colours.get(slot), time)
        values = {name: _clamped(value) for name, value in keyed.items()}
        for overlay in self._overlays:
            for name, value in overlay.keyed(overlay.animation.colours.get(slot)):
                values[name] = _clamped(overlay.blend(values[name], value, adds=False))
        return list(values.values())

    def order(self) -> Sequence[int]:
        order: Sequence[int] = range(len(self._rig.slots))
        for overlay in (self._base, *self._overlays):
            for keys in overlay.animation.orders:
                if overlay is self._base or overlay.time >= keys.start:
                    order = keys.apply(order, overlay.time)
        return order

    def worn(self, index: int) -> Worn:
        slot, worn = self._rig.slots[index], Worn(None)
        if slot.bone in self._rig.tree.inactive:
            return worn
        name = slot.attachment
        for overlay in (self._base, *self._overlays):
            swaps = overlay.animation.attachments.get(index)
            if swaps and overlay.time >= swaps.times[0]:
                name = swaps.at(overlay.time)
            worn = _dressed(
                worn, self._rig.wardrobe.find(slot.name, name) if name else None, overlay
            )
        return worn


def _adds(constraint: Constraint, name: str) -> bool:
    physics_mix = name == "mix" and "inertia" in constraint.setup
    return not (isinstance(constraint, Ik) or physics_mix or name in NEVER_ADDED)


def _clamped(value: float) -> float:
    return 0.0 if value < 0 else 1.0 if value > 1 else value


def _dressed(worn: Worn, item: Attachment | None, overlay: Overlay) -> Worn:
    """Swap to an attachment, and apply one animation's deform and sequence keys to it."""
    if item is None:
        return Worn(None)
    before, shift, image = worn
    if item is not before:
        shift, image = shift if before and before.keyed_as == item.keyed_as else None, None
    deform = overlay.animation.deforms.get(item.keyed_as)
    shape = item.shape if isinstance(item, Picture) else item
    if (
        deform
        and shape
        and (keyed := deform.at(overlay.time, len(shape.geometry.points))) is not None
    ):
        shift = overlay.blend(0 if shift is None else shift, keyed)
    books = overlay.animation.flipbooks.get(item.keyed_as)
    if isinstance(item, Picture) and (book := books and books.at(overlay.time)):
        image = book.image(overlay.time, item.count)
    return Worn(item, shift, image)

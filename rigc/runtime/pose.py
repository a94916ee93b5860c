"""A skeleton at one moment. Only the bones and constraints behind what is asked for are solved."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from math import nan

import numpy as np
from numpy.typing import NDArray

from ..errors import UsageError, unknown
from .animation import Animation, Rig
from .attachments import Address, Clipper, Picture
from .bones import Bones
from .constraints import Constraint
from .draws import Clip, Draw, Points
from .frames import Frame
from .geometry import Geometry, convex_hull
from .physics import Physics, Simulation
from .tracks import sample

Plan = tuple[Constraint, ...]
LOST = Frame(*[complex(nan, nan)] * 3)


class Pose:
    def __init__(
        self, rig: Rig, animation: Animation, time: float, plan: Callable[[frozenset[int]], Plan]
    ) -> None:
        self.time = time
        self._rig, self._animation, self._plan = rig, animation, plan
        self._solved: dict[Plan, Bones | None] = {}

    def bone(self, name: str) -> NDArray[np.float64]:
        """Return the matrix from a bone's space to the world: (2, 3)."""
        index = self._rig.tree.index
        if name not in index:
            raise UsageError(unknown("bone", name, index))
        return self._matrices([index[name]])[0]

    def world(self, bones: Sequence[int] | None = None) -> NDArray[np.float64]:
        """Return the matrices of the bones with these indices, or of all: (bones, 2, 3)."""
        return self._matrices(range(len(self._rig.tree.parents)) if bones is None else bones)

    def draws(self) -> list[Draw]:
        """Return the regions and meshes on show, back to front."""
        shown, slots = list(self._shown()), self._rig.slots
        looks = {
            slot: self._rig.wardrobe.look(item, self._image(item))
            for slot, item in shown
            if isinstance(item, Picture)
        }
        bones = {
            slot: (item if isinstance(item, Clipper) else looks[slot]).geometry.bones
            or (slots[slot].bone,)
            for slot, item in shown
            if item
        }
        frames = self._frames({bone for each in bones.values() for bone in each})
        draws, clip, clip_end = [], None, None
        for index, item in shown:
            slot, own = slots[index], [frames[bone] for bone in bones.get(index, ())]
            if isinstance(item, Picture):
                geometry, uvs, triangles, page = looks[index]
                *colour, red, green, blue = self._colours(index)
                tint = tuple(a * b for a, b in zip(colour, item.colour, strict=True))
                dark = (red, green, blue) if slot.has_dark else None
                mesh = self._place(geometry, item.keyed_as, own), uvs, triangles
                draws.append(Draw(slot.name, item.name, *mesh, page, tint, dark, slot.blend, clip))
            if slot.name == clip_end:
                clip = clip_end = None
            if isinstance(item, Clipper) and clip is None:  # Clips do not nest.
                polygon = self._place(item.geometry, item.keyed_as, own)
                polygon = convex_hull(polygon) if item.convex or item.inverse else polygon
                clip, clip_end = Clip(polygon, item.inverse), item.end
        return draws

    def _simulate(
        self, plan: Plan, simulations: Mapping[Physics, Simulation], clock: float
    ) -> None:
        """Solve every constraint now, physics included: its state moves on with the next pose."""
        self._plan = lambda _: plan
        self._solved[plan] = self._solve(plan, simulations, clock)

    def _solve(
        self, plan: Plan, simulations: Mapping[Physics, Simulation], clock: float
    ) -> Bones | None:
        bones = Bones(self._rig.tree, self._animation.bones, self.time)
        try:
            for each in plan:
                values = sample(each.setup, self._animation.constraints.get(each), self.time)
                if not isinstance(each, Physics):
                    each.apply(bones, values)
                elif simulations:
                    simulations[each].advance(bones, values, clock)
        except (ArithmeticError, ValueError):  # Python raises where Spine goes on with NaN.
            return None
        return bones

    def _frames(self, wanted: Iterable[int]) -> dict[int, Frame]:
        key = frozenset(wanted)
        plan = self._plan(key)
        if plan not in self._solved:
            self._solved[plan] = self._solve(plan, {}, 0.0)
        bones = self._solved[plan]
        try:
            return {bone: bones.frame(bone) if bones else LOST for bone in key}
        except (ArithmeticError, ValueError):
            return dict.fromkeys(key, LOST)

    def _matrices(self, bones: Sequence[int]) -> NDArray[np.float64]:
        frames = self._frames(bones)
        columns = np.array([frames[bone] for bone in bones], dtype=np.complex128).reshape(-1, 3)
        return np.stack([columns.real, columns.imag], axis=1)

    def _shown(self) -> Iterator[tuple[int, Picture | Clipper | None]]:
        rig, swaps = self._rig, self._animation.attachments
        order: Sequence[int] = range(len(rig.slots))
        for keys in self._animation.orders:
            order = keys.apply(order, self.time)
        for index in order:
            slot = rig.slots[index]
            name = swaps[index].at(self.time) if index in swaps else slot.attachment
            visible = name and slot.bone not in rig.tree.inactive
            yield index, rig.wardrobe.find(slot.name, name) if visible else None

    def _colours(self, slot: int) -> list[float]:
        values = sample(self._rig.slots[slot].colours, self._animation.colours.get(slot), self.time)
        return [0.0 if value < 0 else 1.0 if value > 1 else value for value in values.values()]

    def _image(self, picture: Picture) -> int:
        keys = self._animation.flipbooks.get(picture.keyed_as)
        book = keys and keys.at(self.time)
        index = book.image(self.time, picture.count) if book else picture.setup_index
        return min(index, picture.count - 1)

    def _place(self, geometry: Geometry, keyed_as: Address, frames: list[Frame]) -> Points:
        deform = self._animation.deforms.get(keyed_as)
        return geometry.place(
            frames, deform.at(self.time, len(geometry.points)) if deform else None
        )

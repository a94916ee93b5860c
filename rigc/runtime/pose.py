"""A skeleton at one moment. Only the bones and constraints behind what is asked for are solved."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import nan

import numpy as np
from numpy.typing import NDArray

from ..errors import UsageError, unknown
from .animation import Animation, Rig
from .attachments import Clipper, Picture, Route
from .constraints import Constraint
from .draws import Clip, Draw
from .frames import Frame
from .geometry import as_rows, convex_hull
from .mixing import Mixture, Overlay
from .physics import Physics, Simulation
from .rail import Rail
from .slider import Slider
from .spline import Spline

Plan = tuple[Constraint, ...]
LOST = Frame(*[complex(nan, nan)] * 3)


class Pose:
    def __init__(
        self,
        rig: Rig,
        animation: Animation,
        time: float,
        plan: Callable[[frozenset[int]], Plan],
        library: Callable[[str], Animation],
    ) -> None:
        self.time = time
        self._rig, self._animation, self._plan = rig, animation, plan
        self._library = library
        self._solved: dict[Plan, Mixture | None] = {}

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
        # No bone needs a constraint here, unless there is a slider, which may change any slot.
        keyed = self._mixture(frozenset()) or Mixture(self._rig, self._animation, self.time)
        shown, slots = [(index, keyed.worn(index)) for index in keyed.order()], self._rig.slots
        looks = {
            slot: self._rig.wardrobe.look(item, _image(item, image))
            for slot, (item, _, image) in shown
            if isinstance(item, Picture)
        }
        bones = {
            slot: (looks[slot] if isinstance(item, Picture) else item).geometry.bones
            or (slots[slot].bone,)
            for slot, (item, _, _) in shown
            if item
        }
        frames = self._frames({bone for each in bones.values() for bone in each})
        draws, clip, clip_end = [], None, None
        for index, (item, shift, _) in shown:
            slot, own = slots[index], [frames[bone] for bone in bones.get(index, ())]
            if isinstance(item, Picture):
                geometry, uvs, triangles, page = looks[index]
                *colour, red, green, blue = keyed.colours(index)
                tint = tuple(a * b for a, b in zip(colour, item.colour, strict=True))
                dark = (red, green, blue) if slot.has_dark else None
                mesh = geometry.place(own, shift), uvs, triangles
                draws.append(Draw(slot.name, item.name, *mesh, page, tint, dark, slot.blend, clip))
            if slot.name == clip_end:
                clip = clip_end = None
            if isinstance(item, Clipper) and clip is None:  # Clips do not nest.
                polygon = item.geometry.place(own, shift)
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
    ) -> Mixture | None:
        keyed = Mixture(self._rig, self._animation, self.time)
        bones = keyed.bones
        try:
            for each in plan:
                values = keyed.values(each)
                if isinstance(each, Physics):
                    if simulations:
                        simulations[each].advance(bones, values, clock)
                elif isinstance(each, Rail):
                    if spline := _spline(keyed, each):
                        each.apply(bones, values, spline)
                elif not isinstance(each, Slider):
                    each.apply(bones, values)
                elif values["mix"]:
                    animation = self._library(each.animation)
                    time = each.time(bones, values, animation.duration)
                    keyed.lay(Overlay(animation, time, values["mix"], each.additive))
        except (ArithmeticError, ValueError):  # Python raises where Spine goes on with NaN.
            return None
        return keyed

    def _mixture(self, wanted: frozenset[int]) -> Mixture | None:
        plan = self._plan(wanted)
        if plan not in self._solved:
            self._solved[plan] = self._solve(plan, {}, 0.0)
        return self._solved[plan]

    def _frames(self, wanted: Iterable[int]) -> dict[int, Frame]:
        key = frozenset(wanted)
        keyed = self._mixture(key)
        try:
            return {bone: keyed.bones.frame(bone) if keyed else LOST for bone in key}
        except (ArithmeticError, ValueError):
            return dict.fromkeys(key, LOST)

    def _matrices(self, bones: Sequence[int]) -> NDArray[np.float64]:
        frames = self._frames(bones)
        columns = as_rows([frames[bone] for bone in bones])
        return columns.view(np.float64).reshape(-1, 3, 2).swapaxes(1, 2).copy()


def _image(picture: Picture, keyed: int | None) -> int:
    return min(picture.setup_index if keyed is None else keyed, picture.count - 1)


def _spline(keyed: Mixture, rail: Rail) -> Spline | None:
    """Return the path that the constraint's slot shows now, if it shows one."""
    route, shift, _ = keyed.worn(rail.slot)
    if not isinstance(route, Route):
        return None
    frames = [keyed.bones.frame(bone) for bone in route.geometry.bones or (rail.source,)]
    points = route.geometry.place(frames, shift).tolist()
    return Spline([complex(x, y) for x, y in points], route.closed, route.ends)

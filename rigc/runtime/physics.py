"""Physics constraints: damped springs that let a bone trail behind its animated place."""

from cmath import phase, rect
from collections.abc import Mapping
from dataclasses import dataclass
from math import remainder, tau
from typing import Any

from ..kinds import BOOLEAN, NUMBER, TEXT
from ..node import Node
from ..spine import (
    PHYSICS_COMPONENTS,
    PHYSICS_SETTINGS,
    SCALE_Y_MODES,
)
from .bones import Bones, Tree
from .frames import Frame
from .ik import MAX_THICKENING, VOLUME_KNEE
from .reading import read_choice, reference

DAMPING_RATE = 60  # `damping` is the share of speed left after 1/60 s.
MAX_STEPS = 1000  # Time beyond this many steps between two poses is dropped.


class Physics:
    def __init__(self, node: Node, tree: Tree, reference_scale: float) -> None:
        self.name = node.need("name", TEXT)
        self.source = reference(node, "bone", "bone", tree.index)
        self.bones = [self.source]
        self.setup = {
            key: node.get(key, NUMBER, default) for key, default in PHYSICS_SETTINGS.items()
        }
        self.follows_global = {
            key for key in PHYSICS_SETTINGS if node.get(f"{key}Global", BOOLEAN, False)
        }
        self.x, self.y, self.rotate, self.scale_x, self.shear_x = (
            node.get(key, NUMBER, 0.0) for key in PHYSICS_COMPONENTS
        )
        self.scale_y = read_choice(node, "scaleY", SCALE_Y_MODES, "none")
        self.limit = node.get("limit", NUMBER, 5000.0)
        self.length = tree.lengths[self.source]
        self.reference_scale = reference_scale
        if node.get("fps", NUMBER, 60.0) <= 0:
            raise node.error("must be above 0.", "fps")
        self.step = 1 / node.get("fps", NUMBER, 60.0)


@dataclass(slots=True)
class Spring:
    offset: float = 0.0
    speed: float = 0.0
    stride: float = 0.0  # How far it moved when it was last stepped.

    def shown(self, behind: float) -> float:
        """Steps run ahead of the clock; go back this share of the last stride."""
        return self.offset - self.stride * behind

    def step(self, force: float, values: Mapping[str, Any], seconds: float) -> None:
        self.speed += (force - self.offset * values["strength"]) / values["mass"] * seconds
        self.stride += self.speed * seconds
        self.offset += self.speed * seconds
        self.speed *= pow(max(values["damping"], 0.0), DAMPING_RATE * seconds)


class Simulation:
    """One constraint's history, from a reset at `clock` seconds."""

    def __init__(self, physics: Physics, clock: float) -> None:
        self._physics, self._clock, self._spare = physics, clock, 0.0
        self._x, self._y, self._angle, self._stretch = Spring(), Spring(), Spring(), Spring()
        self._turns = physics.rotate > 0 or physics.shear_x > 0
        self._stretches = physics.scale_x > 0
        self._animated_origin = 0j
        self._shown: Frame | None = None

    def advance(self, bones: Bones, values: Mapping[str, Any], clock: float) -> None:
        if values["mix"] == 0:
            return
        physics = self._physics
        elapsed, self._clock = max(clock - self._clock, 0.0), clock
        frame = bones.frame(physics.source)
        origin = frame.origin
        if self._shown is None:
            self._spare += elapsed
        else:
            limit, was_behind = physics.limit * elapsed, self._behind()
            steps = self._take_steps(elapsed)
            frame = self._slide(frame, values, limit, steps)
            if self._turns or self._stretches:
                self._swing(frame, self._shown, values, limit, steps, was_behind)
                frame = self._bent(frame, values["mix"])
        self._animated_origin, self._shown = origin, frame
        bones.set_frame(physics.source, frame)

    def _behind(self) -> float:
        return max(0.0, 1 - self._spare / self._physics.step)

    def _take_steps(self, elapsed: float) -> int:
        step, count = self._physics.step, 0
        self._spare = min(self._spare + elapsed, MAX_STEPS * step)
        # Not divmod: at the skeleton's own rate, rounding decides on which frame a step falls.
        while self._spare >= step:
            self._spare -= step
            count += 1
        return count

    def _slide(self, frame: Frame, values: Mapping[str, Any], limit: float, steps: int) -> Frame:
        physics, origin = self._physics, frame.origin
        drag = _within((self._animated_origin - origin) * values["inertia"], limit)
        for spring, amount, axis, pull, force in (
            (self._x, physics.x, 1, drag.real, values["wind"]),
            (self._y, physics.y, 1j, drag.imag, -values["gravity"]),
        ):
            if amount <= 0:
                continue
            spring.offset += pull
            if steps:
                spring.stride = 0.0
            for _ in range(steps):
                spring.step(force * physics.reference_scale, values, physics.step)
            origin += axis * spring.shown(self._behind()) * values["mix"] * amount
        return frame._replace(origin=origin)

    def _swing(
        self,
        frame: Frame,
        last: Frame,
        values: Mapping[str, Any],
        limit: float,
        steps: int,
        was_behind: float,
    ) -> None:
        """Let the bone's tip, which stayed where it was, pull on the angle and the length."""
        physics, angle, stretch = self._physics, self._angle, self._stretch
        drag = _within(last.origin - frame.origin, limit)
        rest, length = phase(frame.x), physics.length * abs(frame.x)
        gain = (physics.rotate + physics.shear_x) * values["mix"] if self._turns else 0.0
        if self._turns:
            trail = phase(drag + last.x * physics.length) - rest - angle.shown(was_behind) * gain
            angle.offset += remainder(trail, tau) * values["inertia"]
        else:
            length -= stretch.stride * was_behind
        unturn = rect(1.0, -rest - angle.shown(was_behind) * gain)
        if self._stretches and length > 0:
            stretch.offset += (drag * unturn).real * values["inertia"] / length
        if steps:
            angle.stride = stretch.stride = 0.0
        for _ in range(steps):
            force = complex(values["wind"], -values["gravity"]) * unturn
            if self._stretches:
                stretch.step(force.real, values, physics.step)
            if self._turns:
                lever = physics.length / physics.reference_scale
                angle.step(force.imag * lever, values, physics.step)
                unturn = rect(1.0, -rest - angle.offset * gain)

    def _bent(self, frame: Frame, mix: float) -> Frame:
        physics, (x, y, origin) = self._physics, frame
        angle = self._angle.shown(self._behind()) * mix
        rotate, shear = max(physics.rotate, 0.0), max(physics.shear_x, 0.0)
        x, y = x * rect(1.0, angle * (rotate + shear)), y * rect(1.0, angle * rotate)
        stretch = 1 + self._stretch.shown(self._behind()) * mix * physics.scale_x
        if physics.scale_y == "uniform":
            y *= stretch
        elif physics.scale_y == "volume":
            y *= _thickening(abs(stretch))
        return Frame(x * stretch, y, origin)


def _thickening(stretch: float) -> float:
    if stretch >= VOLUME_KNEE:
        return 1 / stretch
    return MAX_THICKENING + (1 / VOLUME_KNEE - MAX_THICKENING) * stretch / VOLUME_KNEE


def _within(vector: complex, limit: float) -> complex:
    return complex(min(max(vector.real, -limit), limit), min(max(vector.imag, -limit), limit))

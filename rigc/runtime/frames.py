"""A bone's place, relative to its parent and in the world, and the way from each to the other.

Points and vectors are complex numbers, so multiplying turns them. Angles are in degrees.
"""

from cmath import phase, rect
from dataclasses import dataclass
from math import degrees, nan, radians
from typing import NamedTuple

UNSCALED = ("noScale", "noScaleOrReflection")
TINY = 1e-5  # Spine treats a shorter length as none.


@dataclass(slots=True)
class Local:
    x: float
    y: float
    rotation: float
    scale_x: float
    scale_y: float
    shear_x: float
    shear_y: float
    inherit: str


class Frame(NamedTuple):
    """Two axes and an origin."""

    x: complex
    y: complex
    origin: complex = 0j

    @property
    def area(self) -> float:
        """The determinant: negative when mirrored."""
        return cross(self.x, self.y)

    def vector(self, local: complex) -> complex:
        return self.x * local.real + self.y * local.imag

    def local_vector(self, world: complex) -> complex:
        return complex(cross(world, self.y), cross(self.x, world)) * reciprocal(self.area)


WORLD = Frame(1 + 0j, 1j)
COLLAPSED = Frame(0j, 0j)


def cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


def reciprocal(value: float) -> float:
    return 1 / value if value else nan


def heading(vector: complex) -> float:
    # Adding 0j clears negative zeros, which would give a null vector a heading of 180.
    return degrees(phase(vector + 0j))


def turn(angle: float) -> complex:
    return rect(1.0, radians(angle))


def short_way(angle: float) -> float:
    """Take one whole turn off an angle past a half turn. Spine takes no more than one."""
    return angle - 360 if angle > 180 else angle + 360 if angle <= -180 else angle


def inherited(parent: Frame, local: Local) -> tuple[Frame, float]:
    """Return the axes that a bone's own are measured in, and how far those are already turned."""
    if local.inherit == "normal":
        return parent, 0.0
    if local.inherit == "onlyTranslation":
        return WORLD, 0.0
    if local.inherit in UNSCALED:
        along = parent.vector(turn(local.rotation))
        along *= reciprocal(abs(along))
        mirrored = local.inherit == "noScale" and parent.area < 0
        return Frame(along, along * (-1j if mirrored else 1j)), local.rotation
    if abs(parent.x) <= TINY:
        return Frame(0j, -parent.y.conjugate()), 90 - heading(parent.y)
    squash = abs(parent.area) / abs(parent.x) ** 2
    return Frame(parent.x, parent.x * 1j * squash), heading(parent.x)


def to_world(parent: Frame, local: Local) -> Frame:
    (across, up, _), turned = inherited(parent, local)
    angle = local.rotation - turned
    x = rect(local.scale_x, radians(angle + local.shear_x))
    y = rect(local.scale_y, radians(angle + 90 + local.shear_y))
    return Frame(
        across * x.real + up * x.imag,
        across * y.real + up * y.imag,
        parent.origin + parent.x * local.x + parent.y * local.y,
    )


def to_local(parent: Frame, frame: Frame, inherit: str) -> Local:
    """Invert `to_world`. Of the many answers, this one has no x shear and no negative x scale."""
    place = parent.local_vector(frame.origin - parent.origin)
    local = Local(place.real, place.imag, 0.0, 0.0, 0.0, 0.0, 0.0, inherit)
    if inherit in UNSCALED:
        local.rotation = heading(parent.local_vector(frame.x))
    axes, turned = inherited(parent, local)
    x, y = axes.local_vector(frame.x), axes.local_vector(frame.y)
    if abs(x) <= TINY:
        local.scale_y = abs(y)
        local.rotation = turned + (heading(y) - 90 if abs(y) > TINY else 0)
        return local
    side = -1 if cross(x, y) < 0 else 1
    local.rotation, local.scale_x, local.scale_y = turned + heading(x), abs(x), side * abs(y)
    if abs(y) > TINY:
        local.shear_y = short_way(heading(y) - heading(x) - 90 * side)
    return local

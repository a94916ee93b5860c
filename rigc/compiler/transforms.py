"""Setup-pose transforms, for turning places in the picture into a bone's own space."""

from dataclasses import dataclass
from math import atan2, cos, degrees, hypot, radians, sin

from ..spine import Json
from .text import rounded

Point = tuple[float, float]


@dataclass(frozen=True)
class Affine:
    """Takes (px, py) to (a·px + b·py + x, c·px + d·py + y)."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    x: float = 0
    y: float = 0

    @property
    def determinant(self) -> float:
        return self.a * self.d - self.b * self.c

    def turn(self, x: float, y: float) -> Point:
        return self.a * x + self.b * y, self.c * x + self.d * y

    def move(self, x: float, y: float) -> Point:
        return self.a * x + self.b * y + self.x, self.c * x + self.d * y + self.y

    def inverse(self) -> "Affine":
        det = self.determinant
        linear = Affine(self.d / det, -self.b / det, -self.c / det, self.a / det)
        return Affine(linear.a, linear.b, linear.c, linear.d, *linear.turn(-self.x, -self.y))


def direction(angle: float, length: float = 1) -> Point:
    return length * cos(radians(angle)), length * sin(radians(angle))


def angle_of(x: float, y: float) -> float:
    """Return a vector's angle in degrees, rounded and in (-180, 180]."""
    angle = rounded(degrees(atan2(y, x)))
    return 180 if angle == -180 else angle


def inherited(parent: Affine, bone: Json) -> Affine:
    """Return the linear map in which a bone's rotation is measured."""
    mode = bone.get("inherit", "normal").lower()
    if mode == "onlytranslation":
        return Affine()
    if mode == "norotationorreflection":
        width = hypot(parent.a, parent.c)
        height = abs(parent.determinant) / width if width else 0
        turn = angle_of(parent.a, parent.c)
        # The parent's two scales, still along the parent's axes.
        (ux, uy), (vx, vy) = direction(turn), direction(turn + 90)
        cross = width * ux * uy + height * vx * vy
        return Affine(width * ux**2 + height * vx**2, cross, cross, width * uy**2 + height * vy**2)
    return parent


def world_transform(parent: Affine, bone: Json) -> Affine:
    mode = bone.get("inherit", "normal").lower()
    basis, rotation = inherited(parent, bone), bone.get("rotation", 0)
    if mode.startswith("noscale"):
        heading_x, heading_y = basis.turn(*direction(rotation))
        x, y = direction(degrees(atan2(heading_y, heading_x)))
        side = -1 if mode == "noscale" and parent.determinant < 0 else 1
        basis, rotation = Affine(x, -side * y, y, side * x), 0
    a, c = basis.turn(*direction(rotation + bone.get("shearX", 0), bone.get("scaleX", 1)))
    b, d = basis.turn(*direction(rotation + 90 + bone.get("shearY", 0), bone.get("scaleY", 1)))
    return Affine(a, b, c, d, *parent.move(bone.get("x", 0), bone.get("y", 0)))

"""Bodies made of tapered capsules that melt into each other. Centimetres; y is up."""

from dataclasses import dataclass, field

import numpy as np

X, Y, Z = np.eye(3)


@dataclass(frozen=True)
class Part:
    start: np.ndarray
    end: np.ndarray
    radii: tuple[float, float]
    colour: tuple[int, int, int]
    blend: float = 2.0  # how far it melts into the parts before it
    thickness: float = 1.0  # along `thin_axis`, as a share of its radius
    thin_axis: np.ndarray = field(default_factory=Z.copy)
    fur: float = 0.0  # length of the hairs, which lie from start to end
    gloss: float = 0.0
    layer: str = "body"


@dataclass(frozen=True)
class Figure:
    parts: list[Part]
    joints: dict[str, np.ndarray]
    camera_x: float = 0.0
    # Where the limbs really turn, for each joint of the body plan that `joints` does not give so.
    pivots: dict[str, np.ndarray] = field(default_factory=dict)


@dataclass(frozen=True)
class Frame:
    """A frame of reference."""

    origin: np.ndarray
    axes: np.ndarray

    def at(self, x, y, z=0.0):
        return self.origin + self.axes @ (x, y, z)

    def child(self, offset, yaw=0.0, pitch=0.0):
        return Frame(self.at(*offset), self.axes @ rotation(yaw, pitch))

    def part(self, start, end, radii, colour, thin_axis=Z, **options):
        axis = unit(self.axes @ thin_axis)
        return Part(self.at(*start), self.at(*end), radii, colour, thin_axis=axis, **options)


WORLD = Frame(np.zeros(3), np.eye(3))


def rotation(yaw, pitch):
    """Yaw turns x towards z, the camera; pitch raises x. Degrees."""
    (cy, cp), (sy, sp) = np.cos(np.radians([yaw, pitch])), np.sin(np.radians([yaw, pitch]))
    turn = np.array([[cy, 0, -sy], [0, 1, 0], [sy, 0, cy]])
    return turn @ np.array([[cp, -sp, 0], [sp, cp, 0], [0, 0, 1]])


def unit(vector):
    return vector / np.linalg.norm(vector)


def ease(share):
    share = np.clip(share, 0, 1)
    return share * share * (3 - 2 * share)


def middle_joint(top, bottom, upper, lower, towards):
    """Where two bones of these lengths meet, bent to the side of `towards`."""
    axis = unit(bottom - top)
    reach = min(np.linalg.norm(bottom - top), 0.995 * (upper + lower))
    along = (upper**2 - lower**2 + reach**2) / (2 * reach)
    return top + along * axis + np.sqrt(upper**2 - along**2) * unit(towards - towards @ axis * axis)

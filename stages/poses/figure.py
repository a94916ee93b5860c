"""A puppet's bones being posed.

Points are complex numbers, and a puppet that faces left is mirrored, so that forward is always
+x and raising the head is always anticlockwise. Angles here are radians.
"""

import cmath
import math

import numpy as np

from ..puppet.model import Puppet
from .limits import joint_limits
from .posture import Posture

# A trunk shorter than this share of the body's height is pointing at the camera.
_HEAD_ON_TRUNK = 0.2


class Figure:
    """Set `rotations`, `shifts` and `stretch`; read where that puts the bones."""

    def __init__(self, puppet: Puppet) -> None:
        self.puppet = puppet
        self.starts = [complex(b.start[0] * puppet.forward, b.start[1]) for b in puppet.bones]
        self.ends = [complex(b.end[0] * puppet.forward, b.end[1]) for b in puppet.bones]
        self._limits = np.sort(np.radians(joint_limits(puppet)) * puppet.forward).tolist()
        count = len(puppet.bones)
        self.rotations = [0.0] * count  # in the parent
        self.shifts = [0j] * count  # in view space
        self.stretch = [(1.0, 1.0)] * count

    @property
    def head_on(self) -> bool:
        """Forward is out of the picture, so limbs foreshorten where they would swing."""
        puppet = self.puppet
        short = abs((self.ends[0] - self.starts[0]).real) < _HEAD_ON_TRUNK * puppet.height
        return puppet.facing == "front" or (puppet.body == "quadruped" and short)

    def setup(self, bone: int) -> complex:
        """The bone from start to end, as in the picture."""
        return self.ends[bone] - self.starts[bone]

    def turn(self, bone: int) -> float:
        """How far the bone has turned in view space."""
        return 0.0 if bone < 0 else self.rotations[bone] + self.turn(self.puppet.bones[bone].parent)

    def start(self, bone: int) -> complex:
        parent = self.puppet.bones[bone].parent
        carried = self.starts[bone] if parent < 0 else self.carry(parent, self.starts[bone])
        return carried + self.shifts[bone]

    def end(self, bone: int) -> complex:
        return self.carry(bone, self.ends[bone])

    def carry(self, bone: int, point: complex) -> complex:
        """Where the bone takes a point of the picture. Only its stretch in length counts."""
        axis = self.setup(bone) / abs(self.setup(bone))
        local = (point - self.starts[bone]) / axis
        stretched = complex(local.real * self.stretch[bone][0], local.imag) * axis
        return self.start(bone) + stretched * cmath.rect(1, self.turn(bone))

    def rotate(self, bone: int, by: float) -> None:
        """Turn a bone further in its parent, as far as its joint allows."""
        least, most = self._limits[bone]
        self.rotations[bone] = min(max(self.rotations[bone] + by, least), most)

    def rotate_named(self, name: str, degrees: float) -> None:
        """Turn a bone, if this view has it."""
        if self.puppet.has(name):
            self.rotate(self.puppet.index(name), math.radians(degrees))

    def angle_to(self, bone: int, direction: complex) -> float:
        """The shortest rotation that would point the bone along `direction`."""
        return cmath.phase(direction / (self.setup(bone) * cmath.rect(1, self.turn(bone))))

    def aim(self, bone: int, direction: complex) -> None:
        now = self.rotations[bone]
        self.rotate(bone, math.remainder(now + self.angle_to(bone, direction), math.tau) - now)

    def posture(self) -> Posture:
        bones, forward = range(len(self.starts)), self.puppet.forward
        origins = np.array([self.start(bone) for bone in bones])
        return Posture(
            turns=np.degrees([self.turn(bone) for bone in bones]) * forward,
            origins=np.stack([origins.real * forward, origins.imag], axis=1),
            stretch=np.array(self.stretch),
        )

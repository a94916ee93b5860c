"""What a check reports, and how large each kind must be to matter."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..geometry.arrays import Mask, Points
from ..geometry.mesh import Mesh, locate
from .exposure import Exposure
from .playback import Instant

GOOD, CHECK, BROKEN = VERDICTS = ("good", "check", "broken")
NEVER = float("inf")
# The sizes from which a kind needs a look, and from which it breaks the subject.
LIMITS = {
    "smear": (0.025, 0.10),  # of the opaque pixels
    "loose": (0.002, 0.02),
    "fold": (0.006, 0.04),
    "crack": (0.002, 0.02),
    "painted": (0.08, NEVER),
    "fringe": (0.15, NEVER),  # of the outline
    "branch": (0.025, 0.15),  # of the body's height
    "hole": (0.04, 0.10),
    "stump": (0.13, 0.22),
    "gap": (0.05, 0.15),
    "edge": (0.85, NEVER),
    "thorn": (0.1, NEVER),
    "float": (0.10, 0.25),
    "sink": (0.04, 0.12),
    "thick": (1.6, NEVER),  # times another leg's width
    "knob": (1.55, NEVER),  # times its least width higher up
    "lump": (1.55, 3.0),  # times the other legs' reach from their bones
    "short": (1.3, 2.0),  # its twin's length over its own
    "unfolded": (35, NEVER),  # degrees
    "missing": (1, 2),  # limbs
    "doubt": (0.5, NEVER),  # the chance of being wrong
    "facing": (0.3, NEVER),
}


@dataclass(frozen=True, eq=False)
class Finding:
    kind: str
    size: float  # in the units of its kind's limits
    part: str  # a slot, or else a chain or a joint
    moment: Instant
    points: Points  # what to ring, in view space; the first is its middle
    other: str = ""  # what it was compared with, or the names that it stands for
    allowance: float = 1  # what the limits are multiplied by

    @property
    def excess(self) -> float:
        """Its size as a multiple of that which needs a look."""
        return self.size / (LIMITS[self.kind][0] * self.allowance)

    @property
    def verdict(self) -> str:
        return VERDICTS[sum(self.size >= limit * self.allowance for limit in LIMITS[self.kind])]

    def place(self, setup: Instant) -> Points:
        """Return where its middle is in the setup pose: (2,), in view space."""
        rests = {each.slot: each.vertices for each in setup.draws}
        for mesh in self.moment.draws:
            if self.moment.clip and mesh.slot == self.part:
                corners, shares = locate(Mesh(mesh.vertices, mesh.triangles), self.points[:1])
                return np.asarray(shares[0] @ rests[mesh.slot][corners[0]])
        return np.asarray(self.points[0])


def points_of(shot: Exposure, pixels: Mask) -> Points:
    """Return the largest patch of these pixels in view space, from its middle outwards."""
    spots = np.argwhere(largest_patch(pixels))[:, ::-1].astype(float)
    order = np.argsort(np.hypot(*(spots - spots.mean(axis=0)).T), kind="stable")
    return shot.in_view(spots[order])


def largest_patch(pixels: Mask) -> Mask:
    _, labels = cv2.connectedComponents(pixels.astype(np.uint8))
    return np.asarray(labels == np.bincount(labels[pixels]).argmax())

"""Where an actor stands at a moment, as which view, and how the camera sees it there."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ..camera import UP, Pinhole
from ..score.timeline import PATH_SLANT, Part, Show, Switches, Timeline
from ..score.tracks import active, progress, value_at
from .role import Role

NEAREST = 0.2  # actor heights in front of the camera
MOST_STRETCH = 1.4


@dataclass(frozen=True)
class Stance:
    label: str
    flip: int
    switches: Switches
    spot: Floats  # (3,)
    axis: Floats  # (3,)
    place: Floats  # (2, 3) from the skeleton's space to pixels, y up


def stance_at(role: Role, part: Part, timeline: Timeline, time: float) -> Stance | None:
    """None while the actor is off stage, or behind the camera."""
    switches, walk, show = (active(each, time) for each in (part.switches, part.walks, part.shows))
    camera = Pinhole.aimed(value_at(timeline.camera, time), timeline.size)
    x, z = walk.spot(time)
    spot = np.array([x, 0, z])
    if not switches.visible or camera.depth(spot) < NEAREST * role.height:
        return None
    slant = math.radians(walk.slant_at(time, PATH_SLANT))
    axis = math.cos(slant) * camera.right + math.sin(slant) * np.cross(camera.right, UP)
    place = camera.affine(spot, axis * role.unit * _stretch(role, show, time), UP * role.unit)
    place[1] = [0, 0, timeline.size[1]] - place[1]
    flip = show.side * role.puppet(show.like).forward
    return Stance(role.label(show.view), flip, switches, spot, axis, place)


def _stretch(role: Role, show: Show, time: float) -> float:
    """A view comes in as wide as makes its area that of the last one, and relaxes to its own.

    In a turn this is the foreshortening between one frame of the footage and the next.
    """
    if show.after is None:
        return 1.0
    ratio = role.areas[role.label(show.after)] / role.areas[role.label(show.view)]
    ratio = min(max(ratio, 1 / MOST_STRETCH), MOST_STRETCH)
    return float(ratio ** (1 - progress(time, show.at, show.at + show.settle)))

"""Where an actor stands at a moment, as which view, and how the camera sees it there."""

import math
from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats
from ..camera import UP, Pinhole
from ..score.timeline import PATH_SLANT, ActorPart, Switches, Timeline
from ..score.tracks import active, value_at
from .role import Role

NEAREST = 0.2  # actor heights in front of the camera
SIDEWAYS = 0.75  # the share of a stretch that goes into the width


@dataclass(frozen=True)
class Blocking:
    label: str
    flip: int
    switches: Switches
    spot: Floats  # (3,)
    axis: Floats  # (3,)
    place: Floats  # (2, 3) from the skeleton's space to pixels, y up


def stance_at(
    role: Role, part: ActorPart, timeline: Timeline, time: float, stretch: float
) -> Blocking | None:
    """None while the actor is off stage, or behind the camera. `stretch` is of its area."""
    switches = active(part.switches, time)
    walk, show = active(part.walks, time), active(part.shows, time)
    camera = Pinhole.aimed(value_at(timeline.camera, time), timeline.size)
    x, z = walk.spot(time)
    spot = np.array([x, 0, z])
    if not switches.visible or camera.depth(spot) < NEAREST * role.height:
        return None
    slant = math.radians(walk.slant_at(time, PATH_SLANT))
    axis = math.cos(slant) * camera.right + math.sin(slant) * camera.away
    wide, tall = role.unit * stretch**SIDEWAYS, role.unit * stretch ** (1 - SIDEWAYS)
    place = camera.affine(spot, axis * wide * show.width, UP * tall)
    place[1] = [0, 0, timeline.size[1]] - place[1]
    flip = show.side * role.character(show.like).forward
    return Blocking(role.label(show.view), flip, switches, spot, axis, place)

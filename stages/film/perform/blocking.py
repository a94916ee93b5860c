"""Where an actor stands at a moment, as which view, and how the camera sees it there."""

import math
from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats
from ..camera import Pinhole
from ..score.timeline import PATH_SLANT, ActorPart, Switches, Timeline
from ..score.tracks import active
from .role import Role

NEAREST = 0.2  # actor heights in front of the camera
STEEPEST = 0.6  # the sine of the most that a body tips along a path that climbs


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
    """None while the actor is off stage, or behind the camera. `stretch` is of its width."""
    walk, show = active(part.walks, time), active(part.shows, time)
    camera = Pinhole.aimed(timeline.camera_at(time), timeline.size)
    spot = np.array(walk.spot(time), float)
    if not part.on_stage(time) or camera.depth(spot) < NEAREST * role.height:
        return None
    bearing = math.degrees(math.atan2(camera.right[2], camera.right[0]))
    pans = active(timeline.camera, time).end.pans
    slant = math.radians(walk.slant_at(time, PATH_SLANT, bearing if pans else None))
    axis = math.cos(slant) * camera.right + math.sin(slant) * camera.away
    character = role.character(show.like)
    climb = 0 if character.plan.upright else walk.slope_at(time) * (-1 if walk.backwards else 1)
    pitch = show.side * math.asin(STEEPEST * math.tanh(climb / STEEPEST))
    upright = camera.upright(timeline.lean)
    along = math.cos(pitch) * axis + math.sin(pitch) * upright
    up = math.cos(pitch) * upright - math.sin(pitch) * axis
    place = camera.affine(spot, along * (role.unit * stretch) * show.width, up * role.unit)
    place[1] = [0, 0, timeline.size[1]] - place[1]
    switches = active(part.switches, time)
    return Blocking(
        role.label(show.view), show.side * character.forward, switches, spot, axis, place
    )

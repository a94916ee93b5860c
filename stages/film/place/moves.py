"""The moves of a camera that a flat backdrop cannot honour."""

import math
from collections.abc import Iterator

from ..camera import Pinhole
from ..score.timeline import Timeline
from .floor import zoom_to_hold
from .viewpoint import Viewpoint

TRAVEL = 0.01  # of the distance to the picture: less shows no parallax
LOOKS = 12  # a second


def camera_warnings(view: Viewpoint, timeline: Timeline) -> Iterator[str]:
    """Yield a warning if the camera leaves the viewpoint, and one if it sees past the picture."""
    times = [*timeline.times[:: math.ceil(timeline.fps / LOOKS)], timeline.times[-1]]
    cameras = {timeline.camera_at(time): time for time in reversed(times)}
    shot, size = f'in the shot "{timeline.shot}"', timeline.size
    away = [
        time
        for numbers, time in cameras.items()
        if math.dist(numbers[:3], view.numbers[:3]) > TRAVEL * view.distance
    ]
    if away:
        yield (
            f"{shot}, from {min(away):.1f} s, the camera is not where the backdrop was taken from. "
            "A flat picture has no parallax, so actors slide on its floor. Give the camera only a "
            "`target` and a `zoom`: no `position`, and `target: ACTOR` in place of `follow`"
        )
    past = {t: n for n, t in cameras.items() if not view.holds(Pinhole.aimed(n, size), size)}
    if past:
        sampled = [past[time] for time in sorted(past)[:: -math.ceil(len(past) / 40)]]
        zooms = [zoom_to_hold(view, numbers, size) for numbers in sampled]
        fix = "Aim it further inside the picture"
        if all(zooms):
            fix = f"Zoom in {max(filter(None, zooms)):.2f} times more, or aim nearer the middle"
        yield (
            f"{shot}, from {min(past):.1f} s, the camera sees past the edge of the backdrop, which "
            f"is mirrored there. {fix}"
        )

"""The moves of a camera that a flat backdrop cannot honour."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from ...decode.info import SourceInfo
from ...decode.source import read_pictures
from ...plate.camera_path import grey, register
from ..camera import Pinhole
from ..score.timeline import Timeline
from .floor import zoom_to_hold
from .viewpoint import Viewpoint

TRAVEL = 0.01  # of the distance to the picture: less shows no parallax
LOOKS = 12  # a second
DRIFT = 0.01  # of a video's long side: more of its own movement is seen under an actor's feet
WATCHED = (0, 0.25, 0.5, 1, 2, 4)  # seconds into it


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


def footage_warning(source: Path, info: SourceInfo, start: float) -> str | None:
    """Return a warning if the camera that took a video moves in its first seconds."""
    frames = {min(bisect_left(info.times, start + time), info.count - 1) for time in WATCHED}
    side, scale = 480, 480 / max(info.width, info.height)
    first, *later = (
        grey(cv2.resize(picture[..., :3], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
        for _, picture in read_pictures(source, frames)
    )
    corners = np.array([[[0.2, 0.2], [0.8, 0.2], [0.2, 0.8], [0.8, 0.8]]]) * first.shape[::-1]
    for picture in later:
        warp = register(first, picture, np.ones(first.shape, bool), np.eye(3))
        moved = corners if warp is None else cv2.perspectiveTransform(corners, warp)
        if np.abs(moved - corners).max() > DRIFT * side:
            return (
                f"the camera that took {source.as_posix()} moves, and actors do not move with its "
                "floor. Use footage from a tripod, or one frame of it"
            )
    return None

"""Single-view metrology: the camera of a picture, from its horizon and something of known height.

A station is a row of x and y, where an upright thing meets the floor, and its height in pixels.
"""

import math

import numpy as np

from ...geometry.arrays import Floats
from ..camera import Pinhole
from ..score.values import Pixel
from .grounding import zoomed
from .viewpoint import Viewpoint

PHONE_FOV = 60.0  # degrees across the long side
# What is believed before a track is seen, with standard deviations: a camera held at the chest or
# the eye, and about level.
EYE, EYE_SPREAD = 1.5, 0.35  # metres; as a logarithm
PITCH_SPREAD = math.radians(30)
STEEPEST = math.radians(60)
# A subject's height in the picture changes with its pose by about this share. Its poses last, so a
# track is worth only a few independent measurements, however many frames it has.
POSE_SPREAD, MEASUREMENTS = 0.035, 4


def focal_length(size: tuple[int, int], across: float | None, along: float | None) -> float:
    """Return pixels, from a field of view across the width or else one along the long side."""
    side, fov = (size[0], across) if across else (max(size), along or PHONE_FOV)
    return side / 2 / math.tan(math.radians(fov / 2))


def find_horizon(stations: Floats, height: float, size: tuple[int, int], focal: float) -> float:
    """Return the most probable row of the horizon, for a subject `height` metres tall.

    At the true one every station gives the same camera height. A subject that keeps its distance
    says nothing of it, and then the belief in how cameras are held decides.
    """
    lowest = math.atan2(size[1] / 2 - stations[:, 1].min(), focal)
    pitches = np.linspace(lowest + 0.005, max(STEEPEST, lowest + 0.1), 800)  # downwards
    logs = np.log(_camera_heights(stations, pitches[:, None], size, focal).clip(1e-9) * height)
    middles = np.median(logs, axis=1)
    misfits = np.log1p(((logs - middles[:, None]) / POSE_SPREAD) ** 2 / 4).mean(axis=1)
    costs = 5 * MEASUREMENTS * misfits  # Student's t, with 4 degrees of freedom
    costs += ((middles - math.log(EYE)) / EYE_SPREAD) ** 2 + (pitches / PITCH_SPREAD) ** 2
    return size[1] / 2 - focal * math.tan(pitches[np.argmin(costs)])


def viewpoint_over(
    stations: Floats, height: float, horizon: float, size: tuple[int, int], focal: float
) -> Viewpoint:
    """Return the camera, with the first station at the origin. That one is below the horizon.

    A cut-out shows its subject as a camera saw it, so it is drawn square to this one, or it would
    be foreshortened twice. The scale is that at which such a cut-out is as tall as the stations.
    """
    pitch = math.atan2(size[1] / 2 - horizon, focal)
    _, feet, talls = stations[stations[:, 1] > horizon].T
    ratios = math.cos(pitch) * (feet - horizon) / talls.clip(1)
    eye = max(height * float(np.median(ratios)), 1e-3)
    ahead = np.array([0, -math.sin(pitch), math.cos(pitch)])
    fov = 2 * math.degrees(math.atan(size[0] / 2 / focal))
    above = np.array([0, eye, 0])
    x, z = Viewpoint((*above, *(above + ahead), fov), size).spot(Pixel(*stations[0, :2]))
    position = above - [x, 0, z]
    target = position - ahead * (ahead @ position)
    return Viewpoint((*position.tolist(), *target.tolist(), fov), size)


def opening_camera(view: Viewpoint, film: tuple[int, int], station: Floats) -> tuple[float, ...]:
    """Return the widest camera that the picture fills, turned if need be to keep a station in."""
    kept = min(film[0] / film[1] * view.size[1] / view.size[0], 1)  # of the picture's width
    window = kept * view.size[0] * np.array([1, film[1] / film[0]])
    middle, spare = np.array(view.size) / 2, (view.size - window) / 2
    subject = np.array([station[0], station[1] - station[2] / 2])
    play = (window / 2 - 0.55 * station[2]).clip(0)
    centre = middle.clip(subject - play, subject + play).clip(middle - spare, middle + spare)
    numbers = (*view.numbers[:3], *view.aim(Pixel(*centre)), zoomed(view.numbers[6], 1 / kept))
    return (*numbers[:6], zoomed(numbers[6], zoom_to_hold(view, numbers, film) or 1))


def zoom_to_hold(
    view: Viewpoint, numbers: tuple[float, ...], film: tuple[int, int]
) -> float | None:
    """Return the least zoom, up to 20, at which a camera sees only the picture; else None."""
    for zoom in (1.01**step for step in range(300)):
        if view.holds(Pinhole.aimed((*numbers[:6], zoomed(numbers[6], zoom)), film), film):
            return zoom
    return None


def filling(camera: tuple[float, ...], film: tuple[int, int], size: tuple[int, int]) -> Viewpoint:
    """Return the viewpoint from which a picture, cropped about its middle, just fills a camera."""
    kept = min(film[0] / film[1] * size[1] / size[0], 1)
    return Viewpoint((*camera[:6], zoomed(camera[6], kept)), size)


def _camera_heights(stations: Floats, pitch: Floats, size: tuple[int, int], focal: float) -> Floats:
    """Return the camera's height, in heights of the thing, as each station gives it."""
    feet, tops = (
        np.tan((pitch + np.arctan2(rows - size[1] / 2, focal)).clip(max=1.55))
        for rows in (stations[:, 1], stations[:, 1] - stations[:, 2])
    )
    return feet / (feet - tops).clip(1e-9)

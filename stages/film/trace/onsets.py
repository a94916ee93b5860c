"""Find when things start to move, from the geometry that was drawn. The score is not consulted."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ...geometry.arrays import Floats
from ..camera import UP, Pinhole
from ..cue import Mark, Moment
from .settings import Scored

PAIRING = 0.5  # seconds either side of a beat in which its change is looked for
MEMORY = 0.2  # seconds of earlier motion that a change must stand out from
JOLT_FRAMES = 3
SURGE = 2.5
SMALLEST_JOLT = 0.35  # actor heights per second³
ROUNDING = 2.5e-5  # actor heights per frame³, from the decimals that a skeleton keeps
LEGS = ("front_", "hind_", "leg_")
STILL = 1e-7


class Jolts:
    """Watches points for a sudden change of acceleration, which is how a move begins or ends."""

    def __init__(self, points: Floats, smallest: float, fps: float, from_rest: bool) -> None:
        self._unsure = 0 if from_rest else 3 + JOLT_FRAMES  # frames to learn what is usual
        self._points = deque([points] * 4, maxlen=4)
        memory = max(round(MEMORY * fps), 1)
        self._earlier: deque[Floats] = deque([np.zeros(len(points))] * 2, maxlen=memory + 1)
        self._smallest = smallest
        self._jolted = np.zeros(len(points), int)  # for how many frames running
        self._began, self._rested = False, 0

    def breaks(self, points: Floats) -> bool:
        """Whether these points, coming next, jump from where they were going."""
        steps = np.linalg.norm(np.diff([*self._points, points], axis=0), axis=2)
        return bool(steps[-1].max() > SURGE * steps[:-1].max() + self._smallest)

    def begins(self, points: Floats) -> bool:
        self._rested = (self._rested + 1) * (points.tobytes() == self._points[-1].tobytes())
        if self._rested > len(self._earlier) + 3 * JOLT_FRAMES:  # nothing is left to forget
            return False
        self._points.append(points)
        first, second, third, _ = self._points
        jerk = np.hypot.reduce(points - first - 3 * (third - second), axis=1, initial=0)
        if self._unsure:
            self._unsure -= 1
            if self._unsure < JOLT_FRAMES:
                self._earlier.append(jerk)
            return False
        # The last frame is left out: a move that starts between frames shows over two.
        usual = np.maximum.reduce(list(self._earlier)[:-1])
        self._jolted = (self._jolted + 1) * (jerk > SURGE * usual + self._smallest)
        # One jolt must not hide the next, but motion that goes on jolting becomes the usual.
        brief = (self._jolted > 0) & (self._jolted <= JOLT_FRAMES)
        self._earlier.append(np.where(brief, self._earlier[-1], jerk))
        just_began, self._began = self._began, 1 in self._jolted
        return self._began and not just_began


class Changes:
    """Takes frames in order, and lists the frames at which each kind of change is first seen.

    Whatever goes on smoothly through a cut is still watched. Whatever jumps with it is listed
    in `jumps` instead, and watched from rest, as it is when the film starts.
    """

    def __init__(self, size: tuple[int, int], fps: float) -> None:
        self._size, self._fps = size, fps
        self._smallest = max(SMALLEST_JOLT / fps**3, ROUNDING)
        self.frames: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self.jumps: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._jolts: dict[tuple[str, str], Jolts] = {}
        self._watched: dict[tuple[str, str], int] = {}  # the last frame that each was in
        self._stances: dict[str, tuple[object, Floats, Floats]] = {}
        self._shot: str | None = None
        self._cut = False
        self._marks: Mapping[str, Mark] | None = None

    def add(self, moment: Moment) -> None:
        self._cut, self._shot = moment.shot != self._shot, moment.shot
        found = self.jumps if self._cut else self.frames
        numbers = {("camera", "camera"): moment.camera}
        numbers |= {("opacity", name): [mark.opacity] for name, mark in moment.actors.items()}
        numbers |= {("piece", name): state for name, state in moment.pieces.items()}
        numbers |= {("light", name): [level] for name, level in moment.lights.items()}
        for key, values in numbers.items():
            self._watch(key, moment.frame, np.array([values]), STILL)
        before = moment.actors if self._marks is None else self._marks
        for name in before.keys() ^ moment.actors.keys():
            found["entrance", name].append(moment.frame)
        camera = Pinhole.aimed(moment.camera, self._size)
        for name, mark in moment.actors.items():
            if name not in before or before[name].view != mark.view:
                self._jolts.pop(("pose", name), None)
                self._jolts.pop(("legs", name), None)
                found["view", name].append(moment.frame)
            if name not in before or before[name].props != mark.props:
                found["props", name].append(moment.frame)
            stance = (moment.camera, mark.place, mark.spot, mark.axis, mark.height)
            if self._stances.get(name, (None,))[0] != stance:
                self._stances[name] = stance, *_placed(mark, camera, self._size[1])
            _, ground, span = self._stances[name]
            self._watch(("travel", name), moment.frame, ground, self._smallest)
            self._watch(("slant", name), moment.frame, span, self._smallest)
            # Every footfall is a jolt, so the legs are watched apart from the rest.
            for kind in ("pose", "legs"):
                points = [
                    p for b, p in mark.bones.items() if b.startswith(LEGS) == (kind == "legs")
                ]
                if points:
                    self._watch((kind, name), moment.frame, np.array(points), self._smallest)
        self._marks = moment.actors

    def _watch(self, key: tuple[str, str], frame: int, points: Floats, smallest: float) -> None:
        jolts = self._jolts.get(key) if self._watched.get(key) == frame - 1 else None
        self._watched[key] = frame
        if self._cut and (jolts is None or jolts.breaks(points)):
            self.jumps[key].append(frame)
            jolts = None
        jolts = self._jolts[key] = jolts or Jolts(points, smallest, self._fps, self._cut)
        if jolts.begins(points):
            self.frames[key].append(frame)


def onsets(
    beats: Iterable[Scored], changes: Changes, times: Sequence[float], fps: float
) -> Iterator[dict[str, Any]]:
    """Pair each beat with the nearest change of its kind. `times` are the decoded frames'."""
    for beat in beats:
        lists = (changes.frames, changes.jumps) if beat.at_once else (changes.frames,)
        seen = [times[f] for each in lists for kind in beat.changes for f in each[kind, beat.of]]
        near = [time for time in seen if abs(time - beat.at) <= max(PAIRING, 2 / fps)]
        measured = min(near, key=lambda time: (round(abs(time - beat.at), 6), -time), default=None)
        yield {
            "beat": beat.beat,
            "of": beat.of,
            "scored": beat.at,
            "measured": None if measured is None else round(measured, 4),
            "error_frames": None if measured is None else round((measured - beat.at) * fps, 2),
        }


def _placed(mark: Mark, camera: Pinhole, rows: int) -> tuple[Floats, Floats]:
    """The played bone's origin and width, carried back through the camera. In actor heights."""
    (across_x, _, x), (across_y, _, y) = mark.place
    spot, axis = np.array(mark.spot), np.array(mark.axis)
    ground = camera.position + np.linalg.solve(camera.matrix, [x, rows - y, 1]) * camera.depth(spot)
    width = np.hypot(across_x, across_y) / np.hypot(*camera.affine(spot, axis, UP)[:, 0])
    return ground[None] / mark.height, axis[None] * width / mark.height

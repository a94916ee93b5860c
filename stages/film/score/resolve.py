"""Turn a checked score's beats into a timeline for each shot."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from .defaults import HEADROOM, default_camera
from .framing import CameraMove, CameraSetup, reframed
from .model import Beat, Score
from .parts import PartWriter, extend
from .shots import StagedShot
from .timeline import Timeline
from .tracks import EARLY, Track, active, holding, index_at
from .values import Place


def resolve(
    score: Score, shots: Sequence[StagedShot], heights: Mapping[str, float]
) -> Iterator[Timeline]:
    """Yield each shot's timeline. `heights` gives each actor's, in metres.

    A shot knows only the beats that start before the next one does. So while it dissolves away it
    plays on, whatever the next does with its actors.
    """
    beats = sorted(score.beats, key=lambda beat: (beat.at, beat.end))
    scenic = [beat for beat in beats if beat.piece or beat.light]
    by_shot: list[list[Beat]] = [[] for _ in shots]
    for beat in beats:
        by_shot[index_at(shots, beat.at)].append(beat)
    writers = {name: PartWriter(actor) for name, actor in score.cast.items()}
    fades_out = [*(shot.dissolve for shot in shots[1:]), 0]
    for shot, own, fade_out in zip(shots, by_shot, fades_out, strict=True):
        for name, entrance in shot.cast.items():
            if entrance:
                writers[name] = PartWriter(score.cast[name], entrance, shot.at)
        camera = _CameraWriter(score, shot, own, writers, heights)
        for beat in own:
            if beat.camera:
                camera.add(beat)
            elif beat.actor and beat.path:
                move = active(camera.moves, beat.at)
                writers[beat.actor].add(beat, move.value(camera.locate, beat.at), move.end.pans)
            elif beat.actor:
                writers[beat.actor].add(beat)
        first = frame_at(shot.at, score.fps)
        end = (
            frame_count(score) if shot is shots[-1] else frame_at(shot.until + fade_out, score.fps)
        )
        pieces, lights = _scenic_tracks(shot, scenic)
        yield Timeline(
            shot=shot.name,
            fps=score.fps,
            size=score.size,
            first=first,
            count=min(end, frame_count(score)) - first,
            camera=tuple(camera.moves),
            pieces=pieces,
            lights=lights,
            parts={name: writers[name].part() for name in score.cast if name in shot.cast},
        )


def frame_count(score: Score) -> int:
    return max(round((score.duration or 0) * score.fps), 1)


def frame_at(time: float, fps: float) -> int:
    """Return the first frame that is not before this time."""
    return math.ceil((time - EARLY) * fps)


def _scenic_tracks(
    shot: StagedShot, beats: Sequence[Beat]
) -> tuple[dict[str, Track], dict[str, Track]]:
    """A beat moves the piece or the light of its name in every shot that has one."""
    pieces = {beat.of: [holding(0, 0, 0, 0)] for beat in beats if beat.piece in shot.set}
    lights = {name: [holding(light.level)] for name, light in shot.lights.items()}
    for beat in (beat for beat in beats if beat.at < shot.until):
        if beat.piece in pieces:
            swing, *shift = pieces[beat.of][-1].end
            swing = swing if beat.swing is None else beat.swing
            extend(pieces[beat.of], beat, (swing, *(beat.shift or shift)))
        elif beat.light in lights and beat.level is not None:
            extend(lights[beat.of], beat, (beat.level,))
    return (
        {name: tuple(moves) for name, moves in pieces.items()},
        {name: tuple(moves) for name, moves in lights.items()},
    )


class _CameraWriter:
    """Takes one shot's camera beats in order of time."""

    def __init__(
        self,
        score: Score,
        shot: StagedShot,
        beats: Sequence[Beat],
        writers: Mapping[str, PartWriter],
        heights: Mapping[str, float],
    ) -> None:
        self._shot, self._writers, self._heights = shot, writers, heights
        places = [(name, self.locate(name, shot.at)) for name in shot.cast]
        sent = ((beat.of, spot) for beat in beats if beat.of in shot.cast for spot in beat.spots)
        tops = [heights[name] + spot[1] for name, spot in (*places, *sent) if len(spot) == 3]
        tallest = max((heights[name] for name in shot.cast or heights), default=1)
        top = max([tallest, *(top / HEADROOM for top in tops)])
        follows = [camera.follow for camera in shot.cameras if camera.follow is not None]
        top = heights[follows[-1]] if follows and follows[-1] else top
        self._default = default_camera(score.camera.fov, score.size, top)

    def locate(self, actor: str, time: float) -> Place:
        return self._writers[actor].place(time)

    @cached_property
    def moves(self) -> list[CameraMove]:
        """Made when first needed, which is after the beats that put actors in place at the cut."""
        framing = CameraSetup(numbers=(0,) * 7)
        for camera in (self._default, *self._shot.cameras):
            framing = reframed(framing, camera, self._heights, self.locate, self._shot.at)
        return [CameraMove(at=0, until=0, start=framing, end=framing)]

    def add(self, beat: Beat) -> None:
        assert beat.camera
        start = self.moves[-1].end
        # A camera that stops following comes to rest where the actor has got to.
        time = beat.end if beat.camera.follow is False else beat.at
        end = reframed(start, beat.camera, self._heights, self.locate, time)
        self.moves.append(
            CameraMove(at=beat.at, until=beat.end, start=start, end=end, ease=beat.ease)
        )

"""Turn a checked score's beats into tracks."""

import math
from collections.abc import Iterator

from ...model.moves import PoseSettings
from ...plumbing.paths import frame_label
from .model import Actor, Beat, Score
from .scene import Camera
from .timeline import (
    MAIN_VIEW,
    PATH_SLANT,
    REST_CLIP,
    ActorPart,
    Play,
    Show,
    Switches,
    Timeline,
    fit_view,
)
from .tracks import Track, Tween, Walk, holding, value_at
from .values import Spot

ACROSS = 0.27  # `path: across` runs this share of the picture's width either side of its middle
SIDES = {"left": -1, "right": 1}


def resolve(score: Score) -> Timeline:
    """The score has had its defaults filled in."""
    beats = sorted(score.beats, key=lambda beat: (beat.at, beat.end))
    camera = [holding(*_camera_numbers(score.camera, (0,) * 7))]
    pieces: dict[str, list[Tween]] = {}
    lights = {name: [holding(light.level)] for name, light in score.lights.items()}
    for beat in beats:
        if beat.camera:
            _extend(camera, beat, _camera_numbers(beat.camera, camera[-1].end))
        elif beat.piece:
            moves = pieces.setdefault(beat.piece, [holding(0, 0, 0, 0)])
            swing, *shift = moves[-1].end
            swing = swing if beat.swing is None else beat.swing
            _extend(moves, beat, (swing, *(beat.shift or shift)))
        elif beat.light and beat.level is not None:
            _extend(lights[beat.light], beat, (beat.level,))
    parts = {}
    for name, actor in score.cast.items():
        writer = _PartWriter(actor, tuple(camera))
        for beat in beats:
            if beat.actor == name:
                writer.add(beat)
        parts[name] = writer.part()
    return Timeline(
        fps=score.fps,
        size=score.size,
        first=0,
        count=frame_count(score),
        camera=tuple(camera),
        pieces={name: tuple(moves) for name, moves in pieces.items()},
        lights={name: tuple(moves) for name, moves in lights.items()},
        parts=parts,
    )


def frame_count(score: Score) -> int:
    return max(round((score.duration or 0) * score.fps), 1)


def pose_channels(pose: PoseSettings | None) -> Iterator[tuple[str, float]]:
    """The channels that a pose names, with those that go by limb as "swing.front"."""
    for channel, value in pose.channels().items() if pose else ():
        if isinstance(value, dict):
            yield from ((f"{channel}.{limb}", amount) for limb, amount in value.items())
        else:
            yield channel, value


def _camera_numbers(camera: Camera, before: tuple[float, ...]) -> tuple[float, ...]:
    position, target = camera.position or before[:3], camera.target or before[3:6]
    return (*position, *target, camera.fov or before[6])


def _extend(moves: list[Tween], beat: Beat, value: tuple[float, ...]) -> None:
    moves.append(Tween(at=beat.at, until=beat.end, start=moves[-1].end, end=value, ease=beat.ease))


class _PartWriter:
    """Takes one actor's beats in order of time."""

    def __init__(self, actor: Actor, camera: Track) -> None:
        self.actor = actor
        self.camera = camera
        self.side = SIDES[actor.facing]
        self.walks = [Walk(at=0, until=0, spots=(actor.position,), slant=0)]
        self.shows = [Show(at=0, view=MAIN_VIEW, like=MAIN_VIEW, side=self.side)]
        self.plays = [Play(at=0)]
        self.switches = [Switches(at=0, visible=actor.visible)]
        self.pose: dict[str, list[Tween]] = {}

    def part(self) -> ActorPart:
        return ActorPart(
            walks=tuple(self.walks),
            shows=tuple(self.shows),
            plays=tuple(self.plays),
            switches=tuple(self.switches),
            pose={channel: tuple(moves) for channel, moves in self.pose.items()},
            trim=dict(pose_channels(self.actor.trim)),
            silhouette=self.actor.silhouette,
            shadow=self.actor.shadow,
        )

    def add(self, beat: Beat) -> None:
        side = SIDES[beat.facing] if beat.facing else -self.side if beat.turn else None
        walk = None
        if beat.path:
            walk, side = self._walk(beat, side)
            self.walks.append(walk)
        elif beat.position or beat.slant is not None:
            self._stand(beat)
        self._show(beat, side or self.side)
        if walk or beat.clip or beat.fit:
            self._play(beat, walk)
        for channel, value in pose_channels(beat.pose):
            _extend(self.pose.setdefault(channel, [holding(0)]), beat, (value,))
        if stated := beat.model_dump(include={"legs", "floor_clip", "visible"}, exclude_none=True):
            self.switches.append(self.switches[-1].model_copy(update={**stated, "at": beat.at}))

    def _last_slant(self) -> float:
        return self.walks[-1].slant_at(math.inf, PATH_SLANT)

    def _stand(self, beat: Beat) -> None:
        before = self._last_slant()
        spots = (beat.position or self.walks[-1].spots[-1],)
        slant = before if beat.slant is None else beat.slant
        self.walks.append(
            Walk(at=beat.at, until=beat.end, spots=spots, slant_before=before, slant=slant)
        )

    def _walk(self, beat: Beat, side: int | None) -> tuple[Walk, int]:
        """Without a stated side the actor faces the way it goes; against one it steps back."""
        x, _, z, target_x, _, target_z, fov = value_at(self.camera, beat.at)
        ahead = complex(target_x - x, target_z - z) or 1j
        right = -1j * ahead / abs(ahead)
        start = self.walks[-1].spots[-1]
        if isinstance(beat.path, tuple):
            spots: tuple[Spot, ...] = (start, *beat.path)
        else:
            depth = ((complex(*start) - complex(x, z)) / right).imag
            reach = (side or self.side) * ACROSS * 2 * depth * math.tan(math.radians(fov / 2))
            ends = (complex(x, z) + right * complex(way * reach, depth) for way in (-1, 1))
            spots = tuple((end.real, end.imag) for end in ends)
        travel = ((complex(*spots[-1]) - complex(*spots[0])) / right).real
        way = self.side if abs(travel) < 1e-6 else int(math.copysign(1, travel))
        slant = beat.slant
        if slant is None and len(set(spots)) == 1:
            slant = self._last_slant()
        walk = Walk(
            at=beat.at,
            until=beat.end,
            spots=spots,
            ease=beat.ease,
            slant_before=self._last_slant(),
            slant=slant,
            bearing=math.degrees(math.atan2(right.imag, right.real)),
            backwards=side == -way and not beat.turn,
        )
        return walk, side or way

    def _show(self, beat: Beat, side: int) -> None:
        if beat.turn:
            frames = self.actor.turns[beat.turn][:: -1 if beat.reverse else 1]
            lead = frame_label(frames[0].frame)
            # The first frame is the way the actor stands already, so the beat opens on the second.
            hold = (beat.end - beat.at) / (len(frames) - 1)
            for index, item in enumerate(frames[1:-1]):
                way = self.side if item.mirrored == frames[0].mirrored else -self.side
                at, view = beat.at + index * hold, frame_label(item.frame)
                self.shows.append(Show(at=at, view=view, like=lead, side=way, width=item.width))
            view = frame_label(frames[-1].frame)
            self.shows.append(Show(at=beat.end - hold, view=view, like=view, side=side))
        elif beat.view or beat.fit or side != self.side:
            view = self.shows[-1].view
            if beat.view:
                view = frame_label(self.actor.views[beat.view])
            if beat.fit:
                view = fit_view(beat.fit)
            self.shows.append(Show(at=beat.at, view=view, like=view, side=side))
        self.side = side

    def _play(self, beat: Beat, walk: Walk | None) -> None:
        clip = beat.fit or beat.clip or (REST_CLIP if beat.turn else "walk")
        self.plays.append(
            Play(at=beat.at, until=beat.until, clip=clip, fit=beat.fit is not None, walk=walk)
        )

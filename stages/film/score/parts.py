"""Turn one actor's beats into the tracks of its part."""

import math
from collections.abc import Iterator

from ...model.moves import PoseSettings
from ...plumbing.paths import frame_label
from .framing import Numbers
from .model import Actor, Beat, Entrance
from .timeline import (
    GAIT,
    MAIN_VIEW,
    PATH_SLANT,
    REST_CLIP,
    ActorPart,
    Play,
    Show,
    Switches,
    fit_view,
)
from .tracks import EARLY, Tween, Walk, active, holding
from .values import Place, Position

ACROSS = 0.27  # `path: across` runs this share of the picture's width either side of its middle
SIDES = {"left": -1, "right": 1}


def pose_channels(pose: PoseSettings | None) -> Iterator[tuple[str, float]]:
    """The channels that a pose names, with those that go by limb as "swing.front"."""
    for channel, value in pose.channels().items() if pose else ():
        if isinstance(value, dict):
            yield from ((f"{channel}.{limb}", amount) for limb, amount in value.items())
        else:
            yield channel, value


def extend(moves: list[Tween], beat: Beat, value: tuple[float, ...]) -> None:
    """Add the beat's move from a track's last value to this one."""
    moves.append(Tween(at=beat.at, until=beat.end, start=moves[-1].end, end=value, ease=beat.ease))


class PartWriter:
    """Takes one actor's beats in order of time, from the film's start or from its entrance."""

    def __init__(self, actor: Actor, entrance: Entrance | None = None, since: float = 0) -> None:
        stated = {key: value for key, value in entrance or () if value is not None}
        view = frame_label(actor.views[stated.pop("view")]) if "view" in stated else MAIN_VIEW
        self.actor = actor = actor.model_copy(update=stated)
        self.since = since
        self.side = SIDES[actor.facing]
        self.walks = [Walk(at=0, until=0, spots=(_raised(actor.position, 0),), slant=0)]
        self.shows = [Show(at=0, view=view, like=view, side=self.side)]
        self.plays = [Play(at=0)]
        self.switches = [Switches(at=0, visible=actor.visible, props=actor.props)]
        self.opacity = [holding(actor.opacity)]
        self.pose: dict[str, list[Tween]] = {}

    def part(self) -> ActorPart:
        return ActorPart(
            walks=tuple(self.walks),
            shows=tuple(self.shows),
            plays=tuple(self.plays),
            switches=tuple(self.switches),
            opacity=tuple(self.opacity),
            pose={channel: tuple(moves) for channel, moves in self.pose.items()},
            trim=dict(pose_channels(self.actor.trim)),
            silhouette=self.actor.silhouette,
            shadow=self.actor.shadow,
        )

    def place(self, time: float) -> Place:
        return active(self.walks, time).spot(time)

    def add(self, beat: Beat, camera: Numbers = (), pans: bool = False) -> None:
        """A path needs the camera as the beat starts, and whether it turns after an actor."""
        side = SIDES[beat.facing] if beat.facing else -self.side if beat.turn else None
        walk = None
        if beat.path:
            walk, side = self._walk(beat, side, camera, pans)
            self.walks.append(walk)
        elif beat.position or beat.slant is not None:
            self._stand(beat)
        self._show(beat, side or self.side)
        if walk or beat.clip or beat.fit:
            self._play(beat, walk)
        for channel, value in pose_channels(beat.pose):
            extend(self.pose.setdefault(channel, [holding(0)]), beat, (value,))
        if beat.opacity is not None:
            extend(self.opacity, beat, (beat.opacity,))
        switched = {"legs", "floor_clip", "visible", "props"}
        if stated := beat.model_dump(include=switched, exclude_none=True):
            self.switches.append(self.switches[-1].model_copy(update={**stated, "at": beat.at}))

    def _last_slant(self, bearing: float | None = None) -> float:
        return self.walks[-1].slant_at(math.inf, PATH_SLANT, bearing)

    def _stand(self, beat: Beat) -> None:
        before, here = self._last_slant(), self.walks[-1].spots[-1]
        spots = (_raised(beat.position or here, here[1]),)
        slant = before if beat.slant is None else beat.slant
        self.walks.append(
            Walk(at=beat.at, until=beat.end, spots=spots, slant_before=before, slant=slant)
        )

    def _walk(self, beat: Beat, side: int | None, camera: Numbers, pans: bool) -> tuple[Walk, int]:
        """Without a stated side the actor faces the way it goes; against one it steps back."""
        x, _, z, target_x, _, target_z, fov = camera
        ahead = complex(target_x - x, target_z - z) or 1j
        right = -1j * ahead / abs(ahead)
        bearing = math.degrees(math.atan2(right.imag, right.real))
        spots = [start := self.walks[-1].spots[-1]]
        for spot in beat.spots:
            spots.append(_raised(spot, spots[-1][1]))
        if beat.path == "across":
            depth = ((complex(*start[::2]) - complex(x, z)) / right).imag
            reach = (side or self.side) * ACROSS * 2 * depth * math.tan(math.radians(fov / 2))
            ends = (complex(x, z) + right * complex(way * reach, depth) for way in (-1, 1))
            spots = [(end.real, start[1], end.imag) for end in ends]
        travel = ((complex(*spots[-1][::2]) - complex(*spots[0][::2])) / right).real
        way = self.side if abs(travel) < 1e-6 else int(math.copysign(1, travel))
        slant, before = beat.slant, self._last_slant(bearing if pans else None)
        if slant is None and len({spot[::2] for spot in spots}) == 1:
            slant = before
        walk = Walk(
            at=beat.at,
            until=beat.end,
            spots=tuple(spots),
            ease=beat.ease,
            slant_before=before,
            slant=slant,
            bearing=bearing,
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
            if beat.at <= self.since + EARLY:
                self.shows.clear()  # nothing came before, to ease from
            self.shows.append(Show(at=beat.at, view=view, like=view, side=side))
        self.side = side

    def _play(self, beat: Beat, walk: Walk | None) -> None:
        clip = beat.fit or beat.clip or (REST_CLIP if beat.turn else GAIT)
        if beat.at <= self.since + EARLY:
            self.plays.clear()  # nothing came before, to blend from
        self.plays.append(
            Play(at=beat.at, until=beat.until, clip=clip, fit=beat.fit is not None, walk=walk)
        )


def _raised(position: Position, height: float) -> Place:
    """A spot [x, z] is at `height`."""
    return (position[0], position[1] if len(position) == 3 else height, position[-1])

"""A score resolved into tracks. A slice holds all that some frames need, and nothing else."""

from typing import Literal

from ...settings.model import Model
from .framing import CameraMove, Numbers
from .tracks import Track, Walk, active, during, value_at
from .values import Place

BLEND = 0.4  # seconds from one clip to the next
EASING = 0.8  # seconds: a swap of views is eased over half of this, and worked out over all of it
FLOOR_DEPTH = 0.025  # actor heights below the ground line at which the floor clip cuts
PATH_SLANT = 40  # degrees; on a steeper path a cut-out would seem to climb
MAIN_VIEW = "main"
REST_CLIP = "idle"
GAIT = ":gait"  # stands for the clip that the body would take along its path


class Show(Model):
    """Which view is on screen. Views are keyed "main", "f010" or "fit:NAME"."""

    at: float
    view: str
    # It is mirrored if that makes `like` face `side`: a turn's frames all follow its first.
    like: str
    side: int
    width: float = 1


class Play(Model):
    """A clip or a fit. With a walk, its phase follows the distance covered."""

    at: float
    until: float | None = None
    clip: str = REST_CLIP
    fit: bool = False
    walk: Walk | None = None


class Switches(Model):
    at: float
    visible: bool
    legs: Literal["natural", "behind", "front"] = "natural"
    floor_clip: bool = False
    props: tuple[str, ...] | None = None  # None is all of them


class ActorPart(Model):
    """All that one actor does."""

    walks: tuple[Walk, ...]
    shows: tuple[Show, ...]
    plays: tuple[Play, ...]
    switches: tuple[Switches, ...]
    opacity: Track
    pose: dict[str, Track]  # by channel, such as "neck" or "swing.front"
    trim: dict[str, float]  # added to those channels throughout
    silhouette: float
    shadow: float

    def on_stage(self, time: float) -> bool:
        return active(self.switches, time).visible and value_at(self.opacity, time)[0] > 0

    def slice(self, first: float, last: float) -> "ActorPart":
        opacity, first = during(self.opacity, first, last), first - EASING
        return self.model_copy(
            update={
                "opacity": opacity,
                "walks": during(self.walks, first, last),
                "shows": during(self.shows, first - EASING, last),
                "plays": during(self.plays, first - BLEND, last),
                "switches": during(self.switches, first, last),
                "pose": _slice(self.pose, first, last),
            }
        )


class Timeline(Model):
    """One shot, over the frames in which it is seen. Its slice for a segment is an excerpt."""

    shot: str
    fps: float
    size: tuple[int, int]
    first: int
    count: int
    camera: tuple[CameraMove, ...]
    pieces: dict[str, Track]  # swing, shift; only those that move
    lights: dict[str, Track]  # level
    parts: dict[str, ActorPart]
    lean: float = 0  # radians by which cut-outs tip back, to face a real place's camera

    @property
    def frames(self) -> range:
        return range(self.first, self.first + self.count)

    @property
    def times(self) -> list[float]:
        return [frame / self.fps for frame in self.frames]

    def camera_at(self, time: float) -> Numbers:
        """Return the camera's position, target and field of view."""
        return active(self.camera, time).value(self.place_of, time)

    def place_of(self, actor: str, time: float) -> Place:
        return active(self.parts[actor].walks, time).spot(time)

    def slice(self, frames: range) -> "Timeline":
        first, last = frames[0] / self.fps, frames[-1] / self.fps
        return self.model_copy(
            update={
                "first": frames[0],
                "count": len(frames),
                "camera": during(self.camera, first, last),
                "pieces": _slice(self.pieces, first, last),
                "lights": _slice(self.lights, first, last),
                "parts": {name: part.slice(first, last) for name, part in self.parts.items()},
            }
        )


class SegmentTimelines(Model):
    excerpts: tuple[Timeline, ...]  # in order of their first frames

    def unlit(self) -> "SegmentTimelines":
        """Return them without the set's moves, which no performance depends on."""
        bare = (each.model_copy(update={"pieces": {}, "lights": {}}) for each in self.excerpts)
        return SegmentTimelines(excerpts=tuple(bare))


def fit_view(name: str) -> str:
    return f"fit:{name}"


def _slice(tracks: dict[str, Track], first: float, last: float) -> dict[str, Track]:
    return {name: during(track, first, last) for name, track in tracks.items()}

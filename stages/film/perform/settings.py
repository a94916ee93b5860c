"""What casting and performing need from the score and from pipeline.yaml."""

from collections.abc import Sequence

from ...poses.settings import ClipSettings, Manner
from ...settings.model import Model
from ...spine.settings import Prop, Skin
from ..score.model import Regrade, Score
from ..score.shots import StagedShot
from ..score.timeline import Play, Timeline
from ..score.tracks import active


class RoleSettings(Model):
    """Each string is the start of a message: the score's file and line, and what is used there."""

    subject: str
    height: float | None
    main: int | None  # None takes the view that the subject's own skeleton has
    frames: dict[int, str]
    candidates: tuple[int, ...]  # the frames whose characters are inputs, in their order
    clips: dict[str, str]
    own_clips: dict[str, ClipSettings]
    manner: Manner
    fits: tuple[str, ...]
    baked: dict[str, ClipSettings]  # clips of motion capture, or from a motion spec
    props: dict[str, Prop]
    skin: tuple[str, Skin] | None
    regrades: tuple[tuple[str, Regrade], ...]


class HeardWalk(Model):
    play: Play
    view: str
    heard: tuple[float, float]  # from when to when: it may run past its shot


class FootfallSettings(Model):
    walks: dict[str, tuple[HeardWalk, ...]]  # by actor


def heard_walks(
    score: Score, shots: Sequence[StagedShot], timelines: Sequence[Timeline]
) -> FootfallSettings:
    walks: dict[str, tuple[HeardWalk, ...]] = dict.fromkeys(score.cast, ())
    for shot, timeline in zip(shots, timelines, strict=True):
        heard = (shot.at, shot.until)
        for name, part in timeline.parts.items():
            walks[name] += tuple(
                HeardWalk(play=play, view=active(part.shows, play.at).view, heard=heard)
                for play in part.plays
                if play.walk and play.walk.until > shot.at
            )
    return FootfallSettings(walks=walks)

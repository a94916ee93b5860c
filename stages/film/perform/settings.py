"""What casting and performing need from the score and from pipeline.yaml."""

from ...poses.settings import ClipSettings, Manner
from ...settings.model import Model
from ...spine.settings import Prop, Skin
from ..score.model import Regrade
from ..score.timeline import Play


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

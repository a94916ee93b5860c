"""The shape of a score."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ...model.moves import PoseSettings
from ...settings.model import AnyCase, Frame, Model, Name, UserPath
from ...sound.settings import SoundCue
from ..place.settings import CastShadows
from .scene import Backdrop, Camera, Card, Grade, Light, Look, SetPiece, Title
from .values import Colour, Ease, Heading, Level, Place, Position, Seconds, Share, Size

MAX_ACTORS = 16
MAX_BEATS = 2000
MAX_LIGHTS = 16
MAX_PIECES = 200
MAX_SHOTS = 500
MAX_SLANT = 60
SHADOW = 0.7  # an actor's, by default

# The keys that a beat may have beside the one that says what it moves.
BEAT_KEYS = {
    "actor": (
        *("path", "position", "slant", "clip", "fit", "pose", "view", "turn", "reverse"),
        *("facing", "legs", "floor_clip", "visible", "opacity", "props"),
    ),
    "camera": (),
    "piece": ("swing", "shift"),
    "light": ("level",),
}


def _one_is_a_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Names = Annotated[tuple[str, ...], BeforeValidator(_one_is_a_list)]


class TurnFrame(Model):
    frame: Frame
    mirrored: bool = False
    width: float = Field(1, ge=0.1, le=1)  # foreshortens a profile, where the footage has no turn

    @model_validator(mode="before")
    @classmethod
    def _from_words(cls, value: Any) -> Any:
        if isinstance(value, dict | TurnFrame):
            return value
        words = str(value).lower().split()
        if words[1:] not in ([], ["mirrored"]) or not words:
            raise ValueError(f"{value} is not a frame of a turn. Write 40 or 40 mirrored")
        return {"frame": words[0], "mirrored": len(words) == 2}


class Regrade(Model):
    handle: str
    gain: float = Field(1, ge=0, le=8)
    saturation: float = Field(1, ge=0, le=8)
    tint: Colour = (255, 255, 255)
    note: str = Field("", max_length=200)

    def describe(self) -> str:
        changes = [f"gain {self.gain:g}"] * (self.gain != 1)
        changes += [f"saturation {self.saturation:g}"] * (self.saturation != 1)
        changes += [f"tint #{bytes(self.tint).hex()}"] * (self.tint != (255, 255, 255))
        return ", ".join(changes or ["unchanged"]) + (f" ({self.note})" if self.note else "")


class Actor(Model):
    subject: Name | None = None  # by default, the actor's own name
    height: float | None = Field(None, ge=0.01, le=100)
    views: dict[Name, Frame] = Field(default_factory=dict)
    turns: dict[Name, Annotated[tuple[TurnFrame, ...], Field(min_length=2, max_length=100)]] = (
        Field(default_factory=dict)
    )
    position: Position = (0, 0)
    facing: Heading = "right"
    trim: PoseSettings | None = None  # added to every pose, to level the picture's own
    visible: bool = True
    opacity: Share = 1
    skin: str | None = None
    props: Names | None = None  # by default, all of the subject's
    silhouette: Share = 0
    shadow: Share = SHADOW
    regrades: tuple[Regrade, ...] = Field((), max_length=16)


def _one_spot_is_a_path(value: Any) -> Any:
    if isinstance(value, str):
        return value.strip().lower()
    flat = isinstance(value, list) and value and not isinstance(value[0], list)
    return [value] if flat else value


Path = Annotated[
    Annotated[tuple[Position, ...], Field(min_length=1, max_length=200)] | Literal["across"],
    BeforeValidator(_one_spot_is_a_path),
]


class Beat(Model):
    name: str = Field(min_length=1, max_length=100)
    at: Seconds
    until: Seconds | None = None
    ease: Ease = "smooth"

    actor: Name | None = None
    path: Path | None = None
    position: Position | None = None
    slant: float | None = Field(None, ge=-MAX_SLANT, le=MAX_SLANT)
    clip: Name | None = None
    fit: Name | None = None
    pose: PoseSettings | None = None
    view: Name | None = None
    turn: Name | None = None
    reverse: bool | None = None
    facing: Heading | None = None
    legs: Annotated[Literal["natural", "behind", "front"], AnyCase] | None = None
    floor_clip: bool | None = None
    visible: bool | None = None
    opacity: Share | None = None
    props: Names | None = None

    camera: Camera | None = None

    piece: Name | None = None
    swing: float | None = Field(None, ge=-3600, le=3600)
    shift: Place | None = None

    light: Name | None = None
    level: Level | None = None

    @property
    def kind(self) -> str:
        return next(kind for kind in BEAT_KEYS if getattr(self, kind) is not None)

    @property
    def of(self) -> str:
        """What the beat moves."""
        return self.actor or self.piece or self.light or "camera"

    @property
    def end(self) -> float:
        return self.at if self.until is None else self.until

    @property
    def spots(self) -> tuple[Position, ...]:
        """Where it says that its actor goes."""
        if isinstance(self.path, tuple):
            return self.path
        return (self.position,) if self.position else ()

    @model_validator(mode="before")
    @classmethod
    def _no_fade(cls, value: Any) -> Any:
        if isinstance(value, dict) and (keys := value.keys() & {"fade", "fade_in", "fade_out"}):
            raise ValueError(
                f"a beat has no `{min(keys)}`. To fade an actor, give it `opacity` (0 to 1) and "
                "`until`. The whole picture fades by `fade_in` and `fade_out` under `look`"
            )
        return value

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in BEAT_KEYS) != 1:
            raise ValueError("a beat needs exactly one of `actor`, `camera`, `piece` and `light`")
        given = {key for key, value in self if value is not None}
        for kind, keys in BEAT_KEYS.items():
            if kind != self.kind and (stray := given.intersection(keys)):
                raise ValueError(f"`{min(stray)}` belongs in a beat with `{kind}`. Split the beat")
        if (keys := BEAT_KEYS[self.kind]) and not given.intersection(keys):
            raise ValueError(f"this beat does nothing. Give it one of: {', '.join(keys)}")
        for pair in (("path", "position"), ("clip", "fit"), ("view", "turn"), ("fit", "turn")):
            if given.issuperset(pair):
                raise ValueError(f"a beat cannot have both `{pair[0]}` and `{pair[1]}`")
        if self.reverse is not None and self.turn is None:
            raise ValueError("`reverse` plays a turn backwards, and this beat has no `turn`")
        if self.end < self.at:
            raise ValueError(f"it ends at {self.end:g} s, before it starts at {self.at:g} s")
        if self.end == self.at and given.intersection(("path", "turn")):
            raise ValueError("a path or a turn takes time. Give an `until` later than `at`")
        return self


class Entrance(Model):
    """How an actor starts afresh in a shot. What is left out is as the cast has it."""

    position: Position
    facing: Heading | None = None
    view: Name | None = None
    visible: bool | None = None
    opacity: Share | None = None
    silhouette: Share | None = None
    shadow: Share | None = None


def _by_name(value: Any) -> Any:
    """A list of names means that each carries on. So does a name with nothing under it."""
    if isinstance(value, dict):
        return {name: None if entry == {} else entry for name, entry in value.items()}
    listed = _one_is_a_list(value)
    if not isinstance(listed, list):
        return value
    entries = [item if isinstance(item, dict) else {str(item): None} for item in listed]
    return _by_name({name: entry for item in entries for name, entry in item.items()})


class ListedShot(Model):
    """What is left out is the top level's, or that of the shot that this one is `like`."""

    name: Name
    at: Seconds
    dissolve: Seconds = 0
    like: Name | None = None
    camera: Camera = Camera()
    backdrop: Backdrop | None = None
    set: dict[Name, SetPiece] | None = Field(None, max_length=MAX_PIECES)
    lights: dict[Name, Light] | None = Field(None, max_length=MAX_LIGHTS)
    shadows: CastShadows | None = None
    cast: Annotated[dict[Name, Entrance | None] | None, BeforeValidator(_by_name)] = None


class Score(Model):
    version: Literal[1] = 1
    size: Size = (1280, 720)
    fps: float = Field(24, ge=1, le=120)
    duration: Annotated[Seconds, Field(gt=0)] | None = None
    camera: Camera = Camera()
    backdrop: Backdrop | None = None
    set: dict[Name, SetPiece] = Field(default_factory=dict, max_length=MAX_PIECES)
    lights: dict[Name, Light] = Field(default_factory=dict, max_length=MAX_LIGHTS)
    shadows: CastShadows | None = None
    shots: tuple[ListedShot, ...] = Field((), max_length=MAX_SHOTS)
    look: Look = Look()
    grade: Grade = Grade()
    cast: dict[Name, Actor] = Field(default_factory=dict, max_length=MAX_ACTORS)
    beats: tuple[Beat, ...] = Field((), max_length=MAX_BEATS)
    titles: tuple[Title, ...] = Field((), max_length=MAX_BEATS)
    card: Card | None = None
    font: UserPath | None = None
    sound: tuple[SoundCue, ...] = Field((), max_length=MAX_BEATS)

"""Poses, gaits and clips as a body plan or a user writes them: by role, for any subject."""

import re
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from .chains import Role
from .data import AnyCase, Data, Word

MAX_CLIP_SECONDS = 120
MAX_CLIP_KEYS = 1000
MIN_KEY_GAP = 0.01
MAX_WAVES = 32


def _hex_colour(text: str) -> str:
    if not re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{8})", text):
        raise ValueError('a tint is a colour in quotes, such as "#ff8080", or "#ffffff80" to fade')
    return text.removeprefix("#").ljust(8, "f")


Ease = Annotated[Literal["smooth", "linear", "in", "out"], AnyCase]
Phase = Annotated[float, Field(ge=0, le=1)]
Tint = Annotated[str, AnyCase, AfterValidator(_hex_colour)]  # rrggbbaa


class PoseSettings(Data):
    """The channels of a pose, each optional and within its range. Limbs are keyed by group."""

    neck: float | None = Field(None, ge=-60, le=60)
    head: float | None = Field(None, ge=-45, le=45)
    tail: float | None = Field(None, ge=-90, le=90)
    whip: float | None = Field(None, ge=-90, le=90)
    push: float | None = Field(None, ge=-1, le=1)
    graze: float | None = Field(None, ge=0, le=1)
    pitch: float | None = Field(None, ge=-60, le=60)
    arch: float | None = Field(None, ge=-40, le=40)
    lean: float | None = Field(None, ge=-60, le=60)
    breath: float | None = Field(None, ge=-1, le=1)
    rise: float | None = Field(None, ge=-1, le=3)
    shift: float | None = Field(None, ge=-1, le=1)
    air: float | None = Field(None, ge=0, le=3)
    topple: float | None = Field(None, ge=-180, le=180)
    stand: float | None = Field(None, ge=0, le=1)
    crouch: float | None = Field(None, ge=0, le=1)
    fold: float | None = Field(None, ge=0, le=1)
    sit: float | None = Field(None, ge=0, le=1)
    kneel: float | None = Field(None, ge=0, le=1)
    limp: float | None = Field(None, ge=0, le=1)
    reach: float | None = Field(None, ge=0, le=1)
    hail: float | None = Field(None, ge=0, le=1)
    guard: float | None = Field(None, ge=0, le=1)
    wings: float | None = Field(None, ge=-90, le=90)
    fins: float | None = Field(None, ge=-45, le=45)
    sway: float | None = Field(None, ge=-45, le=45)
    swing: dict[Word, Annotated[float, Field(ge=-90, le=90)]] | None = None
    step: dict[Word, Annotated[float, Field(ge=-1, le=1)]] | None = None
    lift: dict[Word, Annotated[float, Field(ge=0, le=3)]] | None = None
    roll: dict[Word, Annotated[float, Field(ge=-90, le=90)]] | None = None
    arms: dict[Word, Annotated[float, Field(ge=-120, le=120)]] | None = None
    elbows: dict[Word, Annotated[float, Field(ge=-120, le=120)]] | None = None

    def channels(self) -> dict[str, Any]:
        """Return the channels that are stated."""
        return self.model_dump(include=set(PoseSettings.model_fields), exclude_none=True)

    def limbs(self) -> list[tuple[str, str]]:
        """Return each channel that addresses limbs, with each key in it."""
        by_limb = ((name, value) for name, value in self if isinstance(value, dict))
        return [(name, limb) for name, value in by_limb for limb in value]


class PoseKey(PoseSettings):
    at: float = Field(ge=0, le=MAX_CLIP_SECONDS)
    ease: Ease = "smooth"  # of the move that arrives at this key
    event: str | None = Field(None, min_length=1, max_length=60)
    tint: Tint | None = None


class Wave(PoseSettings):
    """A pose that is added in full at its `peak`, and taken away half a cycle later."""

    cycles: int = Field(1, ge=1, le=100)  # in the clip
    peak: Phase = 0


class Gait(Data):
    """How the feet go. Lengths are leg lengths, and phases are shares of one cycle."""

    footfalls: dict[Word, Phase] = Field(min_length=1)  # when each leg lands
    paced: dict[Word, Phase] | None = None  # the footfalls of `pace: true`
    froude: float = Field(0.1, ge=0.005, le=10)  # speed² / (gravity · leg length)
    duty: float = Field(0.65, ge=0.1, le=0.9)  # the share of a cycle for which a foot is planted
    sweep: float = Field(0.6, ge=0.05, le=1.2)  # how far a planted foot travels under the body
    lift: float = Field(0.1, ge=0, le=1)
    lift_peak: float = Field(0.45, ge=0.2, le=0.8)  # the share of a swing at which it is highest
    roll: float = Field(20, ge=0, le=60)  # degrees that a foot tips over its toe before it lifts
    sink: float = Field(0, ge=0, le=0.5)  # of the trunk below its stance, at its lowest
    bob: float = Field(0.01, ge=0, le=1)  # from there to its highest
    bobs: int = Field(2, ge=1, le=8)  # in a cycle
    high_at: Phase = 0


class KeyList(Data):
    """A clip's keys. A channel keeps its value until a key changes it."""

    keys: tuple[PoseKey, ...] = Field((), max_length=MAX_CLIP_KEYS)
    duration: float | None = Field(None, ge=MIN_KEY_GAP, le=MAX_CLIP_SECONDS)
    loop: bool = False

    @model_validator(mode="after")
    def _keys_fit(self) -> Self:
        for before, after in pairwise(self.keys):
            if round(after.at - before.at, 6) < MIN_KEY_GAP:
                raise ValueError(
                    f"the key at {after.at:g} follows the key at {before.at:g}. "
                    f"List keys in order of time, at least {MIN_KEY_GAP} s apart"
                )
        if self.keys and self.duration is not None and self.duration < self.keys[-1].at:
            raise ValueError(
                f"a key is at {self.keys[-1].at:g}, past the duration. Raise the duration"
            )
        return self

    @property
    def has_length(self) -> bool:
        return bool(self.duration or (self.keys and self.keys[-1].at >= MIN_KEY_GAP))


class Move(KeyList):
    """A plan's clip: the sum of a gait or keys, a pose that it holds, and waves."""

    gait: Gait | None = None
    hold: PoseSettings = PoseSettings()
    waves: tuple[Wave, ...] = Field((), max_length=MAX_WAVES)
    hoofed: KeyList | None = None  # in place of its own keys, for an animal with hooves
    glide: float = Field(0, ge=0, le=100)  # its speed in trunk lengths a second, with no feet
    needs: Role | None = None  # it is left out unless a limb of this role stands clear

    @model_validator(mode="after")
    def _has_one_length(self) -> Self:
        if self.gait and (self.keys or self.duration or self.hoofed):
            raise ValueError("a gait sets its own timing. Remove the keys and the duration")
        if not (self.gait or self.has_length) or (self.hoofed and not self.hoofed.has_length):
            raise ValueError("the clip has no length. Add a gait, a later key, or a duration")
        return self

    def poses(self) -> list[PoseSettings]:
        return [*self.keys, *(self.hoofed.keys if self.hoofed else ()), self.hold, *self.waves]

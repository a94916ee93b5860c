"""Poses and clips as users write them."""

from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ..settings.model import AnyCase, Frame, Model, UserPath

BUILT_IN_CLIPS = {
    "quadruped": ("idle", "walk", "trot", "lie_down", "get_up", "look"),
    "biped": ("idle", "walk", "reach"),
    "generic": ("idle",),
}
MAX_CLIP_SECONDS = 120
MAX_CLIP_KEYS = 1000
MIN_KEY_GAP = 0.01

Leg = Annotated[
    Literal[
        "front_near",
        "front_far",
        "hind_near",
        "hind_far",
        "leg_near",
        "leg_far",
        "front",
        "hind",
        "near",
        "far",
        "all",
    ],
    AnyCase,
]
Arm = Annotated[Literal["arm_near", "arm_far", "near", "far", "all"], AnyCase]
Ease = Annotated[Literal["smooth", "linear", "in", "out"], AnyCase]


class PoseSettings(Model):
    """The channels of `Pose`, each optional and within its range."""

    neck: float | None = Field(None, ge=-60, le=60)
    head: float | None = Field(None, ge=-45, le=45)
    tail: float | None = Field(None, ge=-90, le=90)
    pitch: float | None = Field(None, ge=-60, le=60)
    push: float | None = Field(None, ge=-1, le=1)
    crouch: float | None = Field(None, ge=0, le=1)
    fold: float | None = Field(None, ge=0, le=1)
    stand: float | None = Field(None, ge=0, le=1)
    breath: float | None = Field(None, ge=-1, le=1)
    rise: float | None = Field(None, ge=-1, le=3)
    lean: float | None = Field(None, ge=-60, le=60)
    reach: float | None = Field(None, ge=0, le=1)
    sit: float | None = Field(None, ge=0, le=1)
    sway: float | None = Field(None, ge=-45, le=45)
    swing: dict[Leg, Annotated[float, Field(ge=-90, le=90)]] | None = None
    step: dict[Leg, Annotated[float, Field(ge=-1, le=1)]] | None = None
    lift: dict[Leg, Annotated[float, Field(ge=0, le=3)]] | None = None
    arms: dict[Arm, Annotated[float, Field(ge=-120, le=120)]] | None = None

    def channels(self) -> dict[str, Any]:
        """The channels that are stated."""
        return self.model_dump(include=set(PoseSettings.model_fields), exclude_none=True)


class PoseKey(PoseSettings):
    at: float = Field(ge=0, le=MAX_CLIP_SECONDS)
    ease: Ease = "smooth"  # of the move that arrives at this key


class ClipSettings(Model):
    keys: tuple[PoseKey, ...] = Field((), max_length=MAX_CLIP_KEYS)
    duration: float | None = Field(None, ge=MIN_KEY_GAP, le=MAX_CLIP_SECONDS)
    loop: bool = False
    view: Frame | None = None
    motion: UserPath | None = None
    animation: str | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.keys) == (self.motion is not None):
            raise ValueError(
                "a clip needs either keys, such as [{at: 0}, {at: 1, neck: 20}], "
                "or motion, the path of a rigc motion spec"
            )
        if self.keys and self.animation is not None:
            raise ValueError(
                "animation picks from a motion spec, and this clip has keys. Remove it"
            )
        if self.motion and (self.duration or self.loop):
            raise ValueError("a motion spec states its own duration and loop. Remove them here")
        return self

    @model_validator(mode="after")
    def _keys_fit(self) -> Self:
        for before, after in pairwise(self.keys):
            if round(after.at - before.at, 6) < MIN_KEY_GAP:
                raise ValueError(
                    f"the key at {after.at:g} follows the key at {before.at:g}. "
                    f"List keys in order of time, at least {MIN_KEY_GAP} s apart"
                )
        if not self.keys:
            return self
        last = self.keys[-1]
        if self.duration is not None and self.duration < last.at:
            raise ValueError(f"a key is at {last.at:g}, past the duration. Raise the duration")
        if self.duration is None and last.at < MIN_KEY_GAP:
            raise ValueError("the clip has no length. Add a later key, or a duration")
        return self

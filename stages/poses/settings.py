"""A subject's own clips, and its tuning of the built-in ones."""

from typing import Self

from pydantic import Field, model_validator

from ..model.data import Word
from ..model.moves import KeyList
from ..settings.model import Frame, Model, UserPath

_TUNING = ("speed", "stride", "carriage", "pace")


class Manner(Model):
    """What the picture cannot say of how a subject moves."""

    height: float | None = Field(None, ge=0.005, le=100)  # metres, as it stands in the main view
    hoofed: bool | None = None  # by default, judged from the proportions of its legs


class ClipSettings(KeyList):
    """With no keys, motion, bvh or base, it tunes the built-in clip of its name."""

    view: Frame | None = None
    motion: UserPath | None = None
    animation: str | None = None
    bvh: UserPath | None = None
    start: float = Field(0, ge=0, le=100_000)  # seconds into the BVH file
    base: Word | None = Field(None, alias="from")
    speed: float = Field(1, ge=0.1, le=10)
    stride: float = Field(1, ge=0.2, le=1.5)
    carriage: float = Field(0, ge=-60, le=60)
    pace: bool = False

    @property
    def tuning(self) -> list[str]:
        """The keys that it states which change a built-in clip."""
        return [key for key in _TUNING if key in self.model_fields_set]

    def built_on(self, name: str) -> str | None:
        """Return the built-in clip that a clip of this name starts from, if any."""
        return self.base or (None if self.keys or self.motion or self.bvh else name.lower())

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.motion and (self.keys or self.base or self.tuning):
            raise ValueError(
                "a clip needs either keys or a built-in clip to start from, or else motion, "
                "the path of a rigc motion spec. Remove one"
            )
        if self.bvh and (self.keys or self.base or self.motion or {*self.tuning} - {"speed"}):
            raise ValueError(
                "bvh takes only start, duration, speed, loop and view. Remove the rest"
            )
        if self.start and not self.bvh:
            raise ValueError("start picks a moment of a BVH file, and this has none. Remove it")
        if self.animation is not None and not self.motion:
            raise ValueError("animation picks from a motion spec, and this has none. Remove it")
        if self.motion and (self.duration or self.loop):
            raise ValueError("a motion spec states its own duration and loop. Remove them here")
        if self.keys and not self.base and self.tuning:
            raise ValueError(f"{self.tuning[0]} tunes a built-in clip. Name one, as in from: walk")
        if self.keys and not self.base and not self.has_length:
            raise ValueError("the clip has no length. Add a later key, or a duration")
        return self

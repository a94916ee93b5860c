"""Which motion to capture."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from ..settings.model import Frame, Frames, Model, Name

MAX_FIT_FRAMES = 2000


def _auto(value: Any) -> Any:
    if isinstance(value, str) and not any(character.isdigit() for character in value):
        if value.strip().lower() != "auto":
            raise ValueError(f'"{value}" is not a frame. Write a frame number, or auto')
        return None
    return value


class FitSettings(Model):
    rig: Annotated[Frame | None, BeforeValidator(_auto)] = None
    frames: Frames = ()
    loop: bool = False
    root_motion: bool | None = None  # by default a loop stays in place, and other clips travel
    min_iou: float = Field(0.72, ge=0, le=1)
    source: tuple[Name, Name] | None = Field(None, alias="from")  # a subject, and its fit

    @field_validator("source", mode="before")
    @classmethod
    def _subject_and_fit(cls, value: Any) -> Any:
        names = [name.strip() for name in value.split("/")] if isinstance(value, str) else value
        if names is not None and not (isinstance(names, list | tuple) and len(names) == 2):
            raise ValueError(f"{value} does not name a fit. Write SUBJECT/FIT, such as dog/trot")
        return names

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if self.source and (extra := sorted(self.model_fields_set & {"frames", "loop", "min_iou"})):
            raise ValueError(
                f"a fit with `from` borrows finished motion, so it takes no `{extra[0]}`. "
                f"Set that on {'/'.join(self.source)}"
            )
        if not self.source and len(self.frames) < 2:
            raise ValueError(
                'a fit needs two frames or more. Write `frames: "10-40"`, '
                "or borrow another fit's motion with `from: SUBJECT/FIT`"
            )
        if len(self.frames) > MAX_FIT_FRAMES:
            raise ValueError(
                f"{len(self.frames):,} frames are past a fit's limit of {MAX_FIT_FRAMES:,}. "
                "Split the range into several fits"
            )
        return self

    def travels(self, loop: bool) -> bool:
        return not loop if self.root_motion is None else self.root_motion

    def frames_to_rig(self) -> tuple[int, ...]:
        return () if self.rig is None else (self.rig,)

    def frames_to_mask(self) -> tuple[int, ...]:
        return self.frames


class FitJob(Model):
    """What the step that fits or retargets is told."""

    place: str  # in pipeline.yaml, for messages
    fit: FitSettings


class ViewJob(Model):
    place: str
    candidates: tuple[int, ...]


class OverlayJob(Model):
    name: str

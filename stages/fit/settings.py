"""Which motion to capture."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from ..settings.model import Frame, Frames, Model

MAX_FIT_FRAMES = 2000
MAX_FIT_SECONDS = 600


def _auto(value: Any) -> Any:
    if isinstance(value, str) and not any(character.isdigit() for character in value):
        if value.strip().lower() != "auto":
            raise ValueError(f'"{value}" is not a frame. Write a frame number, or auto')
        return None
    return value


def is_gait_file(name: str) -> bool:
    return name.lower().endswith((".json", ".yaml", ".yml"))


class FitSettings(Model):
    rig: Annotated[Frame | None, BeforeValidator(_auto)] = None
    frames: Frames = ()
    loop: bool = False
    root_motion: bool | None = None  # by default a loop stays in place, and other clips travel
    min_iou: float = Field(0.72, ge=0, le=1)
    source: str | None = Field(None, alias="from")  # SUBJECT/FIT, or the path of a saved gait

    @field_validator("source", mode="before")
    @classmethod
    def _fit_or_file(cls, value: Any) -> Any:
        if value is None:
            return None
        text = "/".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        names = [name.strip() for name in text.replace("\\", "/").split("/")]
        if "\0" in text or not (is_gait_file(names[-1]) or (len(names) == 2 and all(names))):
            raise ValueError(
                f"{text[:100]} does not name a fit. Write SUBJECT/FIT, such as dog/trot, "
                "or the path of a saved gait, such as archive/trot.gait.json"
            )
        return "/".join(names)

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if self.source and (extra := sorted(self.model_fields_set & {"frames", "loop", "min_iou"})):
            raise ValueError(
                f"a fit with `from` borrows finished motion, so it takes no `{extra[0]}`. "
                f"Set that on {self.source}"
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
    rigged: tuple[int, ...] = ()  # the frames of its range whose joints are inputs


class ViewJob(Model):
    place: str
    candidates: tuple[int, ...]
    frames: tuple[int, ...] = ()  # the fit's range


class OverlayJob(Model):
    name: str

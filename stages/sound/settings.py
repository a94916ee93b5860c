"""A cue of the score's `sound` list."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ..settings.model import AnyCase, Model, UserPath

Kind = Literal["room", "crickets", "projector", "hum", "paws", "latch", "creak", "voice", "file"]

BEDS = ("room", "crickets", "projector", "hum")  # steady sounds that lie under the others
MAX_SHAPED_SECONDS = 20  # of a voice or a creak, which is shaped as a whole
MAX_START = 86_400
DEFAULT_LEVELS = {
    "room": -38,
    "crickets": -42,
    "projector": -42,
    "hum": -40,
    "paws": -32,
    "latch": -24,
    "creak": -26,
    "pressed": -12,
    "breathy": -23,
    "file": -20,
}
_ONLY_FOR = {
    "voice": ("voice",),
    "syllables": ("voice",),
    "pitch": ("voice", "hum", "creak"),
    "actor": ("paws", "voice"),
    "file": ("file",),
    "start": ("file",),
    "loop": ("file",),
}


class SoundCue(Model):
    name: str = ""
    kind: Annotated[Kind, AnyCase]
    at: float = Field(0, ge=0)
    until: float | None = Field(None, gt=0)
    level: float | None = Field(None, ge=-90, le=0)  # dB RMS of full scale, while it sounds
    fade: float = Field(0, ge=0)
    pan: float = Field(0, ge=-1, le=1)
    voice: Annotated[Literal["pressed", "breathy"], AnyCase] = "pressed"
    pitch: float | None = Field(None, ge=30, le=2000)
    syllables: int = Field(1, ge=1, le=40)
    actor: str | None = None
    file: UserPath | None = None
    start: float = Field(0, ge=0, le=MAX_START)  # seconds into the file
    loop: bool = False

    @property
    def scored_level(self) -> float:
        default = DEFAULT_LEVELS[self.voice if self.kind == "voice" else self.kind]
        return default if self.level is None else self.level

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        for key, kinds in _ONLY_FOR.items():
            if self.kind not in kinds and getattr(self, key) != SoundCue.model_fields[key].default:
                raise ValueError(f"{key} is for cues of kind {' or '.join(kinds)}. Remove it")
        if self.kind == "file" and self.file is None:
            raise ValueError("this cue names no file. Add file: archive/NAME.wav")
        if self.until is None:
            return self
        if self.until < self.at + 0.05:
            raise ValueError(
                f"until ({self.until:g}) must be 0.05 s or more after at ({self.at:g})"
            )
        if self.kind in ("voice", "creak") and self.until - self.at > MAX_SHAPED_SECONDS:
            raise ValueError(f"a {self.kind} lasts {MAX_SHAPED_SECONDS} s at most. Split the cue")
        return self


class Soundtrack(Model):
    cues: tuple[SoundCue, ...]
    duration: float
    # By cue: the file and line of its `start`, to open a message with.
    starts: dict[int, str] = Field(default_factory=dict)

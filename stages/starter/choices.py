"""What `init` chose for a source, to be written into pipeline.yaml with its reasons."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

CONTACT_SHEET, SUBJECT_SHEET = "frames.png", "subjects.png"
GAIT = "gait"


@dataclass(frozen=True)
class Boxed:
    """A prompt for SAM."""

    frame: int
    box: list[int]


@dataclass(frozen=True)
class Choices:
    mask: Mapping[str, Any] | None = None  # the `mask` setting, or None for SAM
    mask_reason: str = ""
    subjects: tuple[Boxed, ...] = ()  # for SAM, the most prominent first
    picked: int = 1  # which of them, counted from 1
    body: str | None = None  # None if it was not clear
    hoofed: bool | None = None
    rigged: range | None = None  # None for every frame
    gait: range | None = None
    striding: bool = False  # whether the legs were seen to repeat in `gait`
    obstacle: str = ""  # why no subject could be searched for, and the fix
    sheets: Mapping[str, bytes] = field(default_factory=dict)  # PNG files, by name

    @property
    def needs_box(self) -> bool:
        return self.mask is None and not self.subjects


def frames_text(frames: range) -> str:
    """Write frames as pipeline.yaml does.

    >>> [frames_text(each) for each in (range(4, 5), range(4, 9), range(4, 20, 5))]
    ['4', '4-8', '4-19:5']
    """
    if len(frames) == 1:
        return str(frames[0])
    return f"{frames[0]}-{frames[-1]}" + (f":{frames.step}" if frames.step > 1 else "")

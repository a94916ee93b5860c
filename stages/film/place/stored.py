"""What the `place` step finds out about a shot's backdrop, for drawing."""

from pathlib import Path

from ...settings.model import Model

FACTS = "place.json"


class ActorLikeness(Model):
    colour: tuple[tuple[float, ...], ...]  # (4, 4), on premultiplied RGBA
    softness: float  # the blur that it has already, in its own heights
    grain: float  # levels
    pixels: float  # its height in its footage


class PlaceFacts(Model):
    numbers: tuple[float, ...]  # the viewpoint's
    size: tuple[int, int]
    lean: float  # the timeline's
    fronts: tuple[tuple[float, float, float] | None, ...]  # where each part in front stands
    shade: tuple[float, float, float] | None  # of the subject's own shadow
    softness: float  # the picture's pixels; 0 if it is not matched
    grain: float  # levels; likewise
    still: bool
    actors: dict[str, ActorLikeness]  # those who are matched


def front_path(folder: Path, index: int) -> Path:
    return folder / f"front{index}.png"


def read_facts(folder: Path) -> PlaceFacts:
    return PlaceFacts.model_validate_json((folder / FACTS).read_bytes())

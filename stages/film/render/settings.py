"""What drawing needs from the score, beside a cue."""

from ...settings.model import Model
from ..scenery.settings import ScenerySettings
from ..score.scene import Card, Look, Title
from ..score.values import Colour


class Format(Model):
    fps: float
    size: tuple[int, int]  # the score's
    draft: bool

    @property
    def scale(self) -> float:
        return min(480 / max(self.size), 1) if self.draft else 1

    @property
    def pixels(self) -> tuple[int, int]:
        """The encoded size. H.264 in browsers needs even sides."""
        width, height = (round(side * self.scale) for side in self.size)
        return max(width + width % 2, 2), max(height + height % 2, 2)


class RenderSettings(Model):
    format: Format
    scenery: ScenerySettings
    backdrop: tuple[Colour, ...]
    look: Look
    last_frame: int | None  # only where the fade out reaches
    titles: tuple[Title, ...]
    card: Card | None
    still: int | None = None  # the one frame to draw


class BackdropSettings(Model):
    format: Format
    segments: tuple[int, ...]  # each one's count of frames


class LetteringSettings(Model):
    texts: tuple[str, ...]


class Listed(Model):
    """An actor as the end card and assets.json name it."""

    subject: str
    source: str
    credit: str
    regrades: tuple[tuple[str, str], ...]  # a handle, and what was done to it


class CardSettings(Model):
    format: Format
    title: str
    notes: tuple[str, ...]
    cast: dict[str, Listed]

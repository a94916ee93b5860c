"""What drawing needs from the score, beside a cue."""

from ...settings.model import Model
from ..place.settings import CastShadows
from ..scenery.settings import ScenerySettings
from ..score.model import Regrade
from ..score.scene import Card, CardPart, Grade, Look, Title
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


class Excerpt(Model):
    """The frames of one shot that fall in a segment."""

    shot: str
    first: int
    count: int
    dissolve: tuple[float, float] = (0, 0)  # when it starts to come in, and when it is in
    scenery: ScenerySettings
    backdrop: tuple[Colour, ...]
    shadows: CastShadows | None = None

    @property
    def frames(self) -> range:
        return range(self.first, self.first + self.count)


class RenderSettings(Model):
    format: Format
    excerpts: tuple[Excerpt, ...]
    look: Look
    grade: Grade
    last_frame: int | None  # only where the fade out reaches
    titles: tuple[Title, ...]
    card: Card | None
    still: int | None = None  # the one frame to draw

    @property
    def frames(self) -> range:
        if self.still is not None:
            return range(self.still, self.still + 1)
        return range(self.excerpts[0].first, self.excerpts[-1].frames.stop)


class BackdropSettings(Model):
    format: Format
    start: float  # seconds into the source at which it starts, and to which it loops back
    where: str  # the score's file and line, to start a message with
    played: int  # frames of the film for which it has played before the first segment
    segments: tuple[int, ...]  # each one's count of frames
    whole: bool = False  # it is not cropped to the film, since the camera looks round it
    warning: str = ""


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
    regrades: dict[str, tuple[Regrade, ...]]
    show: tuple[CardPart, ...]
    shown_from: float  # seconds: when it has faded in
    until: float

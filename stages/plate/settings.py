"""What a plate is made from."""

from ..settings.model import Model

REACH = 8  # seconds either side of the frame in which other frames are used
MOST_FRAMES = 160  # of those, evenly spread


class PlateSettings(Model):
    subject: str
    frame: int
    shape: tuple[int, int]  # rows, columns
    frames: tuple[int, ...]  # those to read, in order
    masked: tuple[int, ...]  # those of them with a mask of the build's
    drawn: tuple[int, ...]  # those with only a file in the user's folder of masks
    object: str | None
    invert: bool
    layered: bool

"""What the tracker and the network hand each other. Nothing here needs torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ..arrays import Picture, Points

NATIVE_SIDE = 1024
# SAM's labels for the points of a prompt.
EXCLUDE, INCLUDE, BOX_START, BOX_END = 0, 1, 2, 3


@dataclass(frozen=True)
class Effort:
    """What a quality setting spends."""

    side: int  # of the square that SAM sees, in px
    recent_frames: int  # whose features the next frame attends to
    least_window: int  # px of the source; a smaller window would only magnify blur
    half_precision: bool  # where the device has it


EFFORTS = {
    "fast": Effort(side=512, recent_frames=2, least_window=96, half_precision=True),
    "full": Effort(
        side=NATIVE_SIDE, recent_frames=6, least_window=NATIVE_SIDE, half_precision=False
    ),
}


@dataclass(frozen=True)
class Clicks:
    points: Points  # (k, 2); in the frame's px, or for the network from 0 to 1 across its view
    labels: tuple[int, ...]


@dataclass(frozen=True)
class Memory:
    """What SAM keeps of one frame."""

    features: NDArray[np.float16]  # (64, side / 16, side / 16)
    pointer: NDArray[np.float32]  # (256,)


@dataclass(frozen=True)
class Recall:
    """The memories that one frame is segmented with."""

    prompted: Sequence[tuple[int, Memory]] = ()  # each with its age in frames
    recent: Sequence[tuple[int, Memory]] = ()  # newest first


@dataclass(frozen=True)
class Glimpse:
    """SAM's answer for one view."""

    logits: NDArray[np.float32]  # (side / 4, side / 4); the subject is above 0
    present: bool
    pointer: NDArray[np.float32]


class Segmenter(Protocol):
    def look(self, view: Picture) -> Any:
        """Return the view's features, for the other two methods."""

    def segment(
        self, features: Any, recall: Recall, clicks: Clicks | None, prior: Glimpse | None
    ) -> Glimpse: ...

    def remember(self, features: Any, glimpse: Glimpse, prompted: bool) -> Memory: ...

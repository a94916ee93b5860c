"""What the tracker and the network hand each other. Nothing here needs torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Picture, Points

NATIVE_SIDE = 1024
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet's


@dataclass(frozen=True)
class Effort:
    """What a quality setting spends."""

    side: int  # of the square that SAM sees, in px
    recent_frames: int  # whose features the next frame attends to
    least_window: int  # px of the source; a smaller window would only magnify blur
    approximate: bool  # whether to skip repeated frames, and use the device's quickest arithmetic


EFFORTS = {
    "fast": Effort(side=512, recent_frames=2, least_window=96, approximate=True),
    "full": Effort(side=NATIVE_SIDE, recent_frames=6, least_window=NATIVE_SIDE, approximate=False),
}


@dataclass(frozen=True)
class Memory:
    """What SAM keeps of one frame."""

    features: NDArray[np.float16]  # (64, side / 16, side / 16)
    pointer: NDArray[np.float32]  # (256,)


@dataclass(frozen=True)
class Recall:
    """The memories that one frame is segmented with."""

    prompted: Memory
    prompted_age: int  # in frames
    recent: Sequence[Memory]  # of the frames just before, newest first


@dataclass(frozen=True)
class Glimpse:
    """SAM's answer for one view."""

    logits: NDArray[np.float32]  # a square that spans the view; the subject is above 0
    present: bool
    pointer: NDArray[np.float32]


class Segmenter(Protocol):
    def look(self, view: Picture) -> Any:
        """Return the view's features, for the other methods."""

    def propose(self, features: Any, points: Points, labels: Sequence[int]) -> list[Glimpse]:
        """Return what these points could mean, likeliest first. They run from 0 to 1."""

    def follow(self, features: Any, recall: Recall) -> Glimpse: ...

    def remember(self, features: Any, glimpse: Glimpse, prompted: bool) -> Memory: ...

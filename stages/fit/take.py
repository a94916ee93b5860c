"""The distinct pictures of a range, in order, with the optical flow between neighbours."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats
from .body import Body
from .energy import Tracks
from .evidence import FrameWindow
from .flow import Transit

TICK = 1 / 24  # seconds; smoothness is weighed at this spacing


@dataclass(frozen=True)
class Take:
    windows: list[FrameWindow]
    times: Floats
    moves: list[Transit]  # from each window to the next

    def __len__(self) -> int:
        return len(self.windows)

    def tracks(self, body: Body, pose: Floats, source: int, target: int) -> Tracks:
        """Follow what `pose` shows in window `source` into its neighbour `target`."""
        points = body.points(pose)
        seen = np.flatnonzero(body.visible(points, self.windows[source].alpha.shape))
        flow = self.moves[source].forwards if source < target else self.moves[target].backwards
        return Tracks(seen, *flow.carry(points[seen]))

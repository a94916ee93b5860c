"""The distinct pictures of a range, in order, with the optical flow between neighbours."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Floats
from .body import Body
from .energy import Tracks
from .evidence import Flow, Window, measure_flows

TICK = 1 / 24  # seconds; smoothness is weighed at this spacing


@dataclass(frozen=True)
class Take:
    windows: list[Window]
    times: Floats
    flows: list[tuple[Flow, Flow]]  # forwards and backwards between each window and the next

    @staticmethod
    def of(windows: list[Window], times: Floats) -> "Take":
        return Take(windows, times, [measure_flows(*pair) for pair in pairwise(windows)])

    def __len__(self) -> int:
        return len(self.windows)

    def tracks(self, body: Body, pose: Floats, source: int, target: int) -> Tracks:
        """Follow what `pose` shows in window `source` into its neighbour `target`."""
        points = body.points(pose)
        seen = np.flatnonzero(body.visible(points, self.windows[source].alpha.shape))
        flow = self.flows[min(source, target)][int(target < source)]
        return Tracks(seen, *flow.carry(points[seen]))

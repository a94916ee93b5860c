"""An emitted skeleton as rigc's runtime plays it, in the view space of each clip's own view.

That takes out root motion, mirroring and the scale between views, none of which is damage.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rigc.atlas import read_atlas
from rigc.raster import Textures
from rigc.runtime import Draw, Pose, Skeleton
from rigc.runtime.draws import bounds

from ..geometry.arrays import Floats
from ..plumbing.files import read_json
from ..spine.paths import ATLAS, INDEX


@dataclass(frozen=True, eq=False)
class Instant:
    """One view of the skeleton at one time."""

    view: str
    clip: str | None  # None for the setup pose
    time: float
    draws: list[Draw]  # in view space, back to front
    pose: Pose
    to_view: Floats  # (3, 3) from the skeleton's world

    def bone(self, name: str) -> Floats:
        """Return the matrix from a bone's space to view space: (2, 3)."""
        return (self.to_view @ _square(self.pose.bone(f"{self.view}/{name}")))[:2]

    @property
    def long_side(self) -> float:
        left, bottom, right, top = bounds([self.draws])
        return max(right - left, top - bottom)


class Playback:
    """A skeleton's folder. `index` is its clips.json."""

    def __init__(self, folder: Path) -> None:
        self.index: dict[str, Any] = read_json(folder / INDEX)
        self.textures = Textures(folder / ATLAS)
        self._document, self._atlas = (
            read_json(folder / "skeleton.json"),
            read_atlas(folder / ATLAS),
        )
        self.skeleton = Skeleton(self._document, self._atlas)
        self._setups: dict[str, Instant] = {}

    def setup(self, view: str) -> Instant:
        """Return the setup pose with this view on show."""
        if view not in self._setups:
            worn = self._document["skins"][0]["attachments"]
            slots = [
                slot | {"attachment": f"{view}/{slot['name']}"}
                if f"{view}/{slot['name']}" in worn.get(slot["name"], ())
                else {key: value for key, value in slot.items() if key != "attachment"}
                for slot in self._document["slots"]
            ]
            pose = Skeleton(self._document | {"slots": slots}, self._atlas).pose()
            self._setups[view] = _moment(view, None, pose)
        return self._setups[view]

    def times(self, clip: str, count: int) -> Floats:
        """Return evenly spaced times. A loop leaves out its last moment, which is its first."""
        entry = self.index["clips"][clip]
        return np.linspace(0, entry["duration"], count, endpoint=not entry["loop"])

    def play(self, clip: str, times: Iterable[float]) -> Iterator[Instant]:
        """Pose rising times, less those at which the clip hides or collapses its own view."""
        view = self.index["clips"][clip]["view"]
        for pose in self.skeleton.play(clip, times):
            if abs(np.linalg.det(pose.bone(f"{view}/view")[:, :2])) > 1e-9:
                moment = _moment(view, clip, pose)
                if moment.draws:
                    yield moment

    def bone_length(self, view: str, name: str) -> float:
        return float(
            self._document["bones"][self.skeleton.bones[f"{view}/{name}"]].get("length", 0)
        )


def _moment(view: str, clip: str | None, pose: Pose) -> Instant:
    to_view = np.linalg.inv(_square(pose.bone(f"{view}/view"))).astype(float)
    own = (each for each in pose.draws() if each.attachment.startswith(f"{view}/"))
    draws = [each.transformed(to_view[:2]) for each in own]
    return Instant(view, clip, pose.time, draws, pose, to_view)


def _square(matrix: Floats) -> Floats:
    return np.vstack([matrix, [0, 0, 1]])

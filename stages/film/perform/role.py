"""An actor as cast: its views, regraded and sized, and the motions that it can play."""

from functools import cached_property
from pathlib import Path

from ...fit.clip import CapturedClip, read_clip
from ...plumbing.files import read_json
from ...poses.figure import Figure
from ...poses.library import Clip, builtin_clips, user_clip
from ...poses.settings import ClipSettings
from ...puppet.model import Puppet, read_puppet
from ..layout import ROLE_FACTS
from ..score.timeline import REST_CLIP, Play

SLOWEST = 0.03  # actor heights a second


def fit_file(folder: Path, name: str) -> Path:
    return folder / f"{name}.motion.json"


class Role:
    """Reads what `cast` wrote, as it is needed. A view is a label, or a key of the timeline's."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        facts = read_json(folder / ROLE_FACTS)
        self._aliases: dict[str, str] = facts["aliases"]
        self._own_clips = facts["own_clips"]
        self.height: float = facts["height"]  # metres
        self.unit: float = facts["unit"]  # metres for one unit of the skeleton
        self.scales: dict[str, float] = facts["scales"]  # from each view's space to the skeleton's
        self._puppets: dict[str, Puppet] = {}
        self._head_on: dict[str, bool] = {}
        self._clips: dict[tuple[str, str], Clip] = {}

    def label(self, view: str) -> str:
        return self._aliases.get(view, view)

    def puppet(self, view: str) -> Puppet:
        label = self.label(view)
        if label not in self._puppets:
            self._puppets[label] = read_puppet(self._folder / f"{label}.npz")
        return self._puppets[label]

    def is_head_on(self, view: str) -> bool:
        if view not in self._head_on:
            self._head_on[view] = Figure(self.puppet(view)).head_on
        return self._head_on[view]

    def clip(self, name: str, view: str) -> Clip:
        key = (name, self.label(view))
        if key not in self._clips:
            if name in self._own_clips:
                clip = user_clip(self.puppet(view), ClipSettings(**self._own_clips[name]))
            else:
                clips = builtin_clips(self.puppet(view))
                clip = clips.get(name, clips[REST_CLIP])  # a shape with no legs glides
            self._clips[key] = clip
        return self._clips[key]

    @cached_property
    def fits(self) -> dict[str, CapturedClip]:
        names = [key.partition(":")[2] for key in self._aliases if ":" in key]
        return {name: read_clip(fit_file(self._folder, name)) for name in names}

    def motion(self, play: Play, view: str) -> Clip | CapturedClip:
        return self.fits[play.clip] if play.fit else self.clip(play.clip, view)

    def pace(self, play: Play, view: str) -> float:
        """Metres a second at which the motion's feet hold the ground; 0 if it goes nowhere."""
        pace = self.motion(play, view).speed * self.scales[self.label(view)] * self.unit
        return pace if abs(pace) > SLOWEST * self.height else 0

"""An actor as cast: its views, regraded and sized, and the motions that it can play."""

from functools import cached_property
from pathlib import Path

from ...fit.stored import read_motion
from ...model.character import Character
from ...model.motion import Motion
from ...plumbing.files import read_json
from ...poses.library import Clip, builtin_clips, user_clip
from ...poses.settings import ClipSettings
from ...puppet.stored import read_character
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
        self._characters: dict[str, Character] = {}
        self._clips: dict[tuple[str, str], Clip] = {}

    def label(self, view: str) -> str:
        return self._aliases.get(view, view)

    def character(self, view: str) -> Character:
        label = self.label(view)
        if label not in self._characters:
            self._characters[label] = read_character(self._folder / f"{label}.npz")
        return self._characters[label]

    def clip(self, name: str, view: str) -> Clip:
        key = (name, self.label(view))
        if key not in self._clips:
            if name in self._own_clips:
                clip = user_clip(self.character(view), ClipSettings(**self._own_clips[name]))
            else:
                clips = builtin_clips(self.character(view))
                clip = clips.get(name, clips[REST_CLIP])  # a shape with no legs glides
            self._clips[key] = clip
        return self._clips[key]

    @cached_property
    def fits(self) -> dict[str, Motion]:
        names = [key.partition(":")[2] for key in self._aliases if ":" in key]
        return {name: read_motion(fit_file(self._folder, name))[1] for name in names}

    def motion(self, play: Play, view: str) -> Clip | Motion:
        return self.fits[play.clip] if play.fit else self.clip(play.clip, view)

    def landings(self, play: Play, view: str) -> list[float]:
        """Seconds into the motion at which a foot lands."""
        if play.fit:
            return [event.time for event in self.fits[play.clip].events]
        return [time for time, _ in self.clip(play.clip, view).footsteps]

    def pace(self, play: Play, view: str) -> float:
        """Metres a second at which the motion's feet hold the ground; 0 if it goes nowhere."""
        pace = self.motion(play, view).speed * self.scales[self.label(view)] * self.unit
        return pace if abs(pace) > SLOWEST * self.height else 0

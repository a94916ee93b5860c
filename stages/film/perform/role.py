"""An actor as cast: its views, regraded and sized, and the motions that it can play."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ...fit.stored import read_motion
from ...model.character import Character
from ...model.motion import FOOTSTEP, Motion
from ...plumbing.files import read_json
from ...poses.keyed import STANDING, Clip
from ...poses.library import builtin_clips, user_clip
from ...poses.play import play as sample
from ...poses.settings import ClipSettings, Manner
from ...puppet.stored import read_character
from ..layout import ROLE_FACTS
from ..score.timeline import GAIT, REST_CLIP, Play

SLOWEST = 0.03  # actor heights a second
STILL = Clip(1, True, lambda _: STANDING)  # for a plan that has no clip to rest with


def fit_file(folder: Path, name: str) -> Path:
    return folder / f"{name}.motion.json"


class Role:
    """Reads what `cast` wrote, as it is needed. A view is a label, or a key of the timeline's."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        facts = read_json(folder / ROLE_FACTS)
        self._aliases: dict[str, str] = facts["aliases"]
        self._own_clips = facts["own_clips"]
        self._manner = Manner(**facts["manner"])
        self.height: float = facts["height"]  # metres
        self.unit: float = facts["unit"]  # metres for one unit of the skeleton
        self.scales: dict[str, float] = facts["scales"]  # from each view's space to the skeleton's
        self.crisp: bool = facts["crisp"]  # pixel art
        self.props: list[str] = facts["props"]
        self._characters: dict[str, Character] = {}
        self._clips: dict[tuple[str, str], Clip] = {}
        self._libraries: dict[str, dict[str, Clip]] = {}
        self._sampled: dict[Clip, Motion] = {}

    def label(self, view: str) -> str:
        return self._aliases.get(view, view)

    def character(self, view: str) -> Character:
        label = self.label(view)
        if label not in self._characters:
            character = read_character(self._folder / f"{label}.npz")
            pieces = (replace(each, prop=each.name in self.props) for each in character.pieces)
            self._characters[label] = replace(character, pieces=tuple(pieces))
        return self._characters[label]

    def clip(self, name: str, view: str) -> Clip:
        key = (name, self.label(view))
        if key not in self._clips:
            if name in self._own_clips:
                clip = user_clip(
                    self.character(view), name, ClipSettings(**self._own_clips[name]), self._manner
                )
            else:
                clips = self._built_in(view)
                clip = clips.get(name, clips.get(REST_CLIP, STILL))  # a shape with no legs glides
            self._clips[key] = clip
        return self._clips[key]

    @cached_property
    def fits(self) -> dict[str, Motion]:
        names = [key.partition(":")[2] for key in self._aliases if ":" in key]
        return {name: read_motion(fit_file(self._folder, name))[1] for name in names}

    def motion(self, play: Play, view: str) -> Clip | Motion:
        return self.fits[play.clip] if play.fit else self.clip(self._name(play, view), view)

    def _name(self, play: Play, view: str) -> str:
        """A path with no clip is flown or swum if it leaves the floor, and otherwise walked."""
        if play.clip != GAIT:
            return play.clip
        moves = self.character(view).plan.clips
        known = self._built_in(view)
        gaits = ["walk"] * ("walk" in known or "walk" in self._own_clips)
        gaits += [name for name in known if moves[name].gait]
        glides = [name for name in known if moves[name].glide]
        aloft = play.walk and any(spot[1] > 0 for spot in play.walk.spots)
        return next(iter(glides + gaits if aloft else gaits + glides), REST_CLIP)

    def _built_in(self, view: str) -> dict[str, Clip]:
        label = self.label(view)
        if label not in self._libraries:
            self._libraries[label] = builtin_clips(self.character(view), self._manner)
        return self._libraries[label]

    def landings(self, play: Play, view: str) -> list[float]:
        """Seconds into the motion at which a foot lands."""
        return [e.time for e in self._footwork(play, view).events if e.name == FOOTSTEP]

    def pace(self, play: Play, view: str) -> float:
        """Metres a second at which the motion's feet hold the ground; 0 if it goes nowhere."""
        pace = self._footwork(play, view).speed * self.scales[self.label(view)] * self.unit
        return pace if abs(pace) > SLOWEST * self.height else 0

    def glides(self, play: Play, view: str) -> bool:
        """Whether the motion travels with no step on the ground, as flying and swimming do."""
        motion = self.motion(play, view)
        return isinstance(motion, Clip) and bool(motion.speed) and motion.footsteps == ()

    def _footwork(self, play: Play, view: str) -> Motion:
        """A keyed clip's speed and footsteps are known only once it has been sampled."""
        motion = self.motion(play, view)
        if isinstance(motion, Clip) and motion not in self._sampled:
            self._sampled[motion] = sample(self.character(view), motion)
        return self._sampled[motion] if isinstance(motion, Clip) else motion

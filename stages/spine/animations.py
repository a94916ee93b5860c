"""Gather one skeleton's animations, wherever they come from."""

from collections.abc import Container

from ..poses.library import Clip, builtin_clips, user_clip
from ..poses.settings import ClipSettings
from .keys import animate_clip, swap_tracks
from .rig import Cast, Spec
from .settings import FLIP_BOOK

_SECONDS_A_VIEW = 0.2


class Repertoire:
    """`motion` is the body of the motion spec, and `index` what a game needs to know of each."""

    def __init__(self, cast: Cast) -> None:
        self.cast = cast
        self.motion: Spec = {"animations": {}}
        self.index: Spec = {}

    def add(
        self, name: str, view: str, animation: Spec, speed: float = 0, root_motion: bool = False
    ) -> None:
        """Add an animation of one view's bones, and have it show that view."""
        if view != self.cast.main:
            keyed = {t.get("slot") for t in animation["tracks"] if t["property"] == "attachment"}
            swaps = [t for t in swap_tracks(self.cast, [(0, view)]) if t["slot"] not in keyed]
            animation = animation | {"tracks": animation["tracks"] + swaps}
        self.motion["animations"][name] = animation
        self.index[name] = {
            "view": view,
            "duration": animation["duration"],
            "loop": bool(animation.get("loop")),
            "speed": round(speed, 3),
            "root_motion": root_motion,
        }

    def add_built_in(self, but: Container[str]) -> None:
        for name, clip in builtin_clips(self.cast.puppets[self.cast.main]).items():
            if name not in but:
                self._add_clip(name, self.cast.main, clip)
        if len(self.cast.puppets) > 1 and FLIP_BOOK not in but:
            self.add_flip_book()

    def add_keyed(self, name: str, view: str, settings: ClipSettings) -> None:
        self._add_clip(name, view, user_clip(self.cast.puppets[view], settings))

    def add_fit(self, name: str, fit: Spec) -> None:
        """A fit was measured in its own view's space, so that view's registration is undone."""
        view, animation, clip = fit["view"], fit["animation"], fit.get("clip", {})
        if (scale := self.cast.scale(view)) != 1:
            key = {"t": 0, "v": [1 / round(scale, 6)] * 2}
            track = {"bone": f"{view}/view", "property": "scale", "keys": [key]}
            animation = animation | {"tracks": [*animation["tracks"], track]}
        travels = any(track.get("bone") == "place" for track in animation["tracks"])
        self.add(name, view, animation, clip.get("speed", 0), root_motion=travels)

    def add_flip_book(self) -> None:
        """Show every view in turn, as it was filmed."""
        labels = list(self.cast.puppets)
        shows = [(i * _SECONDS_A_VIEW, label) for i, label in enumerate([*labels, labels[-1]])]
        tracks = swap_tracks(self.cast, shows)
        animation = {"duration": round(shows[-1][0], 6), "loop": True, "tracks": tracks}
        self.add(FLIP_BOOK, self.cast.main, animation)

    def _add_clip(self, name: str, view: str, clip: Clip) -> None:
        self.add(name, view, animate_clip(view, self.cast.puppets[view], clip), clip.speed)

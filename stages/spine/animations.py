"""Gather one skeleton's animations, wherever they come from."""

from collections.abc import Container

from ..model.motion import Motion
from ..poses.library import builtin_clips
from ..poses.play import play
from ..poses.settings import Manner
from .follow_through import physics_off
from .keys import animate, show_views, with_arms_in_front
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
        """Add an animation of one view's bones, to be played exactly as it is keyed."""
        if self.cast.physics:
            off = physics_off(view, self.cast.characters[view])
            animation = animation | {"tracks": animation["tracks"] + off}
        self._add(name, view, animation, speed, root_motion)

    def _add(self, name: str, view: str, animation: Spec, speed: float, root_motion: bool) -> None:
        if view != self.cast.main:
            animation = show_views(self.cast, animation, [(0, view)])
        self.motion["animations"][name] = animation
        self.index[name] = {
            "view": view,
            "duration": animation["duration"],
            "loop": bool(animation.get("loop")),
            "speed": round(speed, 3),
            "root_motion": root_motion,
        }

    def add_motion(self, name: str, view: str, motion: Motion) -> None:
        """Add a motion made from poses, which tails and ears follow by physics."""
        animation = animate(view, self.cast.characters[view], motion)
        animation = with_arms_in_front(self.cast, view, motion, animation)
        self._add(name, view, animation, motion.speed, root_motion=motion.travel is not None)

    def add_built_in(self, but: Container[str] = (), manner: Manner | None = None) -> None:
        main = self.cast.characters[self.cast.main]
        for name, clip in builtin_clips(main, manner).items():
            if name not in but:
                self.add_motion(name, self.cast.main, play(main, clip))
        if len(self.cast.characters) > 1 and FLIP_BOOK not in but:
            self.add_flip_book()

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
        labels = list(self.cast.characters)
        shows = [(i * _SECONDS_A_VIEW, label) for i, label in enumerate([*labels, labels[-1]])]
        animation = {"duration": round(shows[-1][0], 6), "loop": True, "tracks": []}
        self.add(FLIP_BOOK, self.cast.main, show_views(self.cast, animation, shows))

"""A skeleton that is ready to be posed or played."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from math import inf
from pathlib import Path
from typing import Any

from ..atlas import Atlas, read_atlas
from ..candidate import find_candidate, read_current_skeleton
from ..errors import UsageError, unknown
from ..node import Node, Source
from .animation import Animation, Rig
from .attachments import Wardrobe
from .bones import Tree
from .constraints import affecting, read_constraints
from .physics import Physics, Simulation
from .pose import Pose
from .reading import named
from .slots import read_slots

PLANS_KEPT = 1024


class Skeleton:
    """A skeleton's JSON, worn with one skin over the default.

    Without an atlas, each image counts as a page of its own, untrimmed. `source` names the
    document in errors.
    """

    def __init__(
        self,
        document: Any,
        atlas: Atlas | None = None,
        skin: str | None = None,
        *,
        source: str = "skeleton",
    ) -> None:
        root = Node(document, Source(Path(source)))
        skins = named(root, "skins")
        if skin is not None and skin not in skins:
            raise UsageError(f"{source}: {unknown('skin', skin, skins)}")
        worn = Node({}, root.source) if skin is None else skins[skin]
        tree = Tree(root, worn)
        slots = read_slots(root, tree)
        constraints = read_constraints(root, tree, slots, worn)
        wardrobe = Wardrobe(skins, skin, atlas, len(tree.parents))
        self._rig = Rig(tree, slots, list(constraints), wardrobe)
        self._active = tuple(each for each, active in constraints.items() if active)
        self._plan = lru_cache(PLANS_KEPT)(lambda bones: affecting(bones, self._active, tree))
        self._unread = root.child("animations")
        self._animations = {None: Animation(Node({}, root.source), self._rig)}
        self.source, self.atlas, self.skins = source, atlas, list(skins)
        self.bones, self.parents = tree.index, tree.parents
        self.slots = {slot.name: index for index, slot in enumerate(self._rig.slots)}
        self.slot_bones = [slot.bone for slot in self._rig.slots]

    @cached_property
    def durations(self) -> dict[str, float]:
        """Each animation's length in seconds."""
        return {name: self._animation(name).duration for name in self._unread.names()}

    def events(self, animation: str) -> list[tuple[float, str]]:
        return self._animation(animation).events

    def pose(self, animation: str | None = None, time: float = 0.0) -> Pose:
        """Pose one moment, without physics. No animation means the setup pose."""
        return Pose(self._rig, self._animation(animation), float(time), self._plan, self._animation)

    def play(
        self, animation: str | None, times: Iterable[float], *, loop: bool = False
    ) -> Iterator[Pose]:
        """Pose rising times in turn. Physics starts at rest, and steps from one to the next."""
        keys = self._animation(animation)
        springs = {
            each: Simulation(each, 0.0) for each in self._active if isinstance(each, Physics)
        }
        clock, last_time, last_moment = 0.0, None, -inf
        for time in map(float, times):
            moment = time % keys.duration if loop and keys.duration else time
            pose = self.pose(animation, moment)
            for physics in springs.keys() & keys.resets.keys():
                if any(_crossed(last_moment, moment, key) for key in keys.resets[physics]):
                    springs[physics] = Simulation(physics, clock)
            if last_time is not None:
                clock += time - last_time
            if springs:
                pose._simulate(self._active, springs, clock)
            last_time, last_moment = time, moment
            yield pose

    def _animation(self, name: Any) -> Animation:
        if name not in self._animations:
            if name not in self._unread.data:
                raise UsageError(f"{self.source}: {unknown('animation', name, self._unread.data)}")
            self._animations[name] = Animation(self._unread.child(name), self._rig)
        return self._animations[name]


def _crossed(start: float, end: float, key: float) -> bool:
    """Say whether a key was passed. An end before the start means that a loop came round."""
    return start < key <= end if start <= end else key > start or key <= end


def load_skeleton(
    candidate: str | Path, atlas: str | Path | None = None, skin: str | None = None
) -> Skeleton:
    """Load a built directory, or a skeleton's .json with its atlas."""
    files = find_candidate(candidate, atlas)
    document = read_current_skeleton(files.skeleton)
    return Skeleton(document, read_atlas(files.atlas), skin, source=str(files.skeleton))

"""One view in the setup pose, as the checks see it: its slots drawn, and its chains in pixels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.arrays import Floats, Mask, Points
from ..geometry.distance import distance_to
from ..model.chains import Chain
from ..model.plan import TRUNK_LAYER, BodyPlan
from .exposure import Exposure, expose
from .playback import Instant, Playback

_LONG_SIDE = 300  # px at which a subject is judged, whatever its size
_SAMPLES = 8  # along each bone


@dataclass(frozen=True, eq=False)
class Rest:
    playback: Playback
    view: str
    plan: BodyPlan

    @property
    def setup(self) -> Instant:
        return self.playback.setup(self.view)

    @cached_property
    def shot(self) -> Exposure:
        return self.expose(self.setup)

    def expose(self, moment: Instant) -> Exposure:
        return expose(moment, self.setup, self.playback.textures, _LONG_SIDE / self.setup.long_side)

    @property
    def height(self) -> float:
        """In view space."""
        return float(self.playback.index["views"][self.view]["height"])

    @property
    def tall(self) -> float:
        """The height in pixels."""
        return self.height * self.shot.scale

    @property
    def trunk(self) -> Mask:
        return self.shot.slots[TRUNK_LAYER]

    @cached_property
    def inside(self) -> Floats:
        """How far each pixel is from the background."""
        return distance_to(~self.shot.opaque).astype(float)

    @cached_property
    def bones(self) -> dict[Chain, list[str]]:
        """Each chain that the emitted skeleton has, with its bones."""
        emitted = self.playback.skeleton.bones
        found = {
            chain: [each.bone for each in chain.segments if f"{self.view}/{each.bone}" in emitted]
            for chain in self.plan.chains.values()
        }
        return {chain: bones for chain, bones in found.items() if bones}

    def limbs(self, *roles: str) -> list[Chain]:
        """Return the chains of these roles that have something to show in a slot of their own."""
        shown = {slot for slot, opaque in self.shot.slots.items() if opaque.any()}
        return [chain for chain in self.bones if chain.role in roles and chain.name in shown]

    def along(self, chain: Chain, shot: Exposure | None = None) -> Points:
        """Return points along a chain's bones, from the body outwards, in a shot's pixels."""
        shot, points = shot or self.shot, []
        for bone in self.bones[chain]:
            matrix = shot.moment.bone(bone)
            steps = np.linspace(0, self.playback.bone_length(self.view, bone), _SAMPLES)
            points.append(matrix[:, 2] + steps[:, None] * matrix[:, 0])
        return shot.in_pixels(np.concatenate(points))

    def to_frame(self, point: Points) -> Points:
        return np.asarray(self.playback.index["views"][self.view]["to_frame"] @ np.append(point, 1))

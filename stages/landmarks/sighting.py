"""What the model saw in one picture."""

from collections.abc import Mapping
from dataclasses import dataclass

from .crop import Crop
from .operations import Tensor


@dataclass(frozen=True)
class Maps:
    """Maps of (MAP_SIDE, MAP_SIDE) cells, under one rule for naming sides.

    Where the sides cannot be told apart, both twins' maps peak at both limbs. Their sum does not
    depend on sides. Maps of a joint that the body lacks mean nothing.
    """

    joints: Mapping[str, Tensor]  # the chance that the joint is in each cell; a map sums to 1
    parts: Mapping[str, Tensor]  # the chance that a cell shows that part; a cell sums to 1
    visible: Mapping[str, float]  # the chance that a joint exists and no other part hides it


@dataclass(frozen=True)
class Sighting:
    bodies: Mapping[str, float]  # chances, which sum to 1
    facings: Mapping[str, float]  # the same. `front` includes a view from behind
    side: Maps  # `near` is the side towards the camera
    front: Maps  # `near` is the side on the picture's left
    crop: Crop

    @property
    def body(self) -> str:
        return max(self.bodies, key=self.bodies.__getitem__)

    @property
    def facing(self) -> str:
        return max(self.facings, key=self.facings.__getitem__)

    def maps(self, facing: str | None = None) -> Maps:
        """Return the maps whose sides suit a facing, by default the likeliest."""
        return self.front if (facing or self.facing) == "front" else self.side

"""One whole part of a subject's picture, with what was hidden of it painted in."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Indices, Mask, Picture
from .skeleton import Skeleton


@dataclass(frozen=True, eq=False)
class Layer:
    """Drawn from back to front, a frame's layers are its cut-out."""

    name: str  # its slot: the chain's name, or TRUNK_LAYER
    chain: str | None  # the first chain that it draws; None where the joints were refused
    image: Picture  # straight RGBA in frame pixels, with colour bled under what is transparent
    corner: tuple[int, int]  # the frame pixel x, y of image[0, 0]; it may lie outside the frame
    seen: Mask  # over `image`: the pixels that the picture shows of this layer
    depth: float  # greater is nearer; the trunk is at 0
    # For a limb that is wholly hidden: the layer of its twin, whose corner and shape it shares.
    copy_of: str | None = None


def layers_of_bones(skeleton: Skeleton, layers: Sequence[Layer]) -> Indices:
    """Return the index of the layer that each bone moves: (b,).

    A chain with no layer of its own is drawn in that of the bone that it hangs from.
    """
    own = {layer.chain: index for index, layer in enumerate(layers)}
    found = np.zeros(len(skeleton), np.intp)
    for bone, chain in enumerate(skeleton.owners):
        found[bone] = own.get(chain.name, found[skeleton.parents[bone]])
    return found

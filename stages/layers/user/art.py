"""An artist's layers as a frame's layers. Limbs that have none are still cut from the trunk's."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...decode.art.artwork import ArtLayer, composite
from ...decode.bleed import bleed_colours
from ...geometry.arrays import Mask, Picture
from ...geometry.distance import distance_to
from ...geometry.rasters import pixels_at
from ...model.anatomy import Anatomy
from ...model.chains import Chain
from ...model.layer import Layer
from ...model.plan import TRUNK_LAYER
from .matching import Patch, match_patches
from .stack import layer_of, with_copies

Cutter = Callable[[Picture, Mapping[str, Mask]], list[Layer]]  # of a cut-out, with these regions


def layers_of_art(
    art: Sequence[ArtLayer], anatomy: Anatomy, shape: tuple[int, int], cut: Cutter
) -> tuple[list[Layer], list[str]]:
    """Return the layers from back to front, and a warning for each name that its place denies."""
    patches = match_patches(art, anatomy)
    trunk = anatomy.plan.trunk
    drawn = _by_chain(patches) if any(patch.chain == trunk for patch in patches) else {}
    if len(drawn) < 2:
        return cut(bleed_colours(composite(art, (0, 0), shape)), {}), []
    orders = {chain: _order(patches, chain) for chain in drawn}
    layers = _cut_trunk(drawn.pop(trunk), anatomy, {c.name for c in drawn}, shape, cut)
    behind, before = layers[0].depth, layers[-1].depth
    ranked = sorted(orders, key=orders.__getitem__)
    for chain, parts in drawn.items():
        steps = ranked.index(chain) - ranked.index(trunk)
        layer = layer_of(chain.name, chain.name, parts, (before if steps > 0 else behind) + steps)
        hidden = anatomy.skeleton.chain(chain.name) is None
        layers.append(replace(layer, copy_of=chain.twin) if hidden else layer)
    return with_copies(layers, anatomy), list(dict.fromkeys(_misnamed(patches)))


def _order(patches: Sequence[Patch], chain: Chain) -> int:
    own = (patch for patch in patches if patch.chain == chain)
    return max(own, key=lambda patch: int(patch.art.image[..., 3].sum())).order


def _by_chain(patches: Sequence[Patch]) -> dict[Chain, list[ArtLayer]]:
    """Return what each chain draws. A detail's pixels go to what they lie on, or else nearest."""
    mains = [(patch.chain, patch) for patch in patches if patch.chain]
    drawn: dict[Chain, list[ArtLayer]] = {}
    for patch in patches:
        if patch.chain:
            drawn.setdefault(patch.chain, []).append(patch.art)
            continue
        least = np.full(patch.art.image.shape[:2], np.inf)
        owners = np.zeros(least.shape, np.intp)
        for index, (_, main) in enumerate(mains):
            away = _distances(main.art, patch.art) + 0.5 * (main.order > patch.order)
            owners[away <= least], least = index, np.minimum(away, least)
        for index in np.unique(owners[patch.art.image[..., 3] > 0]):
            share = patch.art.faded((owners == index).astype(np.float32))
            drawn.setdefault(mains[index][0], []).append(share.trimmed())
    return drawn


def _distances(target: ArtLayer, over: ArtLayer) -> np.ndarray:
    """Return how far each pixel of one layer is from another's opaque pixels, or a bit further."""
    rows, columns = np.indices(over.image.shape[:2])
    x, y = columns + over.corner[0] - target.corner[0], rows + over.corner[1] - target.corner[1]
    height, width = target.image.shape[:2]
    inside_x, inside_y = x.clip(0, width - 1), y.clip(0, height - 1)
    within = distance_to(target.image[..., 3] >= 128)[inside_y, inside_x]
    return np.asarray(within + np.hypot(x - inside_x, y - inside_y))


def _cut_trunk(
    parts: Sequence[ArtLayer],
    anatomy: Anatomy,
    given: set[str],
    shape: tuple[int, int],
    cut: Cutter,
) -> list[Layer]:
    """Cut out of the trunk's picture the limbs that lie in it and have no layer of their own."""
    skeleton, picture = anatomy.skeleton, composite(parts, (0, 0), shape)
    wanted = {
        chain.name
        for chain in skeleton.chains
        if chain.plan.depth is not None
        and chain.name not in given
        and (pixels_at(picture[..., 3], skeleton.joints(chain)[1:]) > 0).mean() >= 0.5
    }
    if not wanted:
        return [layer_of(TRUNK_LAYER, skeleton.trunk.name, parts, 0)]
    none = np.zeros(shape, bool)
    spared = [c.name for c in skeleton.chains if c.name in given or c.plan.depth is not None]
    layers = cut(bleed_colours(picture), {name: none for name in spared if name not in wanted})
    return [layer for layer in layers if layer.name not in given]


def _misnamed(patches: Sequence[Patch]) -> Iterator[str]:
    for patch in patches:
        chain, named = patch.chain, patch.named
        if chain and named and chain not in named and chain.role != "trunk":
            fix = "near or far" if chain.twin in [each.name for each in named] else "joints"
            yield (
                f'The layer "{patch.art.names[-1][:60]}" lies on the bones of {chain.name}, and '
                f"moves with them. If the bones are wrong, correct them with {fix}"
            )

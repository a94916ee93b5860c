"""Match an artist's layers to a body's chains, by name or else by place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ...decode.art.artwork import ArtLayer
from ...geometry.arrays import Floats, Points
from ...geometry.distance import distance_to
from ...geometry.rasters import pixels_at
from ...model.anatomy import Anatomy
from ...model.chains import Chain
from .names import chains_named

_SAMPLES = 24  # along a chain
_SLACK = 0.015  # of the skeleton's span: a bone this near a patch counts as in it
_SPECK = 0.05  # of its layer: a smaller island is a detail
_ON_TRUNK, _ON_CHAIN = 0.5, 0.25  # the share of a chain's length that makes a patch its picture
_NAME, _ORDER = 0.35, 0.15  # what a name, and a side that suits the stack, count for in such shares
_APART = 0.1  # of the span: two tips further apart are not the one hidden behind the other


@dataclass(frozen=True, eq=False)
class Patch:
    """An island of an artist's layer. With no chain it is a detail, such as an eye or line art."""

    art: ArtLayer
    order: int  # of its layer, from the back
    chain: Chain | None = None
    named: tuple[Chain, ...] = ()


def match_patches(layers: Sequence[ArtLayer], anatomy: Anatomy) -> list[Patch]:
    """Return the layers' islands from back to front, each with the chain that it shows."""
    lines = _lines(anatomy)
    span = float(np.ptp(np.concatenate(list(lines.values())), axis=0).max())
    trunk, patches, covers = anatomy.plan.trunk, [], []
    for order, layer in enumerate(layers):
        named = tuple(chains_named(layer.names, lines))
        for island in _islands(layer):
            patches.append(Patch(island, order, named=named))
            covers.append(_covered(island, lines, _SLACK * span + 1))
    on_trunk = [
        p.order for p, c in zip(patches, covers, strict=True) if c[trunk].mean() >= _ON_TRUNK
    ]
    matched = []
    for patch, cover in zip(patches, covers, strict=True):
        side = "near" if patch.order > min(on_trunk, default=0) else "far"
        whole = len(patch.named) == 1 and patch.named[0] != trunk
        spans = not whole and _tips_held(cover, lines, _APART * span) > 1
        matched.append(replace(patch, chain=trunk if spans else _chain_of(patch, cover, side)))
    return _with_every_twin_real(matched, anatomy)


def _lines(anatomy: Anatomy) -> dict[Chain, Points]:
    """Return even points along each chain, trunk first. A hidden limb has its twin's."""
    skeleton, lines = anatomy.skeleton, {}
    for chain in skeleton.chains:
        joints = skeleton.joints(chain)
        lengths = np.cumsum([0, *skeleton.lengths[chain.bones]])
        steps = np.linspace(0, lengths[-1], _SAMPLES)
        lines[chain.plan] = np.column_stack([np.interp(steps, lengths, axis) for axis in joints.T])
        if chain.plan.twin and not skeleton.twin(chain):
            lines[anatomy.plan.chains[chain.plan.twin]] = lines[chain.plan]
    return lines


def _islands(layer: ArtLayer) -> Iterator[ArtLayer]:
    """Yield each large island with its soft rim, and then all the specks together."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(
        (layer.image[..., 3] > 0).view(np.uint8)
    )
    areas = stats[:, cv2.CC_STAT_AREA] * (np.arange(count) > 0)
    large = np.flatnonzero(areas >= _SPECK * areas.sum())
    for pixels in (*(labels == label for label in large), (labels > 0) & ~np.isin(labels, large)):
        if pixels.any():
            yield layer.faded(pixels.astype(np.float32)).trimmed()


def _covered(art: ArtLayer, lines: dict[Chain, Points], slack: float) -> dict[Chain, Floats]:
    """Return how surely each point of each chain is in a patch: 1 inside, a half just beside it.

    Only what is thicker than a pen's line holds a bone.
    """
    pad = int(slack) + 2
    solid = np.pad(art.image[..., 3] >= 128, pad)
    thick = distance_to(~solid) > slack / 3
    away = distance_to(thick) if thick.any() else np.full(solid.shape, np.inf)
    held = (away <= slack / 3 + 1) / 2 + (away <= 4 * slack / 3) / 2
    return {c: pixels_at(held, line - art.corner + pad) for c, line in lines.items()}


def _tips_held(cover: dict[Chain, Floats], lines: dict[Chain, Points], apart: float) -> int:
    """Count the separate limbs whose outer halves a patch holds."""
    tips: list[Points] = []
    for chain, held in cover.items():
        is_new = all(np.hypot(*(lines[chain][-1] - tip)) > apart for tip in tips)
        if chain.depth is not None and is_new and held[_SAMPLES // 2 :].mean() > 0.85:
            tips.append(lines[chain][-1])
    return len(tips)


def _chain_of(patch: Patch, cover: dict[Chain, Floats], side: str) -> Chain | None:
    shares = {chain: float(held.mean()) for chain, held in cover.items()}
    trunk = next(iter(shares))
    if patch.named == (trunk,) or (shares[trunk] >= _ON_TRUNK and not patch.named):
        return trunk
    scores = {
        chain: share + _NAME * (chain in patch.named) + _ORDER * (chain.side == side)
        for chain, share in shares.items()
        if share >= _ON_CHAIN or (chain in patch.named and (share > 0 or len(patch.named) == 1))
    }
    return max(scores, key=scores.__getitem__, default=None)


def _with_every_twin_real(patches: list[Patch], anatomy: Anatomy) -> list[Patch]:
    """A hidden limb moves by its twin's weights, so the twin gets the front of what both show."""
    taken = {patch.chain for patch in patches}
    for chain in anatomy.skeleton.chains:
        twin = anatomy.plan.chains.get(chain.plan.twin or "")
        if twin and twin in taken and chain.plan not in taken and not anatomy.skeleton.twin(chain):
            front = max(patch.order for patch in patches if patch.chain == twin)
            patches = [
                replace(p, chain=chain.plan) if p.chain == twin and p.order == front else p
                for p in patches
            ]
    return patches

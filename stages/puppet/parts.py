"""Share the picture out among the body and its limbs, by dominant weight.

Parts overlap at each seam: the one behind goes on under the one in front, which fades out over
it. Both follow the same weights there, so no crack can open. Limbs that merely touch, away from
the trunk, let go of each other's weights and come apart.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices, Mask
from .chart import Chart
from .contacts import SQUARE, TRUNK_WEIGHT, find_joins, steps_from
from .cutout import nearest
from .model import Limb, Puppet, depth_of
from .sampling import smoothstep

# In body heights.
_UNDERLAP = 0.04
_FEATHER = 0.025
_LEAST_UNDERLAP = 1.5  # cells, so that filtering shows no line where limbs touch
_LEAST_CELLS = 12  # a smaller part stays with its neighbour
_TWIN_WEIGHT = (0.04, 0.15)  # a completed leg fades in over this range of its twin's weight


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    alpha: NDArray[np.uint8]  # over the chart's texture
    cells: Mask  # that it shows in
    own: Mask  # the cells where it is the part seen
    weights: Floats  # (rows, columns, b), meaningful in `cells`
    copied: bool = False


def split_parts(puppet: Puppet, chart: Chart, weights: Floats) -> list[Part]:
    """Return the parts, back to front. `weights` is (rows, columns, b) over the chart's cells."""
    slots = _slots_of_bones(puppet)
    names = sorted(set(slots) - set(puppet.copied_legs), key=depth_of)
    members = np.equal.outer(slots, names)  # (b, parts)
    labels = _label(chart.visible, weights @ members, names.index("body"))
    regions = {names[i]: chart.visible & (labels == i) for i in np.unique(labels[chart.visible])}
    height = puppet.height / chart.cell / chart.texel
    joins, parts = find_joins(puppet, regions, weights, height), []
    for name, own in regions.items():
        to_limbs = joins.to_body if name == "body" else joins.between_limbs
        joined = np.where(labels == names.index("body"), joins.to_body, to_limbs)
        alpha = _alpha(chart, labels, names.index(name), joined * height)
        cells = chart.cells_with(alpha > 0)
        holds = [1 if s == name else joins.to_body if s == "body" else to_limbs for s in slots]
        kept = _kept_weights(weights, np.stack(np.broadcast_arrays(*holds, own)[:-1], -1), own)
        parts.append(Part(name, alpha, cells, own, kept))
    twins = {part.name.replace("near", "far"): part for part in parts}
    copies = [leg for leg in puppet.legs if leg.copied and leg.name in twins]
    parts += [_completed(puppet, chart, leg, twins[leg.name]) for leg in copies]
    return sorted(parts, key=lambda part: depth_of(part.name))


def _kept_weights(weights: Floats, holds: Floats, own: Mask) -> Floats:
    """Drop the weights of the bones that do not hold a part, in favour of those that do."""
    kept = weights * holds
    total = kept.sum(axis=-1, keepdims=True)
    # Under a neighbour that it only touches, a part may have no weight of its own left.
    edge = (kept / np.maximum(total, 1e-9))[nearest(own & (total[..., 0] > 0))]
    return kept + (1 - total) * edge


def _slots_of_bones(puppet: Puppet) -> list[str]:
    slots = ["body"]
    for bone in puppet.bones[1:]:
        limb = bone.name.rpartition("_")[0]
        if puppet.body == "generic":
            starts_limb = bone.parent == 0 and limb.startswith("branch")
        else:
            starts_limb = bone.name.endswith("_upper") and limb.endswith(("_near", "_far"))
        slots.append("tail" if bone.name == "tail" else limb if starts_limb else slots[bone.parent])
    return slots


def _label(visible: Mask, strengths: Floats, body: int) -> Indices:
    """Give each cell to the strongest part that can reach it, so that each is in one piece."""
    strongest = strengths.argmax(axis=-1)
    labels = np.full(visible.shape, -1)
    for label in range(strengths.shape[-1]):
        region = _largest(visible & (strongest == label))
        if region.sum() >= _LEAST_CELLS:
            labels[region] = label
    if (labels < 0).all():
        labels[visible] = body
    while True:
        grown = cv2.dilate(labels.astype(np.int16), SQUARE)
        reached = visible & (labels < 0) & (grown >= 0)
        if not reached.any():
            return labels[nearest(labels >= 0)]
        labels[reached] = grown[reached]


def _largest(region: Mask) -> Mask:
    count, labels, stats, _ = cv2.connectedComponentsWithStats(region.astype(np.uint8))
    return labels == 1 + stats[1:, cv2.CC_STAT_AREA].argmax() if count > 1 else region


def _alpha(chart: Chart, labels: Indices, label: int, reach: Floats) -> NDArray[np.uint8]:
    """`reach` is the body's height in cells where parts are joined, and 0 where they only touch."""
    own = labels == label
    steps = steps_from(own & chart.visible, chart.visible, int(_UNDERLAP * reach.max()) + 3)
    under = np.maximum(_UNDERLAP * reach, _LEAST_UNDERLAP) + 1 - steps
    over = 1 - steps / (_FEATHER * reach + 1)
    cover = chart.enlarged(np.where(labels > label, under, over).clip(0, 1)[nearest(chart.visible)])
    mine = np.kron(own, np.ones((chart.cell, chart.cell), bool))
    alpha = chart.texture[..., 3]
    # Where two parts show one soft edge, it would be drawn twice.
    borrowed = cover * 255 * (alpha / np.float32(255)) ** 4
    return np.where(mine, alpha, np.rint(borrowed).astype(np.uint8))


def _completed(puppet: Puppet, chart: Chart, leg: Limb, twin: Part) -> Part:
    """The near leg again, on the far leg's bones, reaching well up behind the trunk."""
    near = next(other for other in puppet.legs if other.name == twin.name)
    source, target = [near.upper, near.lower, near.foot], [leg.upper, leg.lower, leg.foot]
    weights = twin.weights.copy()
    weights[..., target], weights[..., source] = twin.weights[..., source], 0
    cover = smoothstep(weights[..., target].sum(axis=-1), *_TWIN_WEIGHT)
    by_trunk = weights[..., puppet.bones[leg.upper].parent] > TRUNK_WEIGHT
    region = _largest(twin.own | (chart.visible & by_trunk & (cover > 0)))
    cover = chart.enlarged((cover * region)[nearest(chart.visible)])
    alpha = np.rint(cover * 255 * (chart.texture[..., 3] / np.float32(255)) ** 2).astype(np.uint8)
    return Part(leg.name, alpha, chart.cells_with(alpha > 0), region, weights, copied=True)

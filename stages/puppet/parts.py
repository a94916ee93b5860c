"""Share the picture out among the body and its limbs, by dominant weight.

Parts overlap at each seam: the one behind goes on under the one in front, which fades out over
it. Both follow the same weights there, so no crack can open. Limbs that merely touch, away from
the trunk, let go of each other's weights and come apart.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter

from ..geometry.arrays import Floats, Indices, Mask
from ..geometry.mesh import segment_distances
from .chart import Chart
from .contacts import SQUARE, TRUNK_WEIGHT, components, find_joins, steps_from
from .cutout import nearest
from .model import Limb, Puppet, depth_of
from .sampling import smoothstep

# In body heights.
_UNDERLAP = 0.04
_FEATHER = 0.025
_LEAST_UNDERLAP = 1  # cells, so that filtering shows no line where limbs touch
_LEAST_CELLS = 12  # a smaller part stays with its neighbour
_SMOOTHING_STEPS = 4
_THIGH_FLARE = 0.7
_TWIN_WEIGHT = (0.08, 0.22)  # a completed leg fades in over this range of its twin's weight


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
    splitter = _Splitter(puppet, chart, weights)
    parts = {name: splitter.part(name) for name in splitter.regions}
    for leg in puppet.legs:
        twin = puppet.twin(leg)
        if leg.copied and twin and twin.name in parts:
            parts[leg.name] = _completed(puppet, chart, leg, twin, parts[twin.name])
    return sorted(parts.values(), key=lambda part: depth_of(part.name))


class _Splitter:
    def __init__(self, puppet: Puppet, chart: Chart, weights: Floats) -> None:
        self._puppet, self._chart, self._weights = puppet, chart, weights
        self._slots = _slots_of_bones(puppet)
        self._names = sorted(set(self._slots) - set(puppet.copied_legs), key=depth_of)
        self._legs = {leg.name: leg for leg in puppet.legs}
        self._height = puppet.height / chart.cell / chart.texel
        self._labels = _grow(chart.visible, self._seeds())
        self._in_body = self._labels == self._names.index("body")
        self.regions = {
            self._names[label]: chart.visible & (self._labels == label)
            for label in np.unique(self._labels)
        }
        self._joins = find_joins(puppet, self.regions, weights, self._height)

    def part(self, name: str) -> Part:
        own, leg = self.regions[name], self._legs.get(name)
        to_limbs = self._joins.to_body if name == "body" else self._joins.between_limbs
        joined = np.where(self._in_body, self._joins.to_body, to_limbs)
        twin = self._puppet.twin(leg) if leg else None
        cover = own * 1.0
        if leg and twin and leg.end in self._joins.layered:
            joined[self.regions[twin.name]] = 0
            loose = np.where(self._in_body, leg.side == "far", 1 - joined)
            cover = np.maximum(cover, self._around_bones(leg) * smoothstep(loose, 0.3, 0.8))
        elif leg and twin and leg.side == "far" and twin.name in self.regions:
            # Below the crotch it goes on behind its twin, or it would be half as wide there.
            hidden = self.regions[twin.name] * smoothstep(1 - joined, 0.3, 0.8)
            cover = np.maximum(cover, self._around_bones(leg) * hidden)
        start = own | ((cover == 1) & self._chart.visible & ~self._in_body)
        cover = np.maximum(cover, self._overlap(name, start, joined))
        mine = self._labels == self._names.index(name)
        mine = np.kron(mine, np.ones((self._chart.cell,) * 2, bool))
        alpha = np.where(mine, self._chart.texture[..., 3], _borrowed(self._chart, cover))
        cells = self._chart.cells_with(alpha > 0)
        return Part(name, alpha, cells, own, self._kept_weights(name, to_limbs))

    def _seeds(self) -> Indices:
        """Label each part's main patch, and leave -1 elsewhere. A leg's is the one with its paw."""
        members = np.equal.outer(self._slots, self._names)  # (b, parts)
        strongest = _smoothed(self._weights @ members, self._chart.visible).argmax(axis=-1)
        seeds = np.full(strongest.shape, -1)
        for label, name in enumerate(self._names):
            leg = self._legs.get(name)
            worth = self._weights[..., leg.foot] + 1e-3 if leg else None
            patch = _best_patch(self._chart.visible & (strongest == label), worth)
            if patch.sum() >= _LEAST_CELLS:
                seeds[patch] = label
        if (seeds < 0).all():
            seeds[self._chart.visible] = self._names.index("body")
        return seeds

    def _overlap(self, name: str, start: Mask, joined: Floats) -> Floats:
        """How much of each cell the part covers: under those in front, and over those behind."""
        reach = joined * self._height
        steps = steps_from(start, self._chart.visible, int(_UNDERLAP * reach.max()) + 3)
        under = np.maximum(_UNDERLAP * reach, _LEAST_UNDERLAP) + 1 - steps
        over = 1 - steps / (_FEATHER * reach + 1)
        return np.where(self._labels > self._names.index(name), under, over).clip(0, 1)

    def _around_bones(self, leg: Limb) -> Floats:
        """The least that a leg must cover, so that it is whole where another limb crossed it."""
        puppet, chart = self._puppet, self._chart
        radius = min(leg.radius, 1.3 * min(other.radius for other in puppet.legs))
        cells = np.moveaxis(np.indices(chart.visible.shape, float)[::-1], 0, -1)
        points, unit = puppet.to_view(chart.to_frame(cells)), chart.cell * chart.texel
        solid, margins = chart.cells_with(chart.texture[..., 3] == 255), []
        for bone, flare in ((puppet.bones[leg.upper], _THIGH_FLARE), (puppet.bones[leg.lower], 0)):
            distances, along = segment_distances(points, np.array(bone.start), np.array(bone.end))
            widths = radius / unit * (1 + flare * (1 - along))
            steps = steps_from(solid & (distances < unit), solid, int(widths.max()) + 2)
            in_sight = steps < distances / unit + 1  # of the bone, and not round a gap
            margins.append((widths - distances / unit) * in_sight)
        return np.max(margins, axis=0).clip(0, 1)

    def _layer_weights(self, name: str) -> Floats:
        """A layered far leg neither moves the parts in front of it nor follows them."""
        weights = self._weights.copy()
        for far in self._puppet.legs:
            near = self._puppet.twin(far)
            if far.side != "far" or far.end not in self._joins.layered or not near:
                continue
            if name == far.name:
                weights[..., far.bones] += weights[..., near.bones]
                weights[..., near.bones] = 0
                continue
            trunk, theirs = self._puppet.bones[far.upper].parent, weights[..., far.bones]
            held = weights[..., near.bones].sum(axis=-1, keepdims=True) + 1e-9
            share = held / (held + weights[..., [trunk]])
            weights[..., near.bones] += share * theirs
            weights[..., trunk] += ((1 - share) * theirs).sum(axis=-1)
            weights[..., far.bones] = 0
        return weights

    def _kept_weights(self, name: str, to_limbs: Floats) -> Floats:
        """Drop the weights of the bones that do not hold a part, in favour of its own."""
        weights = self._layer_weights(name)
        kept = weights.copy()
        for bone, slot in enumerate(self._slots):
            if slot != name:
                kept[..., bone] *= self._joins.to_body if slot == "body" else to_limbs
        leg = self._legs.get(name)
        if leg and (twin := self._puppet.twin(leg)):
            kept[..., leg.bones] += (weights - kept)[..., twin.bones]
        total = kept.sum(axis=-1, keepdims=True)
        # Under a neighbour that it only touches, a part may have no weight of its own left.
        edge = (kept / np.maximum(total, 1e-9))[nearest(self.regions[name] & (total[..., 0] > 0))]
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


def _smoothed(shares: Floats, visible: Mask) -> Floats:
    """Even out the saw teeth that the mesh's edges leave on a hard seam."""
    inside = visible[..., None]
    for _ in range(_SMOOTHING_STEPS):
        shares = uniform_filter(shares * inside, (3, 3, 1))
        shares /= np.maximum(shares.sum(axis=-1, keepdims=True), 1e-9)
    return shares


def _grow(visible: Mask, labels: Indices) -> Indices:
    """Give each unlabelled cell to a part that reaches it from inside, so each is one patch."""
    while True:
        spread = cv2.dilate(labels.astype(np.int16), SQUARE)
        reached = visible & (labels < 0) & (spread >= 0)
        if not reached.any():
            return labels[nearest(labels >= 0)]
        labels = np.where(reached, spread, labels)


def _best_patch(region: Mask, worth: Floats | None = None) -> Mask:
    patches = components(region)
    totals = np.bincount(patches[region], None if worth is None else worth[region], minlength=1)
    return region & (patches == totals.argmax())


def _borrowed(chart: Chart, cover: Floats) -> NDArray[np.uint8]:
    """The alpha of a part over another's texels. A soft edge is left to its owner to draw."""
    solidity = (chart.texture[..., 3] / np.float32(255)) ** 4
    return np.rint(chart.enlarged(cover[nearest(chart.visible)]) * 255 * solidity).astype(np.uint8)


def _completed(puppet: Puppet, chart: Chart, leg: Limb, near: Limb, original: Part) -> Part:
    """The near leg again, on the far leg's bones, reaching well up behind the trunk."""
    weights = original.weights.copy()
    weights[..., leg.bones], weights[..., near.bones] = original.weights[..., near.bones], 0
    cover = smoothstep(weights[..., leg.bones].sum(axis=-1), *_TWIN_WEIGHT)
    by_trunk = weights[..., puppet.bones[leg.upper].parent] > TRUNK_WEIGHT
    patches = original.own | (chart.visible & by_trunk & (cover > 0))
    # Far from the leg its weights mean nothing, and can mark a larger patch than the leg itself.
    region = _best_patch(patches, original.own.astype(float))
    alpha = _borrowed(chart, cover * region)
    return Part(leg.name, alpha, chart.cells_with(alpha > 0) | region, region, weights, copied=True)

"""Deform keys that keep a joint from folding through itself, as an animator would add them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..geometry.arrays import Floats
from ..poses.posture import Posture, flipped_share, skin, skin_matrices
from ..puppet.model import Puppet
from .rig import Spec, to_bone_spaces
from .untangle import untangler

_ALLOWED_FLIPS = 0.0025  # of the mesh's area
_UNSEEN = 0.0015  # of the body's height; a smaller offset is not worth its bytes
_DENT = 0.01  # of the body's height; offsets this large must not linger where nothing flips
_DECIMALS = 2


def corrective_deforms(
    label: str, puppet: Puppet, times: Floats, postures: Sequence[Posture]
) -> list[Spec]:
    """Return a motion spec's deform timelines, or none if skinning alone flips next to nothing."""
    keyed = _Corrections(puppet, times, postures).keyed()
    timelines = []
    for piece, (first, last) in zip(puppet.pieces, pairwise(puppet.first_vertices), strict=True):
        keys = [
            _key(times[index], to_bone_spaces(puppet, offsets[first:last])[piece.weights > 0])
            for index, offsets in keyed.items()
        ]
        # Of a run of keys at the setup shape, only the ends matter.
        needed = [
            key
            for index, key in enumerate(keys)
            if any("vertices" in near for near in keys[max(index - 1, 0) : index + 2])
        ]
        if needed:
            attachment = f"{label}/{piece.name}"
            timelines.append({"slot": piece.name, "attachment": attachment, "keys": needed})
    return timelines


class _Corrections:
    """Offsets are (n, b, 2): each influence's own, in view space before its bone moves."""

    def __init__(self, puppet: Puppet, times: Floats, postures: Sequence[Posture]) -> None:
        self._puppet, self._times = puppet, times
        self._matrices = [skin_matrices(puppet, posture) for posture in postures]
        self._skinned = [skin(puppet.vertices, puppet.weights, m) for m in self._matrices]
        self._flips = np.array([self._flipped(posed) for posed in self._skinned])

    def keyed(self) -> dict[int, Floats]:
        """Key the worst sample between two keys, until every sample plays cleanly."""
        if self._flips.max() <= _ALLOWED_FLIPS:
            return {}
        last = len(self._times) - 1
        keys = {index: self._offsets(index) for index in (0, last)}
        spans = [(0, last)]
        while spans:
            start, end = spans.pop()
            faults = [self._fault(keys, start, index, end) for index in range(start + 1, end)]
            if max(faults, default=0) > 1:
                worst = start + 1 + int(np.argmax(faults))
                keys[worst] = self._offsets(worst)
                spans += [(start, worst), (worst, end)]
        return dict(sorted(keys.items()))

    def _offsets(self, index: int) -> Floats:
        posed = self._skinned[index]
        moved = (
            np.zeros_like(posed) if self._clean(index) else untangler(self._puppet)(posed) - posed
        )
        moved[np.hypot(*moved.T) < _UNSEEN * self._puppet.height] = 0
        return np.einsum("bij,nj->nbi", np.linalg.inv(self._matrices[index][:, :, :2]), moved)

    def _fault(self, keys: dict[int, Floats], start: int, index: int, end: int) -> float:
        """How badly a sample plays between two keys. Up to 1 is good enough."""
        share = (self._times[index] - self._times[start]) / (self._times[end] - self._times[start])
        offsets = (keys[start] + (keys[end] - keys[start]) * share) * self._puppet.weights[
            ..., None
        ]
        linear = self._matrices[index][:, :, :2].transpose(0, 2, 1).reshape(-1, 2)
        moved = offsets.reshape(len(offsets), -1) @ linear
        dent = np.abs(moved).max() / (_DENT * self._puppet.height) if self._clean(index) else 0
        return max(self._flipped(self._skinned[index] + moved) / _ALLOWED_FLIPS, dent)

    def _clean(self, index: int) -> bool:
        return self._flips[index] <= _ALLOWED_FLIPS / 2

    def _flipped(self, posed: Floats) -> float:
        return flipped_share(self._puppet.vertices, posed, self._puppet.triangles)


def _key(time: float, offsets: Floats) -> Spec:
    """`offsets` is one pair per influence. Only the run from the first to the last used is kept."""
    offsets = offsets.round(_DECIMALS) + 0.0
    used = np.flatnonzero(offsets.any(axis=1))
    if not len(used):
        return {"t": float(time)}
    run = offsets[used[0] : used[-1] + 1].ravel().tolist()
    return {"t": float(time), "offset": 2 * int(used[0]), "vertices": run}

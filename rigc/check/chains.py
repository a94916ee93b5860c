"""Which limb is to blame: drift and error, shared among the chains of the candidate's bones."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ..runtime import Skeleton
from .drift import NOBODY


def find_chains(skeleton: Skeleton) -> list[dict[str, Any]]:
    """Cut the tree of bones at its forks, and return the pieces that carry slots."""
    children, names = Counter(skeleton.parents), list(skeleton.bones)
    heads: list[int] = []
    members: dict[int, list[str]] = {}
    for bone, parent in enumerate(skeleton.parents):
        heads.append(heads[parent] if parent >= 0 and children[parent] == 1 else bone)
        members.setdefault(heads[bone], []).append(names[bone])
    chains: dict[int, dict[str, Any]] = {}
    for bone, slot in sorted(zip(skeleton.slot_bones, skeleton.slots, strict=True)):
        blank = {"name": names[bone], "bones": members[heads[bone]], "slots": []}
        chains.setdefault(heads[bone], blank)["slots"].append(slot)
    return list(chains.values())


class Blame:
    """Running totals over a set's frames."""

    def __init__(self, chains: Sequence[dict[str, Any]]) -> None:
        self._names = [chain["name"] for chain in chains]
        self._chain_of = {slot: i for i, chain in enumerate(chains) for slot in chain["slots"]}
        self._errors, self._pixels = np.zeros(len(chains)), np.zeros(len(chains))
        self._drifts: list[list[tuple[float, str, int]]] = [[] for _ in chains]

    def add_pixels(
        self,
        slots: Sequence[str],
        owners: NDArray[np.int32],
        errors: NDArray[np.float64],
        theirs: NDArray[np.bool_],
    ) -> None:
        """Count each pixel towards the chain that draws it, or else draws nearest to it."""
        if (owners == NOBODY).all():
            return
        nearest = ndimage.distance_transform_edt(
            owners == NOBODY, return_distances=False, return_indices=True
        )
        chains = np.array([self._chain_of[slot] for slot in slots])[owners[tuple(nearest)]]
        self._errors += np.bincount(chains.ravel(), errors.ravel(), len(self._names))
        self._pixels += np.bincount(chains[theirs], minlength=len(self._names))

    def add_drift(self, slot: str, drift: float, frame: int) -> None:
        self._drifts[self._chain_of[slot]].append((drift, slot, frame))

    def to_json(self) -> list[dict[str, Any]]:
        rows = []
        for index, (name, drifts) in enumerate(zip(self._names, self._drifts, strict=True)):
            worst = max(drifts, key=lambda each: each[0], default=(None, None, None))
            rows.append(
                {
                    "chain": name,
                    "errorShare": float(self._errors[index] / (self._errors.sum() or 1)),
                    "referencePixels": int(self._pixels[index]),
                    "meanDrift": float(np.mean([each[0] for each in drifts])) if drifts else None,
                    **dict(
                        zip(("worstDrift", "worstDriftSlot", "worstDriftFrame"), worst, strict=True)
                    ),
                }
            )
        return rows

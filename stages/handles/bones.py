"""Choosing a parent for a new handle."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from ..model.anatomy import Handle


def nearest_bone(
    handles: Iterable[Handle], joints: Mapping[str, ArrayLike], point: ArrayLike
) -> Handle:
    def distance(bone: Handle) -> float:
        start, end = (np.asarray(joints[joint]) for joint in bone.joints)
        return float(np.linalg.norm(np.linspace(start, end, 50) - np.asarray(point), axis=1).min())

    return min((handle for handle in handles if handle.kind == "bone"), key=distance)

"""Checks of a clip's feet against the ground, and of its legs against the picture's."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..geometry.arrays import Points
from ..geometry.complex_points import Complex, as_complex
from .exposure import Exposure
from .findings import Finding
from .playback import Instant
from .rest import Rest


def feet(rest: Rest, shots: Sequence[Exposure], walks: bool, allowance: float) -> Iterator[Finding]:
    """Yield how far each foot sinks and, in a gait, how far it stays from ever landing."""
    for leg in rest.limbs("leg"):
        soles = [(_sole(shot, leg.name), shot) for shot in shots if _shows(shot, leg.name)]
        if soles:
            sole, shot = min(soles, key=lambda pair: pair[0][0, 1])
            clearance = float(sole[0, 1]) / rest.height
            if clearance < 0 or walks:
                kind = "sink" if clearance < 0 else "float"
                yield Finding(
                    kind, abs(clearance), leg.name, shot.moment, sole, allowance=allowance
                )


def _shows(shot: Exposure, slot: str) -> bool:
    return slot in shot.slots and bool(shot.slots[slot].any())


def _sole(shot: Exposure, slot: str) -> Points:
    """Return the middle of a slot's lowest row, in view space: (1, 2)."""
    row = np.flatnonzero(shot.slots[slot].any(axis=1))[-1]
    return shot.in_view(np.array([[np.median(np.flatnonzero(shot.slots[slot][row])), row]]))


def unfolded(rest: Rest, shots: Sequence[Exposure]) -> Iterator[Finding]:
    """Yield how far a gait keeps each leg's most turned joint from its bend in the picture."""
    for leg in rest.limbs("leg"):
        if len(rest.bones[leg]) > 1:
            pictured = _bends(rest.setup, rest.bones[leg])
            turns = np.angle([_bends(shot.moment, rest.bones[leg]) / pictured for shot in shots])
            typical = np.abs(np.median(turns, axis=0))
            joint = rest.setup.bone(rest.bones[leg][typical.argmax() + 1])[None, :, 2]
            yield Finding("unfolded", float(np.degrees(typical.max())), leg.name, rest.setup, joint)


def _bends(moment: Instant, bones: Sequence[str]) -> Complex:
    """Return each bone's direction over its parent's."""
    directions = as_complex(np.array([moment.bone(bone)[:, 0] for bone in bones]))
    return directions[1:] / directions[:-1]

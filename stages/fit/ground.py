"""Part the subject's way over the ground from its pose, and from the camera's own moves.

Lengths here are the body's own: working pixels before a pose's scale.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d, grey_opening

from ..geometry.arrays import Floats, Mask
from ..geometry.complex_points import Complex, as_complex
from .body import SCALE, SIZE, Body
from .take import Take

LONGEST_JUMP = 1.0  # seconds; a rise that lasts longer is the ground's
GROUND_SMOOTHING, SHAKE_SMOOTHING = 0.35, 0.03  # seconds
MAX_TILT = np.radians(8)  # a steeper floor is the camera looking down, not leaning
LEAST_RUN = 0.4 * SIZE  # over which a slope can be told


def levelled(body: Body, take: Take, poses: Floats, explained: Mask) -> tuple[Floats, float]:
    """Turn poses until the ground is level. Also returns the footage's tilt.

    The ground runs from the hind feet to the forefeet or, on one pair, the way that the body goes.
    """
    legs = body.skeleton.legs
    fore = np.array([leg.plan.girdle == "front" for leg in legs], bool)
    along = _path(take, poses, explained)[-1]
    if fore.any() and not fore.all():
        feet = body.ends(poses[explained])[:, [leg.bones[-1] for leg in legs]]
        hind, front = (
            complex(pair.real.mean(), np.quantile(pair.imag, 0.2))
            for pair in (feet[:, ~fore], feet[:, fore])
        )
        along = front - hind
    if not legs or body.character.head_on or abs(along.real) < LEAST_RUN:
        return poses, 0.0
    tilt = float(np.clip(np.arctan(along.imag / along.real), -MAX_TILT, MAX_TILT))
    level = poses.copy()
    level[:, body.turns[0]] -= tilt
    return level, tilt


def root_motion(body: Body, take: Take, poses: Floats, explained: Mask) -> tuple[Floats, Floats]:
    """Return the x travelled past the scenery, and the rise that grounds each pose: (k,) each."""
    path = _path(take, poses, explained)
    spacing = float(np.diff(take.times).mean())
    lowest = np.array([body.shape(pose).imag.min() for pose in poses])
    rise = _blur(path.imag, SHAKE_SMOOTHING / spacing)
    return _blur(path.real, SHAKE_SMOOTHING / spacing), rise - _floor(rise + lowest, spacing)


def _path(take: Take, poses: Floats, explained: Mask) -> Complex:
    moves = np.diff(as_complex(poses[:, :SCALE])) - [move.scenery for move in take.moves]
    moves *= (explained[1:] & explained[:-1]) / np.exp(poses[1:, SCALE])
    return np.append(0, np.cumsum(moves))


def _floor(soles: Floats, spacing: float) -> Floats:
    """The height of the ground under the lowest point's (k,), which jumps take off it."""
    slope = np.linspace(soles[0], soles[-1], len(soles))
    floor = slope + grey_opening(soles - slope, int(LONGEST_JUMP / spacing) | 1, mode="nearest")
    return _blur(floor, GROUND_SMOOTHING / spacing)


def _blur(values: Floats, sigma: float) -> Floats:
    """Smooth without flattening a steady slope at the ends."""
    slope = np.linspace(values[0], values[-1], len(values))
    return slope + gaussian_filter1d(values - slope, sigma, mode="nearest")

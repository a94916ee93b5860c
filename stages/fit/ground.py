"""Part the subject's way over the ground from its pose, and from the camera's own moves.

Lengths here are the body's own: working pixels before a pose's scale.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d, grey_opening
from scipy.signal import find_peaks

from ..geometry.arrays import Floats, Mask
from ..poses.figure import Figure
from ..poses.stance import leg_length
from .body import SCALE, SIZE, Body
from .samples import Complex
from .take import Take

LONGEST_JUMP = 1.0  # seconds; a rise that lasts longer is the ground's
GROUND_SMOOTHING, SPEED_SMOOTHING, SHAKE_SMOOTHING = 0.35, 0.08, 0.03  # seconds
PLANTED = 0.025 * SIZE  # above its usual height, a foot soon stops counting as down
MAX_TILT = np.radians(8)  # a steeper floor is the camera looking down, not leaning
MIN_STEP = 0.15  # leg lengths


def levelled(body: Body, poses: Floats, explained: Mask) -> tuple[Floats, float]:
    """Turn poses until fore and hind feet share one floor. Also returns the footage's tilt."""
    ends = np.array([leg.end for leg in body.puppet.legs])
    if len(set(ends)) < 2 or Figure(body.puppet).head_on:
        return poses, 0.0
    feet = _feet(body, poses[explained])
    hind, front = (
        complex(pair.real.mean(), np.quantile(pair.imag, 0.2))
        for pair in (feet[:, ends == "hind"], feet[:, ends == "front"])
    )
    tilt = float(np.clip(np.angle((front - hind) * body.puppet.forward), -MAX_TILT, MAX_TILT))
    level = poses.copy()
    level[:, body.turns[0]] -= tilt
    return level, tilt


def root_motion(body: Body, take: Take, poses: Floats, explained: Mask) -> tuple[Floats, Floats]:
    """Return the x travelled and the height that sets each pose on the ground: (k,) each."""
    origins = poses[:, 0] + 1j * poses[:, 1]
    moves = np.diff(origins) - [move.scenery for move in take.moves]
    moves *= (explained[1:] & explained[:-1]) / np.exp(poses[1:, SCALE])
    path = np.append(0, np.cumsum(moves))
    spacing = float(np.diff(take.times).mean())
    lowest = np.array([body.shape(pose).imag.min() for pose in poses])
    rise = _blur(path.imag, SHAKE_SMOOTHING / spacing)
    rise -= _floor(rise + lowest, spacing)
    if not body.puppet.legs or Figure(body.puppet).head_on:
        return _blur(path.real, SHAKE_SMOOTHING / spacing), rise
    feet = _feet(body, poses) + 1j * rise[:, None]
    speed = gaussian_filter1d(_speed_over(feet, take.times), SPEED_SMOOTHING / spacing)
    return np.append(0, np.cumsum(speed * np.diff(take.times))), rise


def footsteps(body: Body, times: Floats, poses: Floats, loop: bool) -> list[tuple[float, str]]:
    """A foot lands when it is furthest ahead of the body."""
    puppet, steps = body.puppet, []
    for leg, ahead in zip(puppet.legs, _feet(body, poses).real.T * puppet.forward, strict=True):
        least = MIN_STEP * leg_length(puppet, leg) * body.zoom
        peaks = find_peaks(np.tile(ahead[:-1], 3) if loop else ahead, prominence=least)[0]
        landings = set(peaks % (len(ahead) - 1))
        steps += [(float(times[index]), leg.name) for index in landings]
    return sorted(steps)


def _feet(body: Body, poses: Floats) -> Complex:
    return np.array([body.ends(pose)[[leg.foot for leg in body.puppet.legs]] for pose in poses])


def _speed_over(feet: Complex, times: Floats) -> Floats:
    """The speed at which the planted feet stand still, which no camera move can disturb."""
    speeds = -np.diff(feet.real, axis=0) / np.diff(times)[:, None]
    heights = np.maximum(feet.imag - np.quantile(feet.imag, 0.3, axis=0), 0)
    down = 1 / (1 + (np.maximum(heights[1:], heights[:-1]) / PLANTED) ** 4)
    nearby = [np.s_[max(index - 2, 0) : index + 3] for index in range(len(speeds))]
    return np.array([_agreed(speeds[frames], down[frames]) for frames in nearby])


def _agreed(speeds: Floats, weights: Floats) -> float:
    """A foot that skims the ground as it swings is outvoted, and then left out of the vote."""
    speed = np.quantile(speeds, 0.5, weights=weights, method="inverted_cdf")
    weights = weights / (1 + ((speeds - speed) / (0.3 * abs(speed) + 1e-6)) ** 4)
    return float(np.quantile(speeds, 0.5, weights=weights, method="inverted_cdf"))


def _floor(soles: Floats, spacing: float) -> Floats:
    """The height of the ground under the lowest point's (k,), which jumps take off it."""
    slope = np.linspace(soles[0], soles[-1], len(soles))
    floor = slope + grey_opening(soles - slope, int(LONGEST_JUMP / spacing) | 1, mode="nearest")
    return _blur(floor, GROUND_SMOOTHING / spacing)


def _blur(values: Floats, sigma: float) -> Floats:
    """Smooth without flattening a steady slope at the ends."""
    slope = np.linspace(values[0], values[-1], len(values))
    return slope + gaussian_filter1d(values - slope, sigma, mode="nearest")

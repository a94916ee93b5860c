"""Give one subject's captured motion to another, by role.

Feet are carried over as places, not angles, in proportion to the legs' length, so that they stay
planted on a body of any build. Everything else is carried over as a change of angle.
"""

from dataclasses import replace
from statistics import fmean

import numpy as np

from ..geometry.arrays import Floats
from ..poses.pose import Pose
from ..poses.posture import Posture, articulate
from ..poses.solve import solve
from ..poses.stance import leg_length, stance_of
from ..puppet.model import Puppet
from .clip import CapturedClip

_DOWN = 0.3  # a foot is on the ground for at least this share of the time


def retarget(clip: CapturedClip, source: Puppet, target: Puppet, view: str) -> CapturedClip:
    """Both puppets have the same kind of body. Roles that either lacks stay still."""
    ratio = _reach(target) / _reach(source)
    angles = _angle_changes(clip, source)
    rise = _from_usual(clip, np.array([posture.origins[0, 1] for posture in clip.postures])) * ratio
    if target.body == "generic":
        postures = _by_name(angles, rise, target)
    else:
        poses = _by_role(clip, source, target, ratio, angles, rise)
        postures = [solve(target, pose) for pose in poses]
    legs = {leg.name for leg in target.legs}
    steps = [step for step in clip.footsteps if step[1] in legs]
    return replace(clip, view=view, postures=postures, travel=clip.travel * ratio, footsteps=steps)


def _reach(puppet: Puppet) -> float:
    return fmean([leg_length(puppet, leg) for leg in puppet.legs] or [puppet.height / 2])


def _from_usual(clip: CapturedClip, values: Floats) -> Floats:
    """The picture of the other subject stands for a loop's average, or for another clip's start."""
    return values - (values[:-1].mean(axis=0) if clip.loop else values[0])


def _angle_changes(clip: CapturedClip, source: Puppet) -> dict[str, Floats]:
    """Each bone's turn in its parent, in degrees, as if the subject faced right."""
    turns = _from_usual(clip, np.array([posture.turns for posture in clip.postures]))
    return {
        bone.name: source.forward * (turns[:, i] - (turns[:, bone.parent] if i else 0))
        for i, bone in enumerate(source.bones)
    }


def _by_name(angles: dict[str, Floats], rise: Floats, target: Puppet) -> list[Posture]:
    turns = np.transpose([angles.get(bone.name, 0 * rise) for bone in target.bones])
    return [
        articulate(target, row * target.forward, (0, height))
        for row, height in zip(turns, rise, strict=True)
    ]


def _by_role(
    clip: CapturedClip,
    source: Puppet,
    target: Puppet,
    ratio: float,
    angles: dict[str, Floats],
    rise: Floats,
) -> list[Pose]:
    def angle(bone: str) -> Floats:
        return angles.get(bone, 0 * rise)

    step, lift = _foot_paths(clip, source, ratio)
    for leg, footing in stance_of(target).feet.items():
        if leg in step:
            step[leg] += footing.centre - footing.ankle.real
    # The solver pitches a trunk about its middle, where the fit turns it about the hip.
    middle = rise + np.radians(angle("back")) * target.bones[0].length / 2
    channels = {
        "rise": middle / target.height,
        "pitch": angle("back"),
        "neck": angle("neck") + angle("back") / 2,
        "head": angle("head"),
        "tail": -angle("tail") - angle("tail_end"),
        "lean": -angle("hips") - angle("chest"),
    }
    return [
        Pose(
            stand=1,
            step={leg: x[i] / target.height for leg, x in step.items()},
            lift={leg: y[i] / target.height for leg, y in lift.items()},
            arms={arm: angle(f"{arm}_upper")[i] for arm in ("arm_near", "arm_far")},
            **{name: values[i] for name, values in channels.items()},
        )
        for i in range(len(rise))
    ]


def _foot_paths(
    clip: CapturedClip, source: Puppet, ratio: float
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """How far each ankle is ahead of its pair's usual place, and how far off the ground."""
    origins = np.array([posture.origins for posture in clip.postures]) * (source.forward, 1) * ratio
    step, lift = {}, {}
    for leg in source.legs:
        pair = [other.foot for other in source.legs if other.end == leg.end]
        x, y = origins[:, leg.foot].T
        step[leg.name] = x - origins[:, pair, 0].mean()
        lift[leg.name] = np.maximum(y - np.quantile(y, _DOWN), 0)
    return step, lift

"""Take a gait from one subject's captured motion, and give it to another, chain by chain.

Feet are carried over as places, not angles, in proportion to the legs' length, so that they stay
planted on a body of any build. Everything else is carried over as a change of angle, by how far
along its chain each bone lies.
"""

from statistics import fmean
from typing import Any

import numpy as np

from ..geometry.arrays import Floats, Mask
from ..geometry.complex_points import Complex, as_complex
from ..model.character import Character
from ..model.kinematics import Posture, articulate, local_rotations, local_shifts, posed_tails
from ..model.motion import Motion
from ..model.skeleton import BoneChain
from ..poses.pose import Pose
from ..poses.solve import solve
from .gait import VERSION, CapturedGait, GaitChain, GaitLeg
from .planting import SLIDE, STRAIGHTEST, feet_of, moved, with_feet_at, with_footsteps

MAX_LOWERING = 0.2  # leg lengths


def gait_of(character: Character, motion: Motion) -> CapturedGait:
    """Return a motion as changes from its usual posture: a loop's mean, or another's first."""
    skeleton, forward, unit = character.skeleton, character.forward, _leg_length(character)

    def change(values: Any) -> Any:
        return values - (values[:-1].mean(axis=0) if motion.loop else values[0])

    turns = forward * np.degrees(motion.postures.turns)
    middle = change(_trunk_middle(character, motion.postures)) / unit
    feet = feet_of(character, motion.postures) / unit
    ahead = forward * (feet.real - _pair_means(character, feet.real.mean(axis=0)))
    legs = {}
    for index, leg in enumerate(skeleton.legs):
        planted = np.asarray(motion.contacts)[:, index]
        bends = np.diff(turns[:, leg.bones[:-1]]) * [each.bend for each in leg.segments[1:-1]]
        legs[leg.name] = GaitLeg(
            ahead=_listed(ahead[:, index], 4),
            lift=_listed(np.maximum(_from_planted(feet[:, index].imag, planted), 0) * ~planted, 4),
            roll=_listed(_from_planted(turns[:, leg.bones[-1]], planted), 2),
            bends=_listed(_from_planted(bends, planted).T, 2),
            planted=planted.tolist(),
        )
    return CapturedGait(
        version=VERSION,
        body=character.plan.name,
        loop=motion.loop,
        times=_listed(motion.times, 6),
        travel=_listed(forward * np.asarray(motion.travel)[:, 0] / unit, 4),
        surge=_listed(forward * middle.real, 4),
        rise=_listed(middle.imag, 4),
        chains={
            chain.name: GaitChain(
                lengths=_listed(np.maximum(skeleton.lengths[chain.bones] / unit, 1e-4), 4),
                turns=_listed(change(turns[:, chain.bones]).T, 2),
            )
            for chain in skeleton.chains
            if chain.role != "leg"
        },
        legs=legs,
    )


def retarget(gait: CapturedGait, character: Character) -> Motion:
    """Return a gait as played from the character's stance. Chains that it lacks stay still."""
    forward, unit, count = character.forward, _leg_length(character), len(gait.times)
    standing = solve(character, Pose(stand=1))
    postures = _turned(gait, character, standing)
    offsets = unit * (forward * np.array(gait.surge) + 1j * np.array(gait.rise))
    offsets += _trunk_middle(character, standing) - _trunk_middle(character, postures)
    postures = moved(postures, offsets)
    stance = feet_of(character, standing)
    feet, contacts = np.tile(stance, (count, 1)), np.zeros((count, len(stance)), bool)
    centres = _pair_means(character, stance.real) + 1j * stance.imag
    for index, leg in enumerate(character.skeleton.legs):
        if own := gait.legs.get(leg.name):
            path = forward * np.array(own.ahead) + 1j * np.array(own.lift)
            feet[:, index], contacts[:, index] = centres[index] + unit * path, own.planted
    lowering = min(_shortfall(character, postures, feet, contacts), MAX_LOWERING * unit)
    postures = with_feet_at(character, moved(postures, np.full(count, -1j * lowering)), feet, 0)
    travel = np.outer(np.subtract(gait.travel, gait.travel[0]), (forward * unit, 0))
    return with_footsteps(
        character, Motion(np.array(gait.times), postures, gait.loop, contacts, travel)
    )


def _turned(gait: CapturedGait, character: Character, standing: Posture) -> Posture:
    skeleton, count = character.skeleton, len(gait.times)
    changes = np.zeros((count, len(skeleton)))
    for bone, chain in enumerate(skeleton.owners):
        if bone not in chain.bones or chain.name not in gait.chains | gait.legs:
            changes[:, bone] = changes[:, skeleton.parents[bone]]
        elif bone == chain.bones[0]:
            changes[:, chain.bones] = _chain_turns(gait, chain, skeleton.lengths[chain.bones])
    rotations = local_rotations(skeleton, standing.turns + character.forward * np.radians(changes))
    stretch = np.tile(standing.stretch, (count, 1, 1))
    return articulate(skeleton, rotations, local_shifts(skeleton, standing), stretch)


def _chain_turns(gait: CapturedGait, chain: BoneChain, lengths: Floats) -> Floats:
    """Each bone's turn in degrees, facing right: (k, bones)."""
    turns = np.zeros((len(gait.times), len(lengths)))
    if chain.role == "leg" and (leg := gait.legs.get(chain.name)):
        # Hinges are matched from the ankle up. IK then swings the leg and adjusts them.
        for hinge, bends in zip(range(len(lengths) - 2, 0, -1), leg.bends[::-1], strict=False):
            turns[:, hinge:] += chain.segments[hinge].bend * np.array(bends)[:, None]
        turns[:, -1] = leg.roll
    elif lent := gait.chains.get(chain.name):
        ours, theirs = ((np.cumsum(a) - np.divide(a, 2)) / sum(a) for a in (lengths, lent.lengths))
        turns[:] = [np.interp(ours, theirs, row) for row in np.transpose(lent.turns)]
    return turns


def _shortfall(character: Character, postures: Posture, feet: Complex, planted: Mask) -> float:
    """How far the body must be lowered for every planted foot to be within reach."""
    skeleton, joints = character.skeleton, as_complex(postures.origins)
    moves, most = feet - feet_of(character, postures), 0.0
    for leg, move, down in zip(skeleton.legs, moves.T, planted.T, strict=True):
        chord = joints[:, leg.bones[-1]] + move - joints[:, leg.bones[0]]
        longest = (
            STRAIGHTEST * skeleton.lengths[leg.bones[:-1]].sum() + 2 * SLIDE * character.height
        )
        drop = np.sqrt(np.maximum(longest**2 - chord.real**2, 0))
        most = float((-chord.imag - drop).max(where=down, initial=most))
    return most


def _leg_length(character: Character) -> float:
    lengths = [character.skeleton.lengths[leg.bones[:-1]].sum() for leg in character.skeleton.legs]
    return fmean(lengths or [character.height / 2])


def _trunk_middle(character: Character, postures: Posture) -> Complex:
    joints = as_complex(postures.origins + posed_tails(character.skeleton, postures)) / 2
    return joints[..., character.skeleton.trunk.bones].mean(axis=-1)


def _pair_means(character: Character, values: Floats) -> Floats:
    pairs = np.array([leg.plan.pair for leg in character.skeleton.legs])
    return np.array([values[pairs == pair].mean() for pair in pairs])


def _from_planted(values: Floats, planted: Mask) -> Floats:
    return values - np.median(values[planted] if planted.any() else values, axis=0)


def _listed(values: Floats, decimals: int) -> Any:
    return (values.round(decimals) + 0.0).tolist()

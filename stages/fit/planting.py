"""Lock a captured motion's planted feet to the ground, and make its travel true to them."""

from dataclasses import replace

import numpy as np

from ..geometry.arrays import Floats, Mask
from ..geometry.complex_points import Complex, as_complex, as_points
from ..geometry.easing import lerp
from ..model.character import Character
from ..model.ik import hinges_of, reach, span
from ..model.kinematics import Posture, articulate, local_rotations, local_shifts, posed_tails
from ..model.motion import FOOTSTEP, Event, Motion
from ..model.skeleton import BoneChain
from .contacts import at_samples, body_path, find_contacts, stances, without_toe_ups

# In body heights.
SLIDE = 0.015  # of a leg's top, before its hinges bend: a straight knee snaps at the least change
CLEARANCE = 0.015  # under a swinging foot
CLEAR_WITHIN = 0.02  # of where it leaves or lands
LEAST_STEP = 0.06
STRAIGHTEST = 0.985  # of its bones' length, past which IK does not straighten a leg


def feet_of(character: Character, postures: Posture) -> Complex:
    """Return where each leg ends: (..., legs)."""
    tails = as_complex(posed_tails(character.skeleton, postures))
    return tails[..., [leg.bones[-1] for leg in character.skeleton.legs]]


def lock_feet(character: Character, motion: Motion) -> Motion:
    """Return the motion with its contacts found, and each foot at one place through each of them.

    Travel then comes from the feet. Without legs, seen head on, or never on the ground, the motion
    keeps the travel that it came with.
    """
    feet, times, count = feet_of(character, motion.postures), motion.times, len(motion.times)
    motion = replace(motion, contacts=np.zeros(feet.shape, bool))
    if not feet.size or character.head_on:
        return motion
    feet, own = feet / character.height, slice(0, count)
    if motion.loop:  # two more cycles on each side, so that no contact is cut at the seam
        own = np.s_[2 * count - 2 : 3 * count - 2]
        feet = feet[np.arange(5 * count - 4) % (count - 1)]
        times = np.append(0, np.cumsum(np.tile(np.diff(times), 5)))
    through = find_contacts(feet, times)
    if through.any():
        through = without_toe_ups((feet + body_path(feet, times, through)[:, None]).imag, through)
    if not through.any():
        return motion
    planted, path = at_samples(through), body_path(feet, times, through)
    if motion.loop:
        drift = (path[own][-1] - path[own][0]) / motion.duration
        # It ends at the height that it began at, and goes nowhere if a foot never lifts.
        path -= times * (drift if planted[own].all(axis=0).any() else 1j * drift.imag)
    travel = path.real
    held = np.transpose([_held(*leg) for leg in zip(feet.T + path, planted.T, strict=True)])
    targets = character.height * (held - travel[:, None])[own].astype(complex)
    postures = moved(motion.postures, character.height * (path - travel)[own].astype(complex))
    postures = with_feet_at(character, postures, targets, SLIDE * character.height)
    if motion.loop:
        postures = postures[np.arange(count) % (count - 1)]
    travel = as_points(character.height * (travel[own] - travel[own][0]) + 0j)
    return replace(motion, postures=postures, contacts=planted[own], travel=travel)


def with_feet_at(character: Character, postures: Posture, feet: Complex, slide: float) -> Posture:
    """Return postures (k,) with each leg's end at `feet` (k, legs), and no bone's length changed.

    A foot keeps its direction. A leg swings, its top slides up to `slide`, and its hinges do the
    rest. What they cannot reach, the top slides too.
    """
    skeleton = character.skeleton
    rotations, shifts = local_rotations(skeleton, postures.turns), local_shifts(skeleton, postures)
    for leg, move in zip(skeleton.legs, (feet - feet_of(character, postures)).T, strict=True):
        directions = (skeleton.angles + postures.turns)[:, leg.bones[:-1]]
        lengths = skeleton.lengths[leg.bones[:-1]]
        chord = np.exp(1j * directions) @ lengths
        wanted = chord + move
        extra = np.abs(wanted) - np.abs(chord)
        bent = directions.copy()
        for index in np.flatnonzero(np.abs(extra) > slide):
            change = extra[index] - slide * np.sign(extra[index])
            bent[index] += _bending(character, leg, directions[index], change)
        bent += np.angle(wanted / (np.exp(1j * bent) @ lengths))[:, None]
        rotations[:, leg.bones] += np.diff(bent - directions, prepend=0, append=0)
        shifts[:, leg.bones[0]] += as_points(wanted - np.exp(1j * bent) @ lengths)
    return articulate(skeleton, rotations, shifts, postures.stretch)


def moved(postures: Posture, offsets: Complex) -> Posture:
    """Return postures (k,), each moved whole by its offset."""
    return replace(postures, origins=postures.origins + as_points(offsets)[:, None])


def at_even_pace(motion: Motion) -> Motion:
    """Return the motion travelling at its mean speed, with its surges kept in the postures."""
    travel = as_complex(np.asarray(motion.travel))
    even = travel[-1] * motion.times / motion.duration
    surge = travel - even - (travel - even).mean()
    return replace(motion, postures=moved(motion.postures, surge), travel=as_points(even))


def with_footsteps(character: Character, motion: Motion) -> Motion:
    """Return the motion with its mean speed, and an event wherever a step ends on the ground."""
    travel, events = as_complex(np.asarray(motion.travel)), []
    speed = float(travel[-1].real) * character.forward / motion.duration
    feet = (feet_of(character, motion.postures) + travel[:, None]).T
    contacts = np.transpose(np.asarray(motion.contacts))
    for leg, foot, planted in zip(character.skeleton.legs, feet, contacts, strict=True):
        runs = stances(planted)
        left = foot[runs[-1].start] - travel[-1] if runs and motion.loop else foot[0]
        for run in runs:
            if abs(foot[run.start] - left) > LEAST_STEP * character.height:
                time = round(float(motion.times[run.start % (len(foot) - motion.loop)]), 6)
                events.append(Event(time, FOOTSTEP, leg.name, round(speed, 3)))
            left = foot[run.start]
    return replace(motion, speed=speed, events=tuple(sorted(events, key=lambda e: e.time)))


def _held(foot: Complex, planted: Mask) -> Complex:
    """One foot's path over the ground (k,), still through each stance and clear of it between."""
    runs, held, steps = stances(planted), foot.copy(), np.arange(len(foot))
    if not runs:
        return foot
    for run in runs:
        held[run] = foot[run].mean()
    held = foot + np.interp(steps, steps[planted], (held - foot)[planted])
    left = np.maximum.accumulate(np.where(planted, steps, runs[0].start))
    landing = np.minimum.accumulate(np.where(planted, steps, runs[-1].stop - 1)[::-1])[::-1]
    away = np.abs(held.real - held.real[[left, landing]]).min(axis=0)
    floor = np.interp(steps, steps[planted], held.imag[planted])
    clear = held.imag[[left, landing]].max(axis=0) + CLEARANCE
    held.imag = np.maximum(held.imag, lerp(floor, clear, np.tanh(away / CLEAR_WITHIN)))
    return held


def _bending(character: Character, leg: BoneChain, directions: Floats, change: float) -> Floats:
    """The turns of a leg's bones that lengthen it from top to ankle by `change`, if they can."""
    hinges = hinges_of(character.skeleton, leg, character.forward)
    lengths, turns = character.skeleton.lengths[leg.bones[:-1]], np.diff(directions)
    bends = np.angle(np.exp(1j * turns)) * hinges.signs
    rates = np.array([segment.give for segment in leg.segments[1:-1]])
    # A fit may bend a hinge a little past its limits, which IK would undo with a jolt.
    now = abs(span(lengths, turns))
    wanted = min(now + change, max(now, STRAIGHTEST * lengths.sum()))
    before, after = (reach(lengths, hinges, bends, rates, np.array([d, 0])) for d in (now, wanted))
    return after - before

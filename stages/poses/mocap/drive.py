"""Put a performer's motion on an upright character. In `Figure`'s terms."""

import cmath
import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from ...geometry.arrays import Floats
from ...geometry.complex_points import Complex, as_complex
from ...geometry.easing import smoothstep
from ...model.character import Character
from ...model.kinematics import Posture
from ...model.motion import FOOTSTEP, Event, Motion
from ...model.skeleton import BoneChain
from ..figure import Figure
from ..footwork import footwork
from ..stance import leg_length, stance_of
from .performer import RATE, Performer

# A profile is watched from a little in front, so that a limb thrown sideways is still seen to move.
_SIDEWAYS = {"arm": 0.7, "leg": 0.25}
_SHORTEST = 0.6  # of its length, for a bone that points at the camera
_STEADYING = 0.025  # s
_LOOP_BLEND = 0.4  # s
_PLANTED = 0.03  # leg lengths above the floor
_STRIDE = 0.7  # s
_DISAGREEMENT = 0.5  # leg lengths a second
_HIGHEST_ANKLE = 0.2
_LEAST_SPEED = 0.15  # body heights a second
_KNEE_END_ON = math.radians(100)


@dataclass(frozen=True, eq=False)
class _Limb:
    """One chain's two long bones over time, as directions whose lengths are what shows of them."""

    chain: BoneChain
    bones: Complex  # (k, 2)
    tilt: Floats  # (k,) of a foot, from when it is flat
    lift: Floats  # (k,) of a foot above the floor, in leg lengths


def drive(character: Character, performer: Performer, loop: bool) -> Motion:
    """Return the performance with the character's own proportions, its feet on the ground."""
    performer = _closed(performer) if loop else performer
    limbs = [_limb(character, c, performer) for c in character.skeleton.with_role("leg", "arm")]
    spine = _flatten(np.diff(performer.spine, axis=1), character.head_on, 0)
    leans = np.angle(spine / 1j)
    leans[:, 1] -= np.median(leans[:, 1] - leans[:, 0])  # files differ in how a head sits
    figures = [_figure(character, limbs, lean, index) for index, lean in enumerate(leans)]
    legs = [limb for limb in limbs if limb.chain.role == "leg"]
    speed = _stand(figures, legs, performer.times, loop) if legs else 0.0
    postures = Posture.stack([figure.posture() for figure in figures])
    if loop:
        postures = postures[[*range(len(figures) - 1), 0]]
    feet = footwork(character, performer.times, postures, loop)
    events = tuple(Event(time, FOOTSTEP, leg, speed) for time, leg in feet.landings)
    return Motion(performer.times, postures, loop, feet.contacts, speed=speed, events=events)


def _closed(performer: Performer) -> Performer:
    times = performer.times
    share = smoothstep(times, max(times[-1] - _LOOP_BLEND, 0), times[-1])[:, None, None]

    def closed(places: Floats) -> Floats:
        return places + (places[0] - places[-1]) * share

    arms, legs = (
        {s: closed(p) for s, p in each.items()} for each in (performer.arms, performer.legs)
    )
    return replace(performer, spine=closed(performer.spine), arms=arms, legs=legs)


def _flatten(vectors: Floats, head_on: bool, sideways: float) -> Complex:
    """Return vectors (k, n, 3) in the picture, as shares of their true lengths."""
    vectors = gaussian_filter1d(vectors, _STEADYING * RATE, axis=0, mode="nearest")
    ahead, up, left = np.moveaxis(vectors, -1, 0)
    across = left if head_on else ahead + sideways * left
    return (across + 1j * up) / np.maximum(np.linalg.norm(vectors, axis=-1), 1e-9) + 1e-9j


def _limb(character: Character, chain: BoneChain, performer: Performer) -> _Limb:
    skeleton, twin = character.skeleton, character.skeleton.twin(chain)
    if character.head_on:  # the performer's left is on the picture's right
        middle = skeleton.heads[twin.bones[0] if twin else 0, 0]
        side = "left" if skeleton.heads[chain.bones[0], 0] > middle else "right"
    else:
        side = "right" if (chain.plan.side != "far") == (character.forward > 0) else "left"
    places = (performer.legs if chain.role == "leg" else performer.arms)[side]
    sideways = _SIDEWAYS[chain.role] * character.forward
    bones = _flatten(np.diff(places[:, :3], axis=1), character.head_on, sideways)
    ankle, toe = places[:, 2, 1], places[:, -1, 1]
    heel = ankle - min(np.quantile(ankle, 0.1), _HIGHEST_ANKLE)  # no file has a joint there
    lift = np.maximum(np.minimum(heel, toe), 0)
    ahead, up, left = (places[:, -1] - places[:, 2]).T
    pitch = np.arctan2(up, np.hypot(ahead, left))
    tilt = pitch - np.median(pitch[lift <= np.quantile(lift, 0.3)])
    return _Limb(chain, bones, tilt * (not character.head_on), lift)


def _figure(character: Character, limbs: list[_Limb], lean: Floats, index: int) -> Figure:
    figure, skeleton = Figure(character), character.skeleton
    if character.head_on:  # a knee that points at the camera may be seen to bend either way
        hinges = {bone for leg in skeleton.legs for bone in leg.bones[1:-1]}
        free = [-_KNEE_END_ON, _KNEE_END_ON]
        figure.limits = [free if b in hinges else own for b, own in enumerate(figure.limits)]
    figure.rotate(0, 0.5 * lean[0] if skeleton.legs else 0)
    figure.bend(skeleton.trunk.bones[1:], 1.3 * lean[0] - figure.turn(0))
    for head in skeleton.with_role("head"):
        figure.rotate(head.bones[0], lean[1] - figure.turn(head.bones[0]))
    for limb in limbs:
        is_leg, bones = limb.chain.role == "leg", limb.chain.bones
        for order, bone in enumerate(bones[:-1] if is_leg else bones):
            shown = limb.bones[index, min(order, 1)]
            figure.aim(bone, cmath.phase(shown))
            figure.stretch([bone], min(max(abs(shown), _SHORTEST), 1))
        if is_leg:
            flat = stance_of(character).feet[limb.chain.name].paw
            figure.aim(bones[-1], figure.skeleton.angles[bones[-1]] + flat + limb.tilt[index])
    return figure


def _stand(figures: list[Figure], legs: list[_Limb], times: Floats, loop: bool) -> float:
    """Move each figure so that its lowest foot holds the ground, and return the speed left over."""
    character = figures[0].character
    feet = [(leg.chain.bones[-1], stance_of(character).feet[leg.chain.name]) for leg in legs]
    soles = np.array(
        [[f.start(b).imag - at.sole.depth(f.turn(b)) for b, at in feet] for f in figures]
    )
    ankles = as_complex(
        np.array([figure.posed.origins[[b for b, _ in feet]] for figure in figures])
    )
    size = np.mean([leg_length(character, leg.chain) for leg in legs])
    lifts = np.column_stack([leg.lift for leg in legs])
    airborne = np.maximum(lifts.min(axis=1) - _PLANTED, 0)
    rises = size * airborne - soles.min(axis=1)
    moves = _body_moves(-np.diff(ankles.real, axis=0) / size, lifts) * size
    grounded = np.flatnonzero(airborne[1:] + airborne[:-1] == 0)
    moves = (
        np.interp(np.arange(len(moves)), grounded, moves[grounded]) if len(grounded) else 0 * moves
    )
    travel = np.concatenate([[0], np.cumsum(moves)])
    speed = float(travel[-1] / times[-1])
    walks = abs(speed) > _LEAST_SPEED * character.height
    travel -= speed * times * (walks or loop)
    for figure, ahead, rise in zip(figures, travel, rises, strict=True):
        figure.shift(0, complex(ahead, rise))
    return speed if walks and not character.head_on else 0.0


def _body_moves(steps: Floats, lifts: Floats) -> Floats:
    """Return the body's moves between samples (k - 1,), from those that each foot implies.

    The lowest foot is believed. One that skims the ground as it swings disagrees with the running
    median, and loses its weight.
    """
    above = lifts[1:] + lifts[:-1]
    doubt = (above - above.min(axis=1, keepdims=True)) / _PLANTED
    lowest = np.take_along_axis(steps, doubt.argmin(axis=1)[:, None], axis=1)
    usual = median_filter(lowest, (round(_STRIDE * RATE), 1), mode="reflect")
    doubt += np.abs(steps - usual) * RATE / _DISAGREEMENT
    return np.average(steps, axis=1, weights=np.exp(doubt.min(axis=1, keepdims=True) - doubt))

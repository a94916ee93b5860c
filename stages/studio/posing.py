"""The clip on show, posed in this process from one frame's puppet, ahead of the build."""

import cmath
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from ..geometry.arrays import Floats
from ..model.character import Character
from ..model.ik import hinges_of, reach
from ..model.kinematics import (
    Posture,
    articulate,
    local_rotations,
    posed_tails,
    rest,
    skin,
    skin_matrices,
)
from ..model.motion import Motion
from ..model.moves import PoseKey
from ..model.skeleton import BoneChain
from ..pipeline.settings import SubjectSettings
from ..plumbing.errors import InputError
from ..plumbing.paths import View
from ..poses.keyed import Clip
from ..poses.library import builtin_clips, user_clip
from ..poses.mocap.clip import bvh_motion
from ..poses.play import play
from ..puppet.stored import read_character
from ..settings.model import Point
from ..spine.paths import skeleton_folder
from ..spine.preview.reel import data_uri, emitted_reels, flat
from ..spine.props import with_props
from ..spine.rig import Cast
from ..spine.settings import Prop
from .describe import stamp
from .keying import DRAGGED, dragged, grips, set_key
from .pictures import png_bytes

Json = dict[str, Any]
_PULL_ROUNDS = 24
_PULL_SHARE = 0.3  # of the turn that would aim the tip, so that the bend is spread along a chain


def clip_reel(view: View, settings: SubjectSettings, clip: str, known: str) -> Json:
    """Return a clip for the player, with its meshes and pictures unless those are `known`."""
    own = settings.clips.get(clip)
    if clip in settings.fit or (own and own.motion):
        folder = skeleton_folder(view.subject)
        kit, reels = emitted_reels(folder, [clip]) if folder.exists() else ({}, {})
        if clip not in reels:
            raise InputError(f"{clip} plays once the subject is built.")
        return {"kit": kit | {"stamp": stamp(folder / "skeleton.json") + clip}, "reel": reels[clip]}
    character, kit = _dressed(view, settings)
    if own and own.bvh:
        motion = bvh_motion(character, own.bvh, own)
    elif own:
        motion = _played(character, user_clip(character, clip, own, settings), own.keys)
    elif not clip:
        motion = _held(rest(character.skeleton))
    elif built_in := builtin_clips(character, settings).get(clip):
        motion = _played(character, built_in, ())
    else:
        raise InputError(f"This view cannot play {clip}. Choose another clip.")
    return {"kit": None if kit["stamp"] == known else kit, "reel": _reel(character, motion)}


def pulled_reel(view: View, settings: SubjectSettings, name: str, target: complex) -> Json:
    """Return the setup pose with one chain's tip drawn towards `target`, in view space."""
    character, _ = _dressed(view, settings)
    chain = _chain(character, name)
    bend = _bent_leg if chain.role == "leg" and len(chain.bones) > 2 else _bent_chain
    posture = articulate(character.skeleton, bend(character, chain, target))
    return {"kit": None, "reel": _reel(character, _held(posture))}


def keyed_reel(
    view: View, settings: SubjectSettings, clip: str, time: float, name: str, target: Point
) -> Json:
    """Return the clip's keys with one chain dragged to `target` at a moment, and that pose."""
    character, _ = _dressed(view, settings)
    values, posture = dragged(
        character, settings, clip, time, _chain(character, name), np.array(target)
    )
    return set_key(settings, clip, time, values) | {"reel": _reel(character, _held(posture))}


def _chain(character: Character, name: str) -> BoneChain:
    chain = character.skeleton.chain(name)
    if chain is None or chain.role not in DRAGGED:
        raise InputError(f"This view has no {name} to pull.")
    return chain


def _played(character: Character, clip: Clip, keys: Sequence[PoseKey]) -> Motion:
    """The page needs no sample at each footfall, which is two thirds of a gait's cost."""
    plain_gait = clip.footsteps and not keys
    return play(character, replace(clip, footsteps=(), corners=()) if plain_gait else clip)


def _bent_leg(character: Character, leg: BoneChain, target: complex) -> Floats:
    skeleton, upper, foot = character.skeleton, leg.bones[:-1], leg.bones[-1]
    hinges = hinges_of(skeleton, leg, character.forward)
    ankle = np.array([target.real, target.imag]) - skeleton.tails[foot] + skeleton.heads[foot]
    chord, turns = ankle - skeleton.heads[upper[0]], np.zeros(len(skeleton))
    directions = reach(skeleton.lengths[upper], hinges, hinges.bends, hinges.most, chord)
    turns[upper] = directions - skeleton.angles[upper]
    return local_rotations(skeleton, turns)


def _bent_chain(character: Character, chain: BoneChain, target: complex) -> Floats:
    """Cyclic coordinate descent, over the bones between the trunk and the tip."""
    skeleton, tip = character.skeleton, chain.bones[-1]
    bones = [b for b in np.flatnonzero(skeleton.lineage[tip]) if b not in skeleton.trunk.bones]
    rotations = np.zeros(len(skeleton))
    for bone in bones * _PULL_ROUNDS:
        posture = articulate(skeleton, rotations)
        origin, end = complex(*posture.origins[bone]), complex(*posed_tails(skeleton, posture)[tip])
        rotations[bone] += _PULL_SHARE * cmath.phase((target - origin) / (end - origin or 1))
    return rotations


def _held(posture: Posture) -> Motion:
    return Motion(np.zeros(1), Posture.stack([posture]))


def _reel(character: Character, motion: Motion) -> Json:
    skeleton, starts = character.skeleton, character.first_vertices
    places = skin(character.vertices, character.weights, skin_matrices(skeleton, motion.postures))
    tips = grips(character, motion.postures)
    tints = np.ones((len(places), 4)) if motion.tints is None else motion.tints
    frames = [
        {
            "time": float(time),
            "floor": motion.on_floor,
            "draws": [
                {"mesh": i, "xy": flat(xy[starts[i] : starts[i + 1]]), "colour": tint.tolist()}
                for i in range(len(character.pieces))
            ],
            "tips": {name: flat(points[index]) for name, points in tips.items()},
        }
        for index, (time, xy, tint) in enumerate(zip(motion.times, places, tints, strict=True))
    ]
    return {
        "duration": motion.duration,
        "speed": motion.speed * character.forward,
        "frames": frames,
    }


def _dressed(view: View, settings: SubjectSettings) -> tuple[Character, Json]:
    if not view.puppet_path.exists():
        raise InputError("This frame plays once it is rigged.")
    props = tuple(settings.props.items())
    files = stamp(view.puppet_path, *(prop.image for prop in settings.props.values()))
    return _read(view, props, files)


@lru_cache(maxsize=4)
def _read(view: View, props: tuple[tuple[str, Prop], ...], files: str) -> tuple[Character, Json]:
    character = read_character(view.puppet_path)
    if props:
        cast = Cast(view.subject, {view.label: character}, view.label)
        worn = {name: prop for name, prop in props if prop.bone in character.skeleton.names}
        character = with_props(cast, worn).characters[view.label]
    meshes = [
        {"image": index, "uvs": flat(piece.uvs, 5), "triangles": piece.triangles.ravel().tolist()}
        for index, piece in enumerate(character.pieces)
    ]
    images = [data_uri(png_bytes(piece.image)) for piece in character.pieces]
    kit = {"stamp": f"{files}{hash((view, props)):x}", "meshes": meshes, "images": images}
    return character, kit | {"premultiplied": False}

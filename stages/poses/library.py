"""The clips that a body plan gives a subject, and those that users make from keys or from them."""

import math
from dataclasses import replace

from ..geometry.mesh import segment_distances
from ..model.character import Character
from ..model.moves import Gait, KeyList, Move
from .gaits import gait_period, gait_pose, stride_length
from .keyed import STANDING, Clip, keyed_clip, retimed
from .pose import Pose
from .settings import ClipSettings, Manner
from .stance import is_hoofed

_HOOFED_SIZE = 1.8  # times its plan's height, unless the subject's is given
_TEMPOS = (0.5, 2)  # the most that size speeds up and slows down a clip with no gait
_CLEAR_OF_TRUNK = 1.6  # bellies from the spine
_GIF_RATE = 50  # a cycle is a whole number of frames at the highest rate that a GIF has
_UNTUNED = ClipSettings()


def builtin_clips(character: Character, manner: Manner | None = None) -> dict[str, Clip]:
    """Return the plan's clips by name, but for those that need a limb which this view lacks."""
    return {
        name: _move_clip(character, move, manner or Manner(), _UNTUNED)
        for name, move in character.plan.clips.items()
        if not move.needs or _stands_clear(character, move.needs)
    }


def user_clip(
    character: Character, name: str, settings: ClipSettings, manner: Manner | None = None
) -> Clip:
    """Return a clip of keys, a tuned built-in clip, or the one with the other's keys added."""
    base = settings.built_on(name)
    if base is None:
        return keyed_clip(settings)
    clip = _move_clip(character, character.plan.clips[base], manner or Manner(), settings)
    if settings.keys or settings.duration:
        clip = _with_keys(clip, settings)
    return replace(clip, loop=settings.loop) if "loop" in settings.model_fields_set else clip


def _move_clip(character: Character, move: Move, manner: Manner, tuning: ClipSettings) -> Clip:
    plan = character.plan
    hoofed = is_hoofed(character) if manner.hoofed is None else manner.hoofed
    if move.gait:
        height = manner.height or plan.height * (_HOOFED_SIZE if hoofed else 1)
        clip = _gait_clip(character, _tuned(move.gait, tuning), height)
    else:
        clip = keyed_clip(move.hoofed if hoofed and move.hoofed else move)
        trunk = character.skeleton.lengths[character.skeleton.trunk.bones].sum()
        clip = replace(clip, speed=move.glide * trunk, footsteps=() if move.glide else None)
        tempo = math.sqrt((manner.height or plan.height) / plan.height)
        clip = retimed(clip, min(max(tempo, _TEMPOS[0]), _TEMPOS[1]))
    held = Pose.of(move.hold) + Pose(neck=tuning.carriage, head=-tuning.carriage / 2)
    waves, own = [(wave, Pose.of(wave)) for wave in move.waves], clip

    def pose_at(time: float) -> Pose:
        pose, phase = own.pose_at(time) + held, time / own.duration
        for wave, size in waves:
            pose += size * math.cos(math.tau * wave.cycles * (phase - wave.peak))
        return pose

    return retimed(replace(clip, pose_at=pose_at), 1 / tuning.speed)


def _tuned(gait: Gait, tuning: ClipSettings) -> Gait:
    footfalls = gait.paced if tuning.pace and gait.paced else gait.footfalls
    return gait.model_copy(update={"footfalls": footfalls, "sweep": gait.sweep * tuning.stride})


def _gait_clip(character: Character, gait: Gait, height: float) -> Clip:
    period = max(round(gait_period(character, gait, height) * _GIF_RATE) / _GIF_RATE, 0.1)
    landings = sorted((gait.footfalls[leg.name] % 1, leg.name) for leg in character.skeleton.legs)
    return Clip(
        duration=period,
        loop=True,
        pose_at=lambda time: STANDING + gait_pose(character, gait, time / period),
        footsteps=tuple((phase * period, leg) for phase, leg in landings),
        speed=0 if character.head_on else stride_length(character, gait) / period,
        corners=tuple((at + after) % 1 * period for at, _ in landings for after in (0, gait.duty)),
    )


def _with_keys(base: Clip, settings: ClipSettings) -> Clip:
    """A looping base repeats a whole number of times under the keys. Another holds its end."""
    wanted = settings.duration or max(settings.keys[-1].at, base.duration)
    repeats = math.ceil(wanted / base.duration - 1e-6) if base.loop else 1
    duration = repeats * base.duration if base.loop else wanted
    loop = settings.loop if "loop" in settings.model_fields_set else base.loop
    own = keyed_clip(
        KeyList.model_construct(keys=settings.keys, duration=duration, loop=loop), Pose()
    )
    own = retimed(own, duration / own.duration)
    starts = [repeat * base.duration for repeat in range(repeats)]
    events = [replace(e, time=start + e.time) for start in starts for e in base.events]
    steps = base.footsteps and tuple((s + t, leg) for s in starts for t, leg in base.footsteps)
    return replace(
        own,
        pose_at=lambda time: (
            own.pose_at(time) + base.pose_at(time % base.duration if base.loop else time)
        ),
        footsteps=steps,
        speed=base.speed,
        corners=(*own.corners, *(s + t for s in starts for t in base.corners if s + t < duration)),
        events=(*own.events, *(event for event in events if event.time <= duration)),
    )


def _stands_clear(character: Character, role: str) -> bool:
    skeleton = character.skeleton
    spine = skeleton.joints(skeleton.trunk)
    tips = [skeleton.tails[limb.bones[-1]] for limb in skeleton.with_role(role)]
    behind = spine[0] + (spine[0] - spine[-1])  # a folded wing reaches back over the tail
    gaps = [segment_distances(tip, behind, spine[-1])[0] for tip in tips]
    return any(gap > _CLEAR_OF_TRUNK * character.belly for gap in gaps)

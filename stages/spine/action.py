"""Write a subject's skeleton with all its clips, and the sets that hold its other views."""

from dataclasses import replace
from itertools import chain
from pathlib import Path

from rigc.errors import RigcError

from ..model.character import Character
from ..model.motion import Motion
from ..plumbing.errors import InputError
from ..plumbing.files import read_json, write_json
from ..plumbing.paths import frame_label
from ..plumbing.step import Job
from ..poses.idle_channels import idle_channels
from ..poses.library import user_clip
from ..poses.mocap.clip import bvh_motion
from ..poses.play import play
from .animations import Repertoire
from .casting import choose_cast, whole_cast
from .emit import compile_motion, events_fired, write_loose_images, write_rig, write_skeleton
from .paths import INDEX
from .props import with_props
from .rig import Cast
from .settings import SetSettings, SpineSettings
from .skins import with_skins
from .user_motion import events_named, take_animation


def write_spine(job: Job[SpineSettings]) -> None:
    settings, folder = job.settings, job.output("skeleton")
    fits = dict(zip(settings.fits, map(read_json, job.input_list("fits")), strict=True))
    views = {name: frame_label(c.view) for name, c in settings.clips.items() if c.view is not None}
    cast = choose_cast(
        settings.subject,
        _puppet_paths(job),
        None if settings.view is None else frame_label(settings.view),
        views.values(),
        settings.max_views,
        [fit["view"] for fit in fits.values()],
    )
    layers = dict(zip(map(frame_label, settings.frames), job.input_list("layers"), strict=False))
    cast = with_props(replace(cast, physics=True), settings.props)
    cast = with_skins(cast, settings.skins, layers.get(cast.main))
    repertoire = Repertoire(cast)
    repertoire.add_built_in({*fits, *settings.clips}, settings.manner)
    for name, fit in fits.items():
        repertoire.add_fit(name, fit)
    for name, clip in settings.clips.items():
        if not clip.motion:
            view = views.get(name, cast.main)
            repertoire.add_motion(name, view, _own_motion(job, name, cast.characters[view]))
    try:
        rig = _write_with_motion_specs(job, repertoire, views)
        compile_motion(rig, folder, cast, repertoire.motion)
    except RigcError as error:
        raise InputError(str(error)) from error
    _finish(folder, repertoire)
    if len(settings.frames) > settings.max_views:
        job.warn(
            f"{len(cast.characters)} views are in the skeleton (export.max_views); "
            f"all are in sets under build/{settings.subject}/views."
        )


def write_view_set(job: Job[SetSettings]) -> None:
    folder, cast = job.output("skeleton"), whole_cast(job.settings.subject, _puppet_paths(job))
    if cast is None:
        folder.mkdir()
        write_json(folder / INDEX, {"view": None, "views": {}, "clips": {}})
        return
    repertoire = Repertoire(cast)
    repertoire.add_flip_book()
    animations = repertoire.motion["animations"]
    write_skeleton(folder, cast, animations, premultiplied=job.settings.premultiplied)
    _finish(folder, repertoire)


def _own_motion(job: Job[SpineSettings], name: str, character: Character) -> Motion:
    clip = job.settings.clips[name]
    if clip.bvh:
        return bvh_motion(character, clip.bvh, clip)
    if idle := idle_channels(character, clip):
        job.warn(
            f'The clip "{name}" keys {", ".join(idle)}, which move{"s" * (len(idle) == 1)} nothing '
            f"on this {character.plan.name} view. Remove that, or place the part in overrides."
        )
    return play(character, user_clip(character, name, clip, job.settings.manner))


def _puppet_paths(job: Job[SetSettings] | Job[SpineSettings]) -> dict[str, Path]:
    return dict(zip(map(frame_label, job.settings.frames), job.input_list("puppets"), strict=True))


def _write_with_motion_specs(
    job: Job[SpineSettings], repertoire: Repertoire, views: dict[str, str]
) -> Path:
    """Users' specs are compiled against the rig, which must first declare their events."""
    cast = repertoire.cast
    rig = write_rig(
        job.output("skeleton"),
        cast,
        premultiplied=job.settings.premultiplied,
        specs=job.output("rig").parent,
        events=[
            *events_fired(repertoire.motion["animations"]),
            *chain(*map(events_named, job.input_list("motions"))),
        ],
    )
    for name, clip in job.settings.clips.items():
        if clip.motion:
            taken, warnings = take_animation(
                repertoire.motion, name, clip.motion, clip.animation, rig
            )
            repertoire.add(name, views.get(name, cast.main), taken)
            job.warnings += warnings
    return rig


def _finish(folder: Path, repertoire: Repertoire) -> None:
    cast = repertoire.cast
    write_loose_images(folder, cast)
    views = {label: _describe(cast, label) for label in cast.characters}
    write_json(folder / INDEX, {"view": cast.main, "views": views, "clips": repertoire.index})


def _describe(cast: Cast, label: str) -> dict[str, object]:
    character = cast.characters[label]
    return {
        "facing": character.facing,
        "height": character.height,
        "scale": round(cast.scale(label), 6),
        "to_frame": character.to_frame.tolist(),
        "vertices": character.vertex_count,
        "error": round(character.error, 6),
        "joined_error": round(character.error, 6),
        "copied_legs": character.copied_legs,
    }

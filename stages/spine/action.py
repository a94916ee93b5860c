"""Write a subject's skeleton with all its clips, and the sets that hold its other views."""

from pathlib import Path

from rigc.errors import RigcError

from ..plumbing.errors import InputError
from ..plumbing.files import read_json, write_json
from ..plumbing.paths import frame_label
from ..plumbing.step import Job
from .animations import Repertoire
from .casting import choose_cast, rank_views
from .emit import compile_motion, write_loose_images, write_rig, write_skeleton
from .paths import INDEX
from .rig import Cast
from .settings import SetSettings, SpineSettings
from .user_motion import events_named, take_animation


def write_spine(job: Job[SpineSettings]) -> None:
    settings, folder = job.settings, job.output("skeleton")
    fits = dict(zip(settings.fits, map(read_json, job.input_list("fits")), strict=True))
    views = {name: frame_label(c.view) for name, c in settings.clips.items() if c.view is not None}
    cast = choose_cast(
        settings.subject,
        _puppet_paths(job),
        None if settings.view is None else frame_label(settings.view),
        [*views.values(), *(fit["view"] for fit in fits.values())],
        settings.max_views,
    )
    repertoire = Repertoire(cast)
    repertoire.add_built_in(but={*fits, *settings.clips})
    for name, fit in fits.items():
        repertoire.add_fit(name, fit)
    for name, clip in settings.clips.items():
        if clip.keys:
            repertoire.add_keyed(name, views.get(name, cast.main), clip)
    try:
        rig = _write_with_motion_specs(job, repertoire, views)
        compile_motion(rig, folder, cast, repertoire.motion)
    except RigcError as error:
        raise InputError(str(error)) from error
    _finish(folder, repertoire)
    if len(settings.frames) > settings.max_views:
        job.warn(
            f"{len(cast.puppets)} views are in the skeleton (export.max_views); "
            f"all are in sets under build/{settings.subject}/views."
        )


def write_view_set(job: Job[SetSettings]) -> None:
    folder, paths = job.output("skeleton"), _puppet_paths(job)
    if not rank_views(paths)[0]:
        folder.mkdir()
        write_json(folder / INDEX, {"view": None, "views": {}, "clips": {}})
        return
    cast = choose_cast(job.settings.subject, paths, None, (), len(paths))
    repertoire = Repertoire(cast)
    repertoire.add_flip_book()
    animations = repertoire.motion["animations"]
    write_skeleton(folder, cast, animations, premultiplied=job.settings.premultiplied)
    _finish(folder, repertoire)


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
        events=[name for path in job.input_list("motions") for name in events_named(path)],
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
    views = {label: _describe(cast, label) for label in cast.puppets}
    write_json(folder / INDEX, {"view": cast.main, "views": views, "clips": repertoire.index})


def _describe(cast: Cast, label: str) -> dict[str, object]:
    puppet = cast.puppets[label]
    return {
        "facing": puppet.facing,
        "height": puppet.height,
        "scale": round(cast.scale(label), 6),
        "to_frame": puppet.to_frame.tolist(),
        "vertices": puppet.vertex_count,
        "error": round(puppet.error, 6),
        "joined_error": round(puppet.joined_error, 6),
        "copied_legs": puppet.copied_legs,
    }

"""Declares `mask:SUBJECT:FRAME`, and `polygons:SUBJECT` for the masks that one file holds."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..decode.foreign import refuse_foreign
from ..decode.listing import list_files
from ..mask.naming import frames_by_name, frames_by_order, original_stems, stem_of
from ..mask.settings import FrameMaskSettings, PolygonSettings
from ..pipeline.project import Project, Subject
from ..plumbing.errors import InputError
from ..plumbing.paths import View, frame_label
from ..plumbing.step import Step
from .track import raw_mask_path


def steps(project: Project) -> Iterator[Step]:
    for subject in project.subjects.values():
        _check_paths(project, subject)
        mask = subject.settings.mask
        if mask.polygons:
            yield _polygons_step(subject, mask.polygons)
        files = mask_files(project, subject, mask.files) if mask.files else {}
        shared = FrameMaskSettings(
            subject=subject.name,
            width=subject.footage.width,
            height=subject.footage.height,
            still=subject.footage.count == 1,
            kind=mask.kind,
            origin=(mask.polygons or subject.settings.source).as_posix(),
            clean=mask.clean,
            colour=mask.colour,
            object=mask.object if mask.files else None,
            invert=mask.invert,
        )
        as_drawn = {"kind": "files", "colour": None, "object": None, "invert": False}
        for frame, view in subject.masked_views.items():
            if frame in mask.replace:
                yield _mask_step(view, mask.replace[frame], shared.model_copy(update=as_drawn))
            elif mask.files:
                yield _mask_step(view, files[frame], shared)
            elif mask.polygons or mask.sam:
                yield _mask_step(view, raw_mask_path(view), shared)
            else:
                yield _mask_step(view, view.picture_path, shared)


def _mask_step(view: View, picture: Path, settings: FrameMaskSettings) -> Step:
    return Step(
        name=view.task("mask"),
        action="mask.action:write_clean_mask",
        inputs={"picture": picture},
        settings=settings,
        outputs={"mask": view.mask_path},
    )


def _polygons_step(subject: Subject, polygons: Path) -> Step:
    """Split the file by frame, so that a frame whose outline is unchanged stays fresh."""
    mask, footage = subject.settings.mask, subject.footage
    frames = tuple(frame for frame in subject.masked if frame not in mask.replace)
    return Step(
        name=f"polygons:{subject.name}",
        action="mask.polygons_action:write_raw_masks",
        inputs={"polygons": polygons, "source": subject.settings.source},
        settings=PolygonSettings(
            frames=frames,
            count=footage.count,
            width=footage.width,
            height=footage.height,
            object=mask.object,
        ),
        outputs={"masks": [raw_mask_path(subject.masked_views[frame]) for frame in frames]},
    )


def _error(project: Project, subject: Subject, message: str, *keys: str | int) -> InputError:
    return project.document.error(("subjects", subject.name, "mask", *keys), message)


def _check_paths(project: Project, subject: Subject) -> None:
    mask, last = subject.settings.mask, subject.footage.count - 1
    for key, path in (("files", mask.files), ("polygons", mask.polygons)):
        if path and not path.exists():
            message = f"{path.as_posix()} does not exist. Paths start at the project's folder"
            raise _error(project, subject, message, key)
    if mask.files and mask.files.is_file():
        refuse_foreign(mask.files)
    for frame, path in mask.replace.items():
        if frame > last:
            message = f"frame {frame} is past the end. The frames are 0 to {last}"
            raise _error(project, subject, message, "replace", frame)
        if not path.is_file():
            message = f"{path.as_posix()} is not a file. Name one mask picture"
            raise _error(project, subject, message, "replace", frame)


def mask_files(project: Project, subject: Subject, files: Path) -> dict[int, Path]:
    """Match mask files to frames, never guessing: one file out of step would shift the rest."""
    paths = list_files(files) if files.is_dir() else [files]
    needed = [frame for frame in subject.masked if frame not in subject.settings.mask.replace]
    names, source = [path.name for path in paths], subject.settings.source
    stems = original_stems(names)
    renamed = stems != [stem_of(name) for name in names]
    sources = [path.name for path in list_files(source)] if source.is_dir() else []
    frames = frames_by_name(files, names, sources)
    by_name = {frame: path for frame, path in zip(frames, paths, strict=True) if frame is not None}
    as_labels = all(re.fullmatch(r"f\d+", stem) for stem in stems)
    if len(by_name) == len(paths) and by_name.keys() >= set(needed) and not as_labels:
        return by_name
    if len(paths) == subject.footage.count and not (renamed and by_name):
        return dict(zip(frames_by_order(files, names), paths, strict=True))
    if not files.is_dir() and len(needed) <= 1:
        return dict.fromkeys(needed, files)
    if renamed and by_name:
        frames_by_order(files, names)  # refuses two masks of one picture
        if unmatched := [frame for frame in needed if frame not in by_name]:
            message = f"{files.as_posix()} has no mask named after {sources[unmatched[0]]}"
            raise _error(project, subject, f"{message}. Add one, or leave that frame out", "files")
        return by_name
    numbers = [re.search(r"(\d+)\D*$", stem) for stem in stems]
    named = {int(m[1]): path for m, path in zip(numbers, paths, strict=True) if m}
    labelled = all(path.stem.lower() == frame_label(frame) for frame, path in named.items())
    if len(named) == len(paths) and (
        named.keys() >= set(needed) if labelled else sorted(named) == needed
    ):
        return named
    missing = next((frame for frame in needed if frame not in named), subject.masked[0])
    raise _error(
        project,
        subject,
        f"{files.as_posix()} has {len(paths)} mask{'s' * (len(paths) > 1)}, but "
        f"{subject.settings.source.as_posix()} has {subject.footage.count} frames. Give one mask "
        "for each frame, or list the frames that have one under `frames` and name each mask after "
        f"its frame, as in {frame_label(missing)}.png",
        "files",
    )

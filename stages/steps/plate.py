"""Declares `plate:SUBJECT:FRAME`: for each first rigged frame, and for any frame that is named."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..pipeline.project import Project, Subject
from ..plate.settings import MOST_FRAMES, REACH, PlateSettings
from ..plumbing.errors import InputError
from ..plumbing.paths import View
from ..plumbing.step import Step
from .mask import mask_files


def steps(project: Project) -> Iterator[Step]:
    for subject in project.subjects.values():
        for frame in declared_plates(project, subject):
            yield plate_step(project, subject, frame)


def declared_plates(project: Project, subject: Subject) -> list[int]:
    """The frames whose plates this stage declares. A score may need more."""
    frames = set() if _is_cut_out(subject, subject.rigged[0]) else {subject.rigged[0]}
    for word in project.requested:
        if match := re.fullmatch(rf"plate:{re.escape(subject.name)}:f(\d{{3,9}})", word):
            if complaint := plate_complaint(project, subject, int(match[1])):
                raise InputError(f"{word}: {complaint}")
            frames.add(int(match[1]))
    return sorted(frames)


def plate_complaint(project: Project, subject: Subject, frame: int) -> str | None:
    """Say why a frame can have no plate, if so."""
    if frame >= subject.footage.count:
        return f"frame {frame} is past the end. The frames are 0 to {subject.footage.count - 1}"
    if _is_cut_out(subject, frame):
        return (
            f'"{subject.name}" is a cut-out, with no place behind it. A plate is made from '
            f"footage with a mask, under subjects.{subject.name}.mask"
        )
    if frame in subject.masked or frame in _drawn_masks(project, subject):
        return None
    nearest = min(subject.masked, key=lambda other: abs(other - frame))
    return (
        f"frame {frame} has no mask. Add it to subjects.{subject.name}.frames in pipeline.yaml, "
        f"or use frame {nearest}"
    )


def plate_step(project: Project, subject: Subject, frame: int) -> Step:
    view, footage, mask = View(subject.name, frame), subject.footage, subject.settings.mask
    drawn = _drawn_masks(project, subject)
    frames = _frames_to_read(subject, frame)
    masked = tuple(each for each in frames if each in subject.masked_views)
    only_drawn = tuple(each for each in frames if each in drawn and each not in masked)
    return Step(
        name=view.task("plate"),
        action="plate.action:write_plate",
        inputs={
            "source": subject.settings.source,
            "masks": [subject.masked_views[each].mask_path for each in masked],
            "drawn": [drawn[each] for each in only_drawn],
        },
        outputs={"plate": view.plate_path, "survey": view.survey_path},
        settings=PlateSettings(
            subject=subject.name,
            frame=frame,
            shape=(footage.height, footage.width),
            frames=frames,
            masked=masked,
            drawn=only_drawn,
            object=mask.object,
            invert=mask.invert,
            layered=bool(subject.settings.layered),
        ),
        by_default=False,
    )


def _is_cut_out(subject: Subject, frame: int) -> bool:
    return subject.settings.mask.kind == "alpha" and frame not in subject.settings.mask.replace


def _frames_to_read(subject: Subject, frame: int) -> tuple[int, ...]:
    """Evenly spread frames within reach; each gives way to a masked one in its stretch."""
    reach = round(REACH * subject.footage.fps)
    near = range(max(frame - reach, 0), min(frame + reach + 1, subject.footage.count))
    stride = math.ceil(len(near) / MOST_FRAMES)
    stretches = (near[start : start + stride] for start in range(0, len(near), stride))
    return tuple(
        min(stretch, key=lambda each: (each != frame, each not in subject.masked_views))
        for stretch in stretches
    )


def _drawn_masks(project: Project, subject: Subject) -> dict[int, Path]:
    """The user's mask of every frame, if a folder has them all, whichever frames are rigged."""
    mask = subject.settings.mask
    if not (mask.files and mask.files.is_dir()):
        return {}
    whole = replace(subject, masked=tuple(range(subject.footage.count)))
    try:
        return {
            f: p for f, p in mask_files(project, whole, mask.files).items() if f not in mask.replace
        }
    except InputError:
        return {}

"""The steps that capture a subject's motion, or lend it another's."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

from ..fit.paths import gait_path, motion_path, overlay_path, report_path, view_path
from ..fit.settings import MAX_FIT_SECONDS, FitJob, FitSettings, OverlayJob, ViewJob, is_gait_file
from ..pipeline.project import Project, Subject
from ..plumbing.step import Files, Step
from ..settings.wording import suggest
from ..spine.paths import skeleton_folder


def steps(project: Project) -> Iterator[Step]:
    for subject in project.subjects.values():
        for name, fit in subject.settings.fit.items():
            _check_name(project, subject, name)
            yield _view_step(subject, name, fit)
            if fit.source:
                lent = _lent(project, subject, name, fit.source)
                yield _fit_step(subject, name, "fit.retarget_action:write_retarget", lent, {})
            else:
                _check_duration(project, subject, name, fit)
                footage = _footage(subject, fit)
                gait = {"gait": gait_path(subject.name, name)}
                joints = [subject.masked_views[f].handles_path for f in _rigged(subject, fit)]
                timed = {**footage, "source": subject.source_path, "joints": joints}
                yield _fit_step(subject, name, "fit.action:write_fit", timed, gait)
                yield _overlay_step(subject, name, footage)


def _view_step(subject: Subject, name: str, fit: FitSettings) -> Step:
    """The choice is a step of its own, so that repainting a view that loses spares the fit."""
    candidates = fit.frames_to_rig() or _rigged(subject, fit) or subject.rigged
    return Step(
        name=f"choose:{subject.name}:{name}",
        action="fit.choose_action:write_choice",
        inputs={"puppets": [subject.masked_views[frame].puppet_path for frame in candidates]},
        settings=ViewJob(place=_place(subject, name), candidates=candidates, frames=fit.frames),
        outputs={"view": view_path(subject.name, name)},
    )


def _fit_step(
    subject: Subject, name: str, action: str, inputs: Files, outputs: dict[str, Path]
) -> Step:
    fit = subject.settings.fit[name]
    return Step(
        name=f"fit:{subject.name}:{name}",
        action=action,
        inputs={"view": view_path(subject.name, name), **inputs},
        settings=FitJob(place=_place(subject, name), fit=fit, rigged=_rigged(subject, fit)),
        outputs={
            "report": report_path(subject.name, name),
            "motion": motion_path(subject.name, name),
            **outputs,
        },
    )


def _overlay_step(subject: Subject, name: str, footage: Files) -> Step:
    return Step(
        name=f"overlay:{subject.name}:{name}",
        action="fit.overlay_action:write_overlay",
        inputs={
            "report": report_path(subject.name, name),
            "view": view_path(subject.name, name),
            "skeleton": skeleton_folder(subject.name),
            **footage,
        },
        settings=OverlayJob(name=name),
        outputs={"video": overlay_path(subject.name, name)},
    )


def _footage(subject: Subject, fit: FitSettings) -> Files:
    views = [subject.masked_views[frame] for frame in fit.frames]
    return {
        "pictures": [view.picture_path for view in views],
        "masks": [view.mask_path for view in views],
    }


def _rigged(subject: Subject, fit: FitSettings) -> tuple[int, ...]:
    return tuple(sorted(set(subject.rigged) & set(fit.frames)))


def _place(subject: Subject, name: str) -> str:
    return f"subjects.{subject.name}.fit.{name}"


def _check_name(project: Project, subject: Subject, name: str) -> None:
    if name.casefold().endswith(".motion"):
        raise project.document.error(
            ("subjects", subject.name, "fit", name),
            f'"{name}" would be taken for a fit\'s motion file. Choose a name without ".motion".',
        )


def _check_duration(project: Project, subject: Subject, name: str, fit: FitSettings) -> None:
    fps = subject.footage.fps
    seconds = (max(fit.frames) - min(fit.frames)) / fps if fps else math.inf
    if seconds > MAX_FIT_SECONDS:
        raise project.document.error(
            ("subjects", subject.name, "fit", name, "frames"),
            f"these frames last {seconds:,.0f} s at {fps:g} frames a second, and a fit may last "
            f"{MAX_FIT_SECONDS} s. Shorten the range, or set subjects.{subject.name}.fps to the "
            "rate at which the frames should play.",
        )


def _lent(project: Project, subject: Subject, name: str, source: str) -> Files:
    """The gait of a fit in this project, or else the saved one at that path."""
    lender, _, fit = source.partition("/")
    known = lender in project.subjects and fit in project.subjects[lender].settings.fit
    if is_gait_file(source) and not known:
        if (path := Path(os.path.expanduser(source))).is_file():  # noqa: PTH111
            return {"saved": path}
        complaint: str | None = f"there is no file {source}. Paths start from the project's folder."
    else:
        complaint = _complaint(project, subject, lender, fit)
    if complaint:
        raise project.document.error(("subjects", subject.name, "fit", name, "from"), complaint)
    return {"lent": gait_path(lender, fit)}


def _complaint(project: Project, subject: Subject, lender: str, fit: str) -> str | None:
    if lender not in project.subjects:
        return f'there is no subject "{lender}". {suggest(lender, project.subjects)}'
    settings = project.subjects[lender].settings
    if fit not in settings.fit:
        return f'{lender} has no fit "{fit}". {suggest(fit, settings.fit)}'
    if settings.fit[fit].source:
        return f"{lender}/{fit} is itself borrowed. Name a fit that has frames of its own."
    if (theirs := project.subjects[lender].plan.name) != subject.plan.name:
        return (
            f"{lender} is a {theirs} and {subject.name} is a {subject.plan.name}, "
            "so they share no roles. Borrow from a subject with the same body."
        )
    return None

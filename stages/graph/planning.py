"""From pipeline.yaml to the project's steps. This is where a new stage is listed."""

import importlib
import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from ..pipeline.project import Footage, Project, Subject, source_path
from ..pipeline.settings import Pipeline, SubjectSettings
from ..plumbing.errors import InputError
from ..plumbing.inputs import misplaced
from ..plumbing.paths import BUILD, PROOF, RESERVED_NAMES
from ..plumbing.step import Step
from ..settings.document import Document, Location, read_document
from ..steps.decode import probe_step
from .code import PACKAGE
from .inputs import missing_input, named_paths, texts_in
from .plan import Plan, Problem

PIPELINE = Path("pipeline.yaml")
STAGES = (
    "decode",
    "track",
    "mask",
    "handles",
    "layers",
    "mesh",
    "weights",
    "heat",
    "puppet",
    "fit",
    "spine",
    "clips",
    "export",
    "review",
    "plate",
    "film",
    "proof",
)


# Runs a probe if need be. Returns the folder that its output is under, or why it failed.
Prober = Callable[[Step], Path | InputError]


def read_pipeline() -> tuple[Document, Pipeline]:
    if not PIPELINE.exists():
        raise InputError(f"there is no {PIPELINE} here. Start a project with: foundrig init DIR")
    document = read_document(PIPELINE)
    pipeline = document.parse(Pipeline)
    for name in pipeline.subjects:
        if name.casefold() in RESERVED_NAMES:
            raise document.error(("subjects", name), f"the build uses {BUILD}/{name}. Rename it")
    for place, path in named_paths(pipeline):
        if complaint := misplaced(path):
            raise document.error(place, complaint)
    return document, pipeline


def read_project(
    document: Document, pipeline: Pipeline, requested: tuple[str, ...], probe: Prober
) -> tuple[Project, list[Problem]]:
    """Which frames exist is known only from the footage, so each source is probed first.

    A subject whose source fails has a problem, and made-up footage: its steps can then be
    declared, which shows what else depends on it.
    """
    subjects, problems = {}, []
    for name, settings in pipeline.subjects.items():
        footage = _footage(document, name, settings, probe)
        if isinstance(footage, InputError):
            problems.append(Problem(footage, name, (settings.source.as_posix(),)))
            last = max(frame for _, frames in _named_frames(settings) for frame in (0, *frames))
            footage = Footage(last + 1, 1, 1, 1.0)
        subjects[name] = _subject(name, settings, footage)
    return Project(pipeline, document, subjects, requested), problems


def make_plan(requested: tuple[str, ...], probe: Prober) -> Plan:
    """Declare every step. A mistake in one subject, or in the film, blocks only what it reaches."""
    document, pipeline = read_pipeline()
    plan = Plan(document, pipeline.strict)
    plan.subjects = tuple(pipeline.subjects)
    plan.watch([PIPELINE.name, *_paths(pipeline)])
    project, problems = read_project(document, pipeline, requested, probe)
    broken = {problem.subject: problem for problem in problems}
    sources = {name: (each.source.as_posix(),) for name, each in pipeline.subjects.items()}
    probes = [probe_step(name, settings) for name, settings in pipeline.subjects.items()]
    for stage in ("probe", *STAGES):
        steps, errors = (probes, {}) if stage == "probe" else _declare(stage, project)
        for name, error in errors.items():
            # The film's complaint may be about made-up footage, so the source's comes first.
            echo = next(iter(problems), None) if name is None else None
            paths = _suspects(pipeline, name)
            broken.setdefault(name, Problem(echo.error if echo else error, name, paths))
        score = _paths(pipeline.film) if stage == "film" else ()
        for node in map(plan.add, steps):
            subject = plan.subject_of(node)
            node.planned_from = sources[subject] + score if subject else score
            if subject and subject in broken:
                plan.blocked[node] = broken[subject]
    plan.problems = list(broken.values())
    if plan.problems:
        plan.watch(path for problem in plan.problems for path in problem.paths)
        _block_unfed(plan)
    return plan


def declare(stage: str, project: Project) -> list[Step]:
    return list(importlib.import_module(f"{PACKAGE}.steps.{stage}").steps(project))


def _declare(stage: str, project: Project) -> tuple[list[Step], dict[str | None, InputError]]:
    """A stage's steps for as many subjects as it takes, and its errors: None's is its own."""
    try:
        return declare(stage, project), {}
    except InputError as error:
        whole = error
    try:
        steps = declare(stage, replace(project, subjects={}))
    except InputError:
        return [], {None: whole}
    taken: dict[str, Subject] = {}
    errors: dict[str | None, InputError] = {}
    for name in [*project.subjects] * 2:  # twice, since a subject may borrow from a later one
        trial = {n: each for n, each in project.subjects.items() if n in taken or n == name}
        try:
            steps, taken = declare(stage, replace(project, subjects=trial)), trial
            errors.pop(name, None)
        except InputError as error:
            errors[name] = error
    return steps, errors


def _block_unfed(plan: Plan) -> None:
    """Block the steps that read what a step that could not be declared would write."""
    for node in plan.nodes.values():
        for path in plan.own_inputs([node]):
            if path.startswith((f"{BUILD}/", f"{PROOF}/")):
                owners = (p for p in plan.problems if path.startswith(f"{BUILD}/{p.subject}/"))
                plan.blocked[node] = next(owners, plan.problems[0])


def _paths(settings: object) -> tuple[str, ...]:
    return tuple(path.as_posix() for _, path in named_paths(settings))


def _suspects(pipeline: Pipeline, subject: str | None) -> tuple[str, ...]:
    if subject is not None:
        return _paths(pipeline.subjects[subject])
    scores = _paths(pipeline.film)
    return (*scores, *(text for score in scores for text in texts_in(Path(score))))


def _footage(
    document: Document, name: str, settings: SubjectSettings, probe: Prober
) -> Footage | InputError:
    if not settings.source.exists():
        return missing_input(document, settings.source)
    folder = probe(probe_step(name, settings))
    if isinstance(folder, InputError):
        return folder
    source = json.loads((folder / source_path(name)).read_bytes())
    for location, frames in _named_frames(settings):
        if frames and max(frames) >= source["count"]:
            return document.error(
                ("subjects", name, *location),
                f"frame {max(frames)} is past the end of {settings.source.as_posix()}. "
                f"Frames count from 0, so use 0 to {source['count'] - 1}",
            )
    return Footage(source["count"], source["width"], source["height"], source["fps"])


def _subject(name: str, settings: SubjectSettings, footage: Footage) -> Subject:
    fits = settings.fit.values()
    rigged = set(settings.frames or range(footage.count))
    rigged.update(frame for fit in fits for frame in fit.frames_to_rig())
    masked = rigged.union(frame for fit in fits for frame in fit.frames_to_mask())
    return Subject(name, settings, footage, tuple(sorted(rigged)), tuple(sorted(masked)))


def _named_frames(settings: SubjectSettings) -> Iterator[tuple[Location, tuple[int, ...]]]:
    yield ("frames",), settings.frames or ()
    for frame in settings.overrides:
        yield ("overrides", frame), (frame,)
    for name, fit in settings.fit.items():
        yield ("fit", name, "frames"), fit.frames_to_mask()
        yield ("fit", name, "rig"), fit.frames_to_rig()

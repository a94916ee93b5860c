"""From pipeline.yaml to the project's steps. This is where a new stage is listed."""

import importlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path

from ..pipeline.project import Footage, Project, Subject, source_path
from ..pipeline.settings import Pipeline, SubjectSettings
from ..plumbing.errors import InputError
from ..plumbing.paths import BUILD, PROOF, RESERVED_NAMES
from ..plumbing.step import Step
from ..settings.document import Document, Location, read_document
from ..steps.decode import probe_step
from .code import PACKAGE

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
    "review",
    "film",
    "proof",
)


def read_pipeline() -> tuple[Document, Pipeline]:
    if not PIPELINE.exists():
        raise InputError(f"there is no {PIPELINE} here. Start a project with: foundrig init DIR")
    document = read_document(PIPELINE)
    pipeline = document.parse(Pipeline)
    for name, subject in pipeline.subjects.items():
        if name.casefold() in RESERVED_NAMES:
            raise document.error(("subjects", name), f"the build uses {BUILD}/{name}. Rename it")
        if not subject.source.is_absolute() and subject.source.parts[:1] in (
            BUILD.parts,
            PROOF.parts,
        ):
            raise document.error(
                ("subjects", name, "source"),
                f"the build writes to {subject.source.parts[0]}/. Move the source to archive/",
            )
    return document, pipeline


def read_project(
    document: Document, pipeline: Pipeline, requested: tuple[str, ...], run: Callable[[Step], None]
) -> Project:
    """Which frames exist is known only from the footage, so each source is probed first."""
    subjects = {}
    for name, settings in pipeline.subjects.items():
        run(probe_step(name, settings))
        source = json.loads(source_path(name).read_bytes())
        footage = Footage(source["count"], source["width"], source["height"], source["fps"])
        subjects[name] = _subject(document, name, settings, footage)
    return Project(pipeline, document, subjects, requested)


def declare_steps(project: Project) -> Iterator[Step]:
    for stage in STAGES:
        yield from importlib.import_module(f"{PACKAGE}.steps.{stage}").steps(project)


def _subject(document: Document, name: str, settings: SubjectSettings, footage: Footage) -> Subject:
    for location, frames in _named_frames(settings):
        if frames and max(frames) >= footage.count:
            raise document.error(
                ("subjects", name, *location),
                f"frame {max(frames)} is past the end of {settings.source.as_posix()}. "
                f"Frames count from 0, so use 0 to {footage.count - 1}",
            )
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

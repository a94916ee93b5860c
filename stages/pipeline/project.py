"""A project as the stages' declarations see it: settings, and what the footage holds."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..model.plan import BodyPlan
from ..plumbing.paths import BUILD, View
from ..settings.document import Document
from ..settings.plans import read_plan
from .settings import Pipeline, SubjectSettings


@dataclass(frozen=True)
class Footage:
    """What `probe` wrote to a subject's source.json, upright and in square pixels."""

    count: int
    width: int
    height: int
    fps: float


@dataclass(frozen=True)
class Subject:
    name: str
    settings: SubjectSettings
    footage: Footage
    rigged: tuple[int, ...]
    masked: tuple[int, ...]  # the rigged frames, and those that only a fit names

    @property
    def folder(self) -> Path:
        return BUILD / self.name

    @property
    def source_path(self) -> Path:
        return source_path(self.name)

    @cached_property
    def plan(self) -> BodyPlan:
        return read_plan(self.settings.body)

    @cached_property
    def masked_views(self) -> dict[int, View]:
        return {frame: View(self.name, frame) for frame in self.masked}

    @cached_property
    def views(self) -> list[View]:
        return [self.masked_views[frame] for frame in self.rigged]


@dataclass(frozen=True)
class Project:
    settings: Pipeline
    document: Document
    subjects: dict[str, Subject]
    requested: tuple[str, ...]  # from the command line, for tasks that take an argument


def source_path(subject: str) -> Path:
    return BUILD / subject / "source.json"

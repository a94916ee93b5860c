"""The handles step of each rigged frame."""

from collections.abc import Iterable

from ..project import Project
from ..step import Step
from .settings import HandleSettings, Override


def steps(project: Project) -> Iterable[Step]:
    untouched = Override()
    for subject in project.subjects.values():
        settings = subject.settings
        for view in subject.views:
            yield Step(
                name=view.task("handles"),
                action="handles.action:write_handles",
                inputs={
                    "mask": view.mask_path,
                    "picture": view.picture_path,
                    "mesh": view.mesh_path,
                },
                outputs={"handles": view.handles_path},
                settings=HandleSettings(
                    body=settings.body,
                    facing=settings.facing,
                    override=settings.overrides.get(view.frame, untouched),
                    place=f"subjects.{subject.name}.overrides.{view.label}",
                ),
            )

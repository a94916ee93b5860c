"""The mesh step of each rigged frame."""

from collections.abc import Iterable

from ..mesh.settings import FrameMeshSettings
from ..pipeline.project import Project
from ..plumbing.step import Step


def steps(project: Project) -> Iterable[Step]:
    for subject in project.subjects.values():
        uncut = FrameMeshSettings(vertices=subject.settings.mesh.vertices)
        for view in subject.views:
            override = subject.settings.overrides.get(view.frame)
            yield Step(
                name=view.task("mesh"),
                action="mesh.action:write_mesh",
                inputs={"layers": view.layers_path, "handles": view.handles_path},
                outputs={"mesh": view.mesh_path},
                settings=uncut.model_copy(update={"cuts": override.cuts}) if override else uncut,
            )

"""The weights step of each rigged frame."""

from collections.abc import Iterable

from ..pipeline.project import Project
from ..plumbing.step import Step


def steps(project: Project) -> Iterable[Step]:
    for subject in project.subjects.values():
        for view in subject.views:
            yield Step(
                name=view.task("weights"),
                action="weights.action:write_weights",
                inputs={
                    "mesh": view.mesh_path,
                    "handles": view.handles_path,
                    "layers": view.layers_path,
                },
                outputs={"weights": view.weights_path},
            )

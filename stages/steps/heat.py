"""The heat map step of each rigged frame."""

from collections.abc import Iterable
from pathlib import Path

from ..pipeline.project import Project
from ..plumbing.paths import View
from ..plumbing.step import Step


def steps(project: Project) -> Iterable[Step]:
    for subject in project.subjects.values():
        for view in subject.views:
            yield Step(
                name=view.task("heat"),
                action="heat.action:write_heat",
                inputs=rig_files(view),
                outputs={"heat": view.heat_path},
            )


def rig_files(view: View) -> dict[str, Path]:
    return {
        "picture": view.picture_path,
        "mask": view.mask_path,
        "mesh": view.mesh_path,
        "handles": view.handles_path,
        "weights": view.weights_path,
    }

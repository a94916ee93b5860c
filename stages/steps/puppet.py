"""The step that makes each rigged frame ready for a game."""

from collections.abc import Iterator

from ..pipeline.project import Project
from ..plumbing.step import Step
from ..puppet.settings import PuppetSettings


def steps(project: Project) -> Iterator[Step]:
    for subject in project.subjects.values():
        budget = subject.settings.export.budget
        for view in subject.views:
            override = subject.settings.overrides.get(view.frame)
            yield Step(
                name=view.task("puppet"),
                action="puppet.action:make_puppet",
                inputs={
                    "layers": view.layers_path,
                    "mask": view.mask_path,
                    "mesh": view.mesh_path,
                    "handles": view.handles_path,
                    "weights": view.weights_path,
                },
                settings=PuppetSettings(budget=budget, cuts=override.cuts if override else ()),
                outputs={"puppet": view.puppet_path},
            )

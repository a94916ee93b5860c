"""The step that draws a subject's animations."""

from collections.abc import Iterator

from ..pipeline.project import Project
from ..plumbing.step import Step
from ..spine.paths import skeleton_folder


def steps(project: Project) -> Iterator[Step]:
    for subject in project.subjects.values():
        yield Step(
            name=f"clips:{subject.name}",
            action="clips.action:write_clips",
            inputs={
                "skeleton": skeleton_folder(subject.name),
                "validated": subject.folder / "validate.json",
            },
            settings=subject.settings.outputs,
            outputs={"clips": subject.folder / "clips"},
        )

"""The weights step of each rigged frame."""

from collections.abc import Iterable

from ..handles.settings import Override
from ..pipeline.project import Project, Subject
from ..plumbing.step import Step
from ..settings.wording import suggest
from ..weights.settings import WeightSettings


def steps(project: Project) -> Iterable[Step]:
    for subject in project.subjects.values():
        for frame, override in subject.settings.overrides.items():
            _check_holds(project, subject, frame, override)
        for view in subject.views:
            override = subject.settings.overrides.get(view.frame) or Override()
            yield Step(
                name=view.task("weights"),
                action="weights.action:write_weights",
                inputs={
                    "mesh": view.mesh_path,
                    "handles": view.handles_path,
                    "layers": view.layers_path,
                    "painted": [region.file for region in override.hold if region.file],
                },
                outputs={"weights": view.weights_path},
                settings=WeightSettings(
                    hold=override.hold,
                    size=(subject.footage.width, subject.footage.height),
                    place=f"subjects.{subject.name}.overrides.{view.label}.hold",
                ),
            )


def _check_holds(project: Project, subject: Subject, frame: int, override: Override) -> None:
    """Stop at a misspelt bone or file before any work. A generic shape's bones vary by frame."""
    chains = subject.plan.chains.values()
    bones = [segment.bone for chain in chains for segment in chain.segments]
    bones += [*(chain.tip for chain in chains if chain.tip_handle), *override.handles]
    for index, region in enumerate(override.hold):
        place = ("subjects", subject.name, "overrides", frame, "hold", index)
        if len(chains) > 1 and not {region.bone, region.bone.lower()} & {*bones}:
            message = f'there is no bone "{region.bone}". {suggest(region.bone, bones)}'
            raise project.document.error((*place, "bone"), message)
        if region.file and not region.file.is_file():
            message = f"{region.file.as_posix()} is not a file. Paths start at the project's folder"
            raise project.document.error((*place, "file"), message)

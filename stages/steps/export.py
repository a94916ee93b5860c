"""The step that writes a subject in the formats of its export targets."""

from collections.abc import Iterator

from ..export.settings import TargetSettings
from ..pipeline.project import Project
from ..plumbing.step import Step
from ..spine.paths import skeleton_folder


def steps(project: Project) -> Iterator[Step]:
    for subject in project.subjects.values():
        export, outputs = subject.settings.export, subject.settings.outputs
        stated = "premultiplied" in export.model_fields_set
        skeleton = {
            "skeleton": skeleton_folder(subject.name),
            "validated": subject.folder / "validate.json",
        }
        yield Step(
            name=f"export:{subject.name}",
            action="export.action:write_exports",
            inputs=skeleton if export.targets else {},
            settings=TargetSettings(
                subject=subject.name,
                targets=tuple(sorted(set(export.targets))),
                spine_version=export.spine_version,
                premultiplied=export.premultiplied if stated else None,
                metres=subject.settings.height or subject.plan.height,
                size=outputs.size,
                fps=outputs.fps,
            ),
            outputs={"export": subject.folder / "export"},
            by_default=bool(export.targets),
        )

"""The step that judges a subject's clips."""

from collections.abc import Iterator

from ..pipeline.project import Project
from ..plumbing.paths import frame_label
from ..plumbing.step import Step
from ..review.settings import ReviewSettings, review_path, review_sheet_path
from ..spine.paths import skeleton_folder


def steps(project: Project) -> Iterator[Step]:
    for name, subject in project.subjects.items():
        settings = subject.settings
        yield Step(
            name=f"review:{name}",
            action="review.action:write_review",
            inputs={
                "skeleton": skeleton_folder(name),
                "validated": subject.folder / "validate.json",
                "handles": [view.handles_path for view in subject.views],
                "pictures": [view.picture_path for view in subject.views],
            },
            settings=ReviewSettings(
                subject=name,
                frames=subject.rigged,
                fits=tuple(settings.fit),
                keyed=tuple(settings.clips),
                absent={
                    frame_label(f): o.absent for f, o in settings.overrides.items() if o.absent
                },
                complete_legs=settings.export.complete_legs,
            ),
            outputs={"review": review_path(name), "sheet": review_sheet_path(name)},
        )

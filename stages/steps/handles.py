"""The handles step of each rigged frame, and the step that follows limbs across them."""

from collections.abc import Iterable

from ..handles.settings import HandleSettings, Override, SequenceSettings
from ..pipeline.project import Project, Subject
from ..plumbing.step import Step
from ..settings.document import suggest


def steps(project: Project) -> Iterable[Step]:
    untouched = Override()
    for subject in project.subjects.values():
        settings = subject.settings
        _check_names(project, subject)
        for view in subject.views:
            yield Step(
                name=view.task("handles"),
                action="handles.action:write_handles",
                inputs={
                    "mask": view.mask_path,
                    "picture": view.picture_path,
                },
                outputs={"handles": view.handles_path},
                settings=HandleSettings(
                    plan=subject.plan,
                    facing=settings.facing,
                    override=settings.overrides.get(view.frame, untouched),
                    place=f"subjects.{subject.name}.overrides.{view.label}",
                ),
            )
        yield Step(
            name=f"limbs:{subject.name}",
            action="handles.limbs_action:write_limbs",
            inputs={"handles": [view.handles_path for view in subject.views]},
            # A file for each frame, so that renaming one frame's limbs leaves the others fresh.
            outputs={"renames": [view.renames_path for view in subject.views]},
            settings=SequenceSettings(frames=subject.rigged),
        )


def _check_names(project: Project, subject: Subject) -> None:
    """Stop at a misspelt name before any work. A generic shape's joints depend on its mask."""
    plan = subject.plan
    for frame, override in subject.settings.overrides.items():
        named = [("absent", name, "limb", plan.limbs) for name in override.absent]
        if len(plan.chains) > 1:
            named += [("joints", name, "joint", plan.joints) for name in override.joints]
        for key, name, kind, known in named:
            if name not in known:
                raise project.document.error(
                    ("subjects", subject.name, "overrides", frame, key, name),
                    f'a {plan.name} body has no {kind} "{name}". {suggest(name, known)}',
                )

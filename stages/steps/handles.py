"""The handles step of each rigged frame, and the step that follows limbs across them."""

from collections.abc import Iterable

from ..handles.layout import JOINTS, LIMBS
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
    body = subject.settings.body
    for frame, override in subject.settings.overrides.items():
        named = [("absent", name, "limb", LIMBS[body]) for name in override.absent]
        if body in JOINTS:
            named += [("joints", name, "joint", JOINTS[body]) for name in override.joints]
        for key, name, kind, known in named:
            if name not in known:
                raise project.document.error(
                    ("subjects", subject.name, "overrides", frame, key, name),
                    f'a {body} body has no {kind} "{name}". {suggest(name, known)}',
                )

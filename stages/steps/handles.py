"""Declares `model`, then `joints:S:F`, `limbs:S` and `handles:S:F`, each feeding the next."""

from collections.abc import Iterator
from pathlib import Path

from ..handles.settings import (
    MAX_GAP,
    HandleSettings,
    JointSettings,
    ModelSettings,
    Override,
    SequenceSettings,
)
from ..pipeline.project import Project, Subject
from ..plumbing.paths import BUILD, View
from ..plumbing.step import Step
from ..settings.document import suggest

MODEL_PATH = BUILD / "model.json"
WEIGHTS = "model.safetensors"


def steps(project: Project) -> Iterator[Step]:
    choice = project.settings.joint_model
    folder = choice if isinstance(choice, Path) else None
    model: dict[str, Path] = {}
    if choice != "outline" and not all(each.plan.open for each in project.subjects.values()):
        local = _local_weights(project, folder) if folder else {}
        model = {"model": MODEL_PATH, **local}
        yield Step(
            name="model",
            action="handles.model_action:write_model",
            inputs=local,
            outputs={"model": MODEL_PATH},
            settings=ModelSettings(folder=folder),
            by_default=False,
        )
    for subject in project.subjects.values():
        _check_names(project, subject)
        for view in subject.views:
            yield _joints_step(subject, view, {} if subject.plan.open else model, folder)
        yield Step(
            name=f"limbs:{subject.name}",
            action="handles.action:write_limbs",
            inputs={"joints": [view.joints_path for view in subject.views]},
            # A file for each frame, so that renaming one frame's limbs leaves the others fresh.
            outputs={"renames": [view.renames_path for view in subject.views]},
            settings=SequenceSettings(frames=subject.rigged),
        )
        for index, view in enumerate(subject.views):
            yield _handles_step(subject, view, followed=_has_neighbour(subject.rigged, index))


def _joints_step(subject: Subject, view: View, model: dict[str, Path], folder: Path | None) -> Step:
    override = subject.settings.overrides.get(view.frame, Override())
    keys = ("facing", "joints", "near", "far", "absent", "cuts")
    return Step(
        name=view.task("joints"),
        action="handles.joints_action:write_joints",
        inputs={"mask": view.mask_path, "picture": view.picture_path, **model},
        outputs={"joints": view.joints_path},
        settings=JointSettings(
            plan=subject.plan,
            facing=subject.settings.facing,
            override=Override().model_copy(update={key: getattr(override, key) for key in keys}),
            place=_place(view),
            folder=folder,
        ),
    )


def _handles_step(subject: Subject, view: View, *, followed: bool) -> Step:
    override = subject.settings.overrides.get(view.frame, Override())
    renames = {"renames": view.renames_path} if followed else {}
    return Step(
        name=view.task("handles"),
        action="handles.action:write_handles",
        inputs={"joints": view.joints_path, "mask": view.mask_path, **renames},
        outputs={"handles": view.handles_path},
        settings=HandleSettings(added=override.handles, place=_place(view)),
    )


def _has_neighbour(frames: tuple[int, ...], index: int) -> bool:
    """A frame far from all others is never renamed, so it need not wait for them."""
    around = frames[max(index - 1, 0) : index + 2]
    return any(0 < abs(frame - frames[index]) <= MAX_GAP for frame in around)


def _place(view: View) -> str:
    return f"subjects.{view.subject}.overrides.{view.label}"


def _local_weights(project: Project, folder: Path) -> dict[str, Path]:
    if not (folder / WEIGHTS).is_file():
        raise project.document.error(
            ("joint_model",),
            f"there is no {(folder / WEIGHTS).as_posix()}. "
            "Write auto, outline, or a folder that holds that file of facebook/dinov2-small",
        )
    return {"weights": folder / WEIGHTS}


def _check_names(project: Project, subject: Subject) -> None:
    """Stop at a misspelt name before any work. A generic shape's joints depend on its mask."""
    plan = subject.plan
    for frame, override in subject.settings.overrides.items():
        location = ("subjects", subject.name, "overrides", frame)
        named = [("absent", name, "limb", plan.limbs) for name in override.absent]
        if not plan.open:
            named += [("joints", name, "joint", plan.joints) for name in override.joints]
        for key, name, kind, known in named:
            if name not in known:
                raise project.document.error(
                    (*location, key, name),
                    f'a {plan.name} body has no {kind} "{name}". {suggest(name, known)}',
                )
        for limb in override.absent:
            if (tip := plan.chains[limb].tip) in override.joints:
                complaint = f"{limb} is absent, but {tip} is placed. Remove one of the two"
                raise project.document.error((*location, "absent"), complaint)

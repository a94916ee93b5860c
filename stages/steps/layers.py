"""The layers step of each rigged frame."""

from collections.abc import Iterable
from pathlib import Path

from ..layers.settings import FrameLayerSettings
from ..pipeline.project import Project, Subject
from ..plumbing.step import Step

# Frames away, by preference: far enough for a limb to have moved, and near enough to be followed.
_GAPS = (4, 3, 5, 2, 6)


def steps(project: Project) -> Iterable[Step]:
    for subject in project.subjects.values():
        uncut = FrameLayerSettings(choke=subject.settings.layers.choke)
        for view in subject.views:
            override = subject.settings.overrides.get(view.frame)
            yield Step(
                name=view.task("layers"),
                action="layers.action:write_frame_layers",
                inputs={
                    "picture": view.picture_path,
                    "mask": view.mask_path,
                    "handles": view.handles_path,
                    "neighbours": _neighbours(subject, view.frame),
                },
                outputs={"layers": view.layers_path},
                settings=uncut.model_copy(update={"cuts": override.cuts}) if override else uncut,
            )


def _neighbours(subject: Subject, frame: int) -> list[Path]:
    """Return the pictures of one earlier and one later frame, of those that are decoded anyway."""
    views = subject.masked_views
    sides = ([views[f] for gap in _GAPS if (f := frame + way * gap) in views] for way in (-1, 1))
    return [side[0].picture_path for side in sides if side]

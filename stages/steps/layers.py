"""The layers step of each rigged frame."""

from collections.abc import Iterable

from ..layers.settings import FrameLayerSettings
from ..pipeline.project import Project
from ..plumbing.step import Step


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
                },
                outputs={"layers": view.layers_path},
                settings=uncut.model_copy(update={"cuts": override.cuts}) if override else uncut,
            )

"""The layers step of each rigged frame."""

from collections.abc import Iterable
from pathlib import Path

from ..handles.settings import Override
from ..layers.settings import FrameLayerSettings
from ..pipeline.project import Project, Subject
from ..plumbing.paths import View
from ..plumbing.step import Step
from .layer_checks import art_of, check_layer_overrides

# Frames away, by preference: far enough for a limb to have moved, and near enough to be followed.
_GAPS = (4, 3, 5, 2, 6)


def steps(project: Project) -> Iterable[Step]:
    for subject in project.subjects.values():
        check_layer_overrides(project, subject)
        plain = FrameLayerSettings(**subject.settings.layers.model_dump())
        for view in subject.views:
            settings = _corrected(plain, subject, view)
            painted = [path for entry in settings.layers.values() for path in entry.files.values()]
            yield Step(
                name=view.task("layers"),
                action="layers.action:write_frame_layers",
                inputs={
                    "picture": view.picture_path,
                    "mask": view.mask_path,
                    "handles": view.handles_path,
                    "neighbours": _neighbours(subject, view.frame),
                    "painted": [*painted, settings.art] if settings.art else painted,
                },
                outputs={"layers": view.layers_path},
                settings=settings,
            )


def _neighbours(subject: Subject, frame: int) -> list[Path]:
    """Return the pictures of one earlier and one later frame, of those that are decoded anyway."""
    views = subject.masked_views
    sides = ([views[f] for gap in _GAPS if (f := frame + way * gap) in views] for way in (-1, 1))
    return [side[0].picture_path for side in sides if side]


def _corrected(plain: FrameLayerSettings, subject: Subject, view: View) -> FrameLayerSettings:
    override, source = subject.settings.overrides.get(view.frame), art_of(subject)
    if not (override or source):
        return plain
    override = override or Override()
    update: dict[str, object] = {
        "cuts": override.cuts,
        "layers": override.layers,
        "art": override.art or source,
    }
    if override.layers or update["art"]:
        update |= {
            "art_is_source": override.art is None,
            "place": f"subjects.{subject.name}.overrides.{view.label}",
            "folder": view.layers_path.as_posix(),
        }
    return plain.model_copy(update=update)

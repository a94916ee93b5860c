"""Stop at a misspelt layer or a missing painting before any work."""

from pathlib import Path

from ..decode.settings import is_art_file
from ..model.plan import TRUNK_LAYER
from ..pipeline.project import Project, Subject
from ..settings.document import Location
from ..settings.wording import suggest

_ART = "a PSD, ORA or KRA file, or a folder of pictures"


def art_of(subject: Subject) -> Path | None:
    """Return the source if its own layers are to be used."""
    source, layered = subject.settings.source, subject.settings.layered
    return source if (is_art_file(source) if layered is None else layered) else None


def check_layer_overrides(project: Project, subject: Subject) -> None:
    settings, names = subject.settings, [TRUNK_LAYER, *list(subject.plan.chains)[1:]]
    if settings.layered and not _is_art(settings.source):
        message = f"{settings.source.as_posix()} has no layers. Remove this key, or name {_ART}"
        raise project.document.error(("subjects", subject.name, "layered"), message)
    if settings.layered and settings.source.is_dir() and settings.mask.kind == "sam":
        message = "a folder of layers needs no SAM: its alpha is the mask. Remove this key"
        raise project.document.error(("subjects", subject.name, "mask"), message)
    for frame, override in settings.overrides.items():
        place: Location = ("subjects", subject.name, "overrides", frame)
        if override.art:
            _check_path(project, (*place, "art"), override.art, _is_art(override.art), _ART)
        for name, entry in override.layers.items():
            # A generic shape's branches depend on its mask.
            if name not in names and len(names) > 1:
                message = f'there is no layer "{name}". {suggest(name, names)}'
                raise project.document.error((*place, "layers", name), message)
            for key, path in entry.files.items():
                _check_path(
                    project, (*place, "layers", name, key), path, path.is_file(), "a picture"
                )


def _is_art(path: Path) -> bool:
    return path.is_dir() or is_art_file(path)


def _check_path(project: Project, place: Location, path: Path, suits: bool, wanted: str) -> None:
    if not path.exists():
        complaint = "does not exist. Paths start at the project's folder"
    elif not suits:
        complaint = f"is not {wanted}. Name one"
    else:
        return
    raise project.document.error(place, f"{path.as_posix()} {complaint}")

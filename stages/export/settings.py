"""Which formats a subject is exported in."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from ..puppet.settings import ExportSettings
from ..settings.model import Model
from ..settings.wording import suggest

SPINE_VERSIONS = ("4.3", "4.2", "4.1", "4.0", "3.8")
SPINE_PREFIX = "spine-"
TARGETS = (*(SPINE_PREFIX + each for each in SPINE_VERSIONS), "unity", "godot", "gltf", "sheet")
_SHOWN = 60  # characters of a mistaken word


def _target(value: Any) -> str:
    name = str(value).strip().lower()
    if name not in TARGETS:
        raise ValueError(f'there is no target "{name[:_SHOWN]}". {suggest(name, TARGETS)}')
    return name


def _listed(value: Any) -> Any:
    return value.split(",") if isinstance(value, str) else () if value is None else value


def _version(value: Any) -> str:
    """YAML reads 4.0 as a number, and a plug-in states its version as 4.2.43."""
    version = ".".join([*str(value).strip().split("."), "0"][:2])
    if version not in SPINE_VERSIONS:
        raise ValueError(
            f'Spine "{str(value)[:_SHOWN]}" cannot be written. '
            f"Use one of {', '.join(SPINE_VERSIONS)}"
        )
    return version


class Exports(ExportSettings):
    """All of a subject's `export`."""

    targets: Annotated[
        tuple[Annotated[str, BeforeValidator(_target)], ...], BeforeValidator(_listed)
    ] = ()
    spine_version: Annotated[str, BeforeValidator(_version)] = SPINE_VERSIONS[0]  # of a plug-in


class TargetSettings(Model):
    """What the export's step is told."""

    subject: str
    targets: tuple[str, ...]
    spine_version: str = SPINE_VERSIONS[0]
    premultiplied: bool | None = None  # None leaves it to the target
    metres: float = 1  # the main view's height
    size: int | None = None
    fps: float = 25

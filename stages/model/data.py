"""The base of whatever users write in YAML, and the value types that a body plan needs."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict


class Data(BaseModel):
    """Frozen values. A validator's ValueError reaches the user with its file and line."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Misplaced(ValueError):
    """A validator's complaint about something inside the value that it checks."""

    def __init__(self, message: str, *location: str | int) -> None:
        super().__init__(message)
        self.location = location


def known_version(version: int, known: int) -> int:
    """Return a file's version. Raises ValueError, with the fix, unless it is the `known` one."""
    if version != known:
        raise ValueError(
            f"this release reads version {known}, not {version}. Write {known}, or upgrade Foundrig"
        )
    return version


def _lower_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _word(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise ValueError(
            f'"{name[:60]}" cannot be a name in a body plan. '
            "Use a letter and then up to 39 letters, digits and underscores"
        )
    return name


AnyCase = BeforeValidator(_lower_case)  # Annotated[Literal["near", "far"], AnyCase]
Word = Annotated[str, AnyCase, AfterValidator(_word)]
Point = tuple[float, float]

"""What a stage declares to the build, and what its action is handed in return."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

from ..model.data import Data
from .errors import Refusal

Settings = TypeVar("Settings")
Files = Mapping[str, Path | Sequence[Path]]
Listener = Callable[[str], None]


def ignore(text: str) -> None:
    """The listener of a step that nobody watches."""


@dataclass(frozen=True)
class Step:
    """One unit of work, as data. Paths are relative to the project; a path may be a folder."""

    name: str
    # "weights.action:write_weights". A name, not a function, so that planning imports no numerics.
    action: str
    inputs: Files
    outputs: Files
    settings: Data | None = None
    # Read if present, and waited for if this run builds them, but never built for this step.
    optional: Mapping[str, Path] = field(default_factory=dict)
    by_default: bool = True
    # The step uses every core or much memory by itself, so nothing runs beside it.
    exclusive: bool = False
    # What shapes the outputs but is no file or setting, such as a model's pinned revision.
    # The step is stale when one changes.
    facts: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Job(Generic[Settings]):
    """A step as its action sees it. The working directory is the project.

    Outputs are staged: their parents exist, they keep their names and their places relative
    to each other, and they are renamed into the project only if the action returns.
    """

    settings: Settings
    inputs: Files
    outputs: Files
    # A folder that survives interruptions and reruns. The action keys and creates what is in it.
    cache: Path
    warnings: list[str] = field(default_factory=list)
    refusal: Refusal | None = None
    # A long step calls this with how far it has got, such as "frame 12 of 80".
    report: Listener = ignore
    conclusions: list[str] = field(default_factory=list)
    # Set by an action that made do without something from outside the project, such as a download.
    # Every run then tries the step again, and spares those after it while its bytes are the same.
    provisional: bool = False

    def input(self, key: str) -> Path:
        return _one(self.inputs[key])

    def input_list(self, key: str) -> Sequence[Path]:
        return _many(self.inputs[key])

    def output(self, key: str) -> Path:
        return _one(self.outputs[key])

    def output_list(self, key: str) -> Sequence[Path]:
        return _many(self.outputs[key])

    def warn(self, message: str) -> None:
        """Add a line to the build's summary, now and for as long as the step stays fresh."""
        self.warnings.append(message)

    def conclude(self, line: str) -> None:
        """End the build's summary with this line, now and for as long as the step stays fresh."""
        self.conclusions.append(line)


def paths_of(files: Files) -> list[Path]:
    return [path for value in files.values() for path in _many(value)]


def _one(value: Path | Sequence[Path]) -> Path:
    if not isinstance(value, Path):
        raise TypeError("this key names a list of paths")
    return value


def _many(value: Path | Sequence[Path]) -> Sequence[Path]:
    return [value] if isinstance(value, Path) else value

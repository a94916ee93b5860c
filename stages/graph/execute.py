"""Running one step's action into a staging folder. This is all that a worker does."""

import contextlib
import importlib
import shutil
import traceback
from dataclasses import dataclass, field
from pathlib import Path

from ..plumbing.errors import InputError, Refusal
from ..plumbing.step import Job, Listener, Step, ignore, paths_of
from .code import action_module
from .digests import digest_file


@dataclass(frozen=True)
class Order:
    step: Step
    staging: Path
    cache: Path


@dataclass(frozen=True)
class Outcome:
    outputs: dict[str, str] = field(default_factory=dict)  # each staged file's path and digest
    warnings: list[str] = field(default_factory=list)
    refusal: str | None = None
    conclusions: list[str] = field(default_factory=list)
    provisional: bool = False
    failure: str | None = None
    crashed: bool = False  # a bug or a dead worker, rather than a mistake in the input


def execute(order: Order, report: Listener = ignore) -> Outcome:
    try:
        return _run(order, report)
    except (InputError, Refusal) as error:
        return Outcome(failure=str(error))
    except OSError as error:
        return Outcome(failure=system_failure(error))
    except Exception:
        return Outcome(failure=traceback.format_exc(), crashed=True)


def preload(actions: list[str]) -> None:
    for action in actions:
        with contextlib.suppress(Exception):  # the step itself will report it
            importlib.import_module(action_module(action))


def system_failure(error: OSError) -> str:
    """Not told apart by errno, which NumPy and others drop when the disk fills."""
    return (
        f"{error.filename2 or error.filename or 'build/'}: {error.strerror or error}. Check the "
        "disk's free space and the file's permissions, then run doit again; finished steps are kept"
    )


def _run(order: Order, report: Listener) -> Outcome:
    step, staging = order.step, order.staging
    shutil.rmtree(staging, ignore_errors=True)  # a cluster retries a killed worker's step
    outputs = {
        key: staging / value if isinstance(value, Path) else [staging / path for path in value]
        for key, value in step.outputs.items()
    }
    for path in paths_of(outputs):
        path.parent.mkdir(parents=True, exist_ok=True)
    present = {key: path for key, path in step.optional.items() if path.exists()}
    job = Job(step.settings, {**step.inputs, **present}, outputs, order.cache, report=report)
    module = importlib.import_module(action_module(step.action))
    getattr(module, step.action.partition(":")[2])(job)
    files = [file for path in paths_of(outputs) for file in _written(path)]
    return Outcome(
        outputs={file.relative_to(staging).as_posix(): digest_file(file) for file in files},
        warnings=job.warnings,
        refusal=job.refusal.reason if job.refusal else None,
        conclusions=job.conclusions,
        provisional=job.provisional,
    )


def _written(path: Path) -> list[Path]:
    if not path.exists():
        raise RuntimeError(f"the action did not write {path.name}")
    return sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]

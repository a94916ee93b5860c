"""Where Foundrig joins doit: importing this module extends doit's loader of dodo.py files.

A task creator is told neither the command, nor its options, nor the other tasks, and linking a
user's tasks to the steps needs all three. A loader is told, but only a doit.cfg can name one.
"""

import copy
import functools
import io
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from doit.cmd_base import DoitCmdBase, NamespaceTaskLoader
from doit.dependency import DatabaseException
from doit.exceptions import InvalidDodoFile
from doit.task import Task

from ..plumbing.errors import InputError
from . import cleaning, listing, running
from .command import Command
from .database import IN_MEMORY, keep_on_disk
from .execute import system_failure
from .own_tasks import OwnTasks

MARK = "_foundrig"  # in the namespace of a dodo.py that has called `load`
# None stands for "not chosen", which doit's own defaults cannot be told from.
DEFAULTS = {"verbosity": 2, "num_process": None, "reporter": None}
DATABASE = {"backend": "sqlite3", "dep_file": IN_MEMORY}
HANDLERS: dict[str, Callable[[Command], int]] = {
    "run": running.run,
    "clean": cleaning.clean,
    "forget": cleaning.forget,
    "ignore": cleaning.only_own,
    "reset-dep": cleaning.only_own,
    "list": listing.list_tasks,
    "help": listing.help_on_task,
    "info": listing.info,
}

_load_config = NamespaceTaskLoader.load_doit_config
_load_tasks = NamespaceTaskLoader.load_tasks


def load_config(loader: NamespaceTaskLoader) -> dict[str, Any]:
    """The user's DOIT_CONFIG, and our defaults where neither it nor a doit.cfg has a value."""
    config: dict[str, Any] = _load_config(loader)
    if MARK not in loader.namespace:
        return config
    sections = loader.config or {}
    in_files = {**sections.get("GLOBAL", {}), **sections.get("run", {})}
    defaults: dict[str, Any] = {
        key: value for key, value in DEFAULTS.items() if key not in in_files
    }
    if not DATABASE.keys() & (in_files | config):
        defaults |= DATABASE
    if tasks := in_files.get("default_tasks"):
        defaults["default_tasks"] = tasks.split() if isinstance(tasks, str) else tasks
    return defaults | config


def load_tasks(loader: NamespaceTaskLoader, cmd: DoitCmdBase, pos_args: list[str]) -> list[Task]:
    """The user's tasks. The command is then handed to us, once doit has settled its options."""
    if MARK not in loader.namespace:
        return list(_load_tasks(loader, cmd, pos_args))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a name's letters
    with _plain_errors():
        keep_on_disk(cmd, loader.namespace)
    own = OwnTasks(_load_tasks(loader, cmd, pos_args))
    plain = copy.copy(cmd)
    if cmd.name not in HANDLERS:
        with _plain_errors(), Command(plain, own, {}) as command:
            return listing.all_tasks(command)

    @functools.wraps(cmd._execute)  # doit passes the options that this signature names
    def execute(**options: Any) -> int:
        with _plain_errors(), Command(plain, own, options) as command:
            return HANDLERS[cmd.name](command)

    cmd._execute = execute
    return list(own.tasks.values())


@contextmanager
def _plain_errors() -> Iterator[None]:
    """doit shows an InvalidDodoFile without a traceback, and exits with 3."""
    try:
        yield
    except InputError as error:
        raise InvalidDodoFile(str(error)) from None
    except BrokenPipeError:
        raise SystemExit(1) from None  # as in `doit list | head`
    except OSError as error:
        raise InvalidDodoFile(system_failure(error)) from None
    except (sqlite3.Error, DatabaseException) as error:
        raise InvalidDodoFile(
            f"doit's record of your own tasks: {error}. Check the disk's free space, and that no "
            "other doit is running here"
        ) from None


NamespaceTaskLoader.load_doit_config = load_config
NamespaceTaskLoader.load_tasks = load_tasks

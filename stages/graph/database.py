"""doit's own database, which holds the state of the user's tasks and of nothing else."""

from collections.abc import Callable
from typing import Any

from doit.cmd_base import DoitCmdBase
from doit.dependency import Dependency, DependencyStatus, SqliteDB
from doit.globals import Globals
from doit.task import Task

from .state import TASKS, make_state_folder

IN_MEMORY = ":memory:"
WRITING_COMMANDS = ("run", "ignore", "reset-dep")


def scratch_database() -> Dependency:
    return Dependency(SqliteDB, IN_MEMORY)


def keep_on_disk(cmd: DoitCmdBase, namespace: dict[str, Any]) -> None:
    """Move the database into build/, if the user has tasks and has not placed it elsewhere."""
    database = cmd.dep_manager
    has_tasks = any(
        name.startswith("task_") or hasattr(value, "create_doit_tasks")
        for name, value in namespace.items()
    )
    wanted = has_tasks and (cmd.name in WRITING_COMMANDS or TASKS.exists())
    if wanted and database and database.name == IN_MEMORY:
        make_state_folder()
        cmd.dep_manager = Globals.dep_manager = Dependency(
            SqliteDB, str(TASKS), type(database.checker), type(database.backend.codec)
        )


class Gate:
    """The database as doit's runners see it, through all the rounds of one run.

    A runner asks for a task's status once the tasks before it are done and its `file_dep` is
    final. That is the moment to build what it reads: `prepare` does, or says why it could not.
    """

    def __init__(
        self, database: Dependency, prepare: Callable[[Task], str | None], always: bool
    ) -> None:
        self.succeeded: dict[str, bool] = {}  # for each task that has had its turn
        self._database = database
        self._prepare = prepare
        self._always = always

    def __getattr__(self, name: str) -> Any:
        return getattr(self._database, name)

    def get_status(self, task: Task, tasks: dict[str, Task]) -> DependencyStatus:
        status = DependencyStatus(get_log=False)
        if self.succeeded.get(task.name) and not task.teardown:
            return status  # up to date: a task runs once, unless its round has torn it down
        failed = self.succeeded.get(task.name) is False
        if obstacle := "it has failed in this run" if failed else self._prepare(task):
            status.status, status.error_reason = "error", obstacle
            return status
        status = self._database.get_status(task, tasks)
        if status.status == "up-to-date" and self._always:
            status.status = "run"
        elif status.status == "up-to-date":
            self.succeeded[task.name] = True
        return status

    def status_is_ignore(self, task: Task) -> bool:
        if ignored := bool(self._database.status_is_ignore(task)):
            self.succeeded[task.name] = True  # its targets are taken as they are
        return ignored

    def save_success(self, task: Task) -> None:
        self._database.save_success(task)
        self.succeeded[task.name] = True

    def remove_success(self, task: Task) -> None:
        self._database.remove_success(task)
        self.succeeded[task.name] = False

    def close(self) -> None:
        """Another round may follow, so the command closes the database."""

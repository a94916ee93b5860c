"""What doit was asked to do. A dodo.py is not told, so the command line is parsed again."""

import contextlib
import os
from dataclasses import dataclass

from doit.cmd_base import DodoTaskLoader
from doit.cmdparse import CmdOption, CmdParse, CmdParseError
from doit.doit_cmd import DoitMain
from doit.exceptions import InvalidCommand

from .build import SCHEDULER_VARIABLE
from .workers import core_count

WORKERS_VARIABLE = "FOUNDRIG_WORKERS"
CLUSTER_STEPS_IN_FLIGHT = 64


@dataclass(frozen=True)
class Invocation:
    command: str  # run, list, clean, ...
    words: tuple[str, ...]
    workers: int
    always: bool
    status: bool


def parse_invocation(arguments: list[str]) -> Invocation:
    loader = DodoTaskLoader()
    with contextlib.suppress(CmdParseError):  # then the options are those of `run`
        arguments = CmdParse([CmdOption(o) for o in loader.cmd_options]).parse_only(arguments)[1]
    commands = DoitMain().get_cmds()
    named = bool(arguments) and arguments[0] in commands
    command = arguments[0] if named else "run"
    parser = commands.get_plugin(command)(task_loader=loader, cmds=commands).cmdparser
    options, words = parser.parse(arguments[named:])
    return Invocation(
        command=command,
        words=tuple(words),
        workers=options.get("num_process") or _default_workers(),
        always=bool(options.get("always")),
        status=bool(options.get("status")) or command == "info",
    )


def _default_workers() -> int:
    count = os.environ.get(WORKERS_VARIABLE, "").strip()
    if not count:
        return CLUSTER_STEPS_IN_FLIGHT if os.environ.get(SCHEDULER_VARIABLE) else core_count()
    if not count.isdecimal() or not 0 < int(count) <= 1000:
        raise InvalidCommand(f'{WORKERS_VARIABLE} is "{count}". Set it to a number from 1 to 1000')
    return int(count)

"""What doit was asked to do. A dodo.py is not told, so the command line is parsed again."""

import contextlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from doit.cmd_base import DodoTaskLoader, DoitCmdBase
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
    loader_options = DodoTaskLoader.cmd_options
    with contextlib.suppress(CmdParseError):  # then the options are those of `run`
        arguments = _parser(loader_options).parse_only(arguments)[1]
    commands = {kind.get_name(): kind for kind in DoitMain.DOIT_CMDS}
    named = bool(arguments) and arguments[0] in commands
    command = arguments[0] if named else "run"
    known = (*loader_options, *DoitCmdBase.base_options, *commands[command].cmd_options)
    options, words = _parser(known).parse(arguments[named:])
    return Invocation(
        command=command,
        words=tuple(words),
        workers=options.get("num_process") or _default_workers(),
        always=bool(options.get("always")),
        status=bool(options.get("status")) or command == "info",
    )


def _parser(options: Iterable[dict[str, Any]]) -> CmdParse:
    return CmdParse([CmdOption(option) for option in options])


def _default_workers() -> int:
    count = os.environ.get(WORKERS_VARIABLE, "").strip()
    if not count:
        return CLUSTER_STEPS_IN_FLIGHT if os.environ.get(SCHEDULER_VARIABLE) else core_count()
    if not count.isdecimal() or not 0 < int(count) <= 1000:
        raise InvalidCommand(f'{WORKERS_VARIABLE} is "{count}". Set it to a number from 1 to 1000')
    return int(count)

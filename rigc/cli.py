"""The `rigc` command. Each sub-command is a module that is imported only when it is asked for."""

import argparse
import io
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from .errors import RigcError, UsageError, nearest, show, unknown

INTERRUPTED = 130
# Each module has add_arguments(parser) and run(args), which returns the exit status.
COMMANDS = {
    "build": ("commands.build", "compile a rig spec and a motion spec into a Spine 4.3 skeleton"),
    "explain": ("commands.explain", "print what the specs compile to, writing nothing"),
    "validate": ("commands.validate", "run the assertions on a skeleton and its atlas"),
    "diff": ("commands.diff", "compare the structure of two skeletons"),
    "render": ("render.command", "draw a skeleton's animations as PNG frames"),
    "check": ("check.command", "compare a skeleton's pictures with reference frames"),
    "bench": ("commands.bench", "validate, diff and check against a reference"),
    "preview": ("commands.preview", "write one HTML page that plays a skeleton"),
    "vote": ("commands.vote", "write a ballot of candidates, or --record a vote"),
    "pose": ("pose.command", "find where loose parts lie in a picture"),
}


class Parser(argparse.ArgumentParser):
    """Takes values that start with a dash, and refuses a flag that is unknown or repeated."""

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See `{self.prog} --help`.")

    def parse(self, words: Sequence[str]) -> argparse.Namespace:
        flags = self._option_string_actions
        joined: list[str] = []
        seen = set()
        for word in words:
            name = word.partition("=")[0]
            previous = flags.get(joined[-1]) if joined else None
            if previous and previous.nargs != 0 and not word.startswith("--"):
                joined[-1] += f"={word}"
                continue
            if name in flags:
                if name in seen and not isinstance(flags[name], argparse._AppendAction):
                    self.error(f"{name} is given twice; give it once")
                seen.add(name)
            elif re.match("--.", name):
                self.error(f"unknown flag {show(name)}; is it {nearest(name, flags, cutoff=0)}?")
            joined.append(word)
        return self.parse_args(joined)


def usage() -> str:
    rows = [f"  {name:<9} {summary}" for name, (_, summary) in COMMANDS.items()]
    tail = "`rigc <command> --help` lists a command's flags; `rigc --version` gives the version."
    return "\n".join(["usage: rigc <command> [flags]", "", *rows, "", tail])


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name may not fit the console
    try:
        return _run(list(sys.argv[1:] if argv is None else argv))
    except RigcError as error:
        print(f"rigc: {error}", file=sys.stderr)
        return error.exit_code
    except BrokenPipeError:
        sys.stdout = io.StringIO()  # The reader, such as `head`, has seen enough.
        return 1
    except OSError as error:
        print(f"rigc: {error}. Check the path and its permissions.", file=sys.stderr)
        return UsageError.exit_code
    except KeyboardInterrupt:
        return INTERRUPTED


def _run(words: list[str]) -> int:
    if not words:
        raise UsageError(f"no command given.\n\n{usage()}")
    if words[0] in ("--help", "-h", "help"):
        print(usage())
        return 0
    if words[0] in ("--version", "-v"):
        from importlib.metadata import version

        print(version("foundrig"))
        return 0
    if words[0] not in COMMANDS:
        raise UsageError(unknown("command", words[0], COMMANDS))
    home, summary = COMMANDS[words[0]]
    command = import_module(f".{home}", __package__)
    parser = Parser(prog=f"rigc {words[0]}", description=summary, allow_abbrev=False)
    command.add_arguments(parser)
    if "--help" in words or "-h" in words:
        parser.print_help()
        return 0
    return command.run(parser.parse(words[1:]))

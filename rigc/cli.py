"""The `rigc` command. Each sub-command is a module that is imported only when it is asked for."""

import argparse
import errno
import io
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from .errors import RigcError, UsageError, nearest, show, unknown

INTERRUPTED = 130
CLOSE_FLAG = 0.65  # above what the two dashes alone make alike
IN_THE_WAY = "a file is where a folder is needed. Move it, or choose another path."
OS_PROBLEMS = {
    errno.EEXIST: IN_THE_WAY,
    errno.ENOTDIR: IN_THE_WAY,
    errno.EISDIR: "this is a folder. Name a file.",
}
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
        stop = "" if message.endswith("?") else "."
        raise UsageError(f"{message}{stop} See `{self.prog} --help`.")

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
                guess = nearest(name, flags, cutoff=CLOSE_FLAG)
                self.error(f"unknown flag {show(name)}" + (f"; is it {guess}?" if guess else ""))
            joined.append(word)
        for word in joined:
            # An unset shell variable would otherwise mean the working directory.
            if word.endswith("=") and word[:-1] in flags:
                self.error(f"{word[:-1]} is empty; give it a value")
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
        print(f"rigc: {_describe(error)}", file=sys.stderr)
        return UsageError.exit_code
    except KeyboardInterrupt:
        return INTERRUPTED


def _describe(error: OSError) -> str:
    path = error.filename2 or error.filename  # A rename's first path is our temporary file.
    other = f"{error.strerror or error}. Check the path, its permissions and the free space."
    return (f"{path}: " if path else "") + OS_PROBLEMS.get(error.errno or 0, other)


def _run(words: list[str]) -> int:
    if not words:
        raise UsageError(f"no command given.\n\n{usage()}")
    if words[0] in ("--help", "-h", "help"):
        if words[1:] and words[1] in COMMANDS:
            return _run([words[1], "--help"])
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

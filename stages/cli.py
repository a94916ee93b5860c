"""The `foundrig` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from .bodies import BUILT_IN, DEFAULT
from .plumbing.errors import InputError
from .settings.model import body_setting
from .starter.choices import Choices
from .starter.make import INTERRUPTED, ending, run_doit
from .starter.project import blank_contents, demo_contents, subject_name, write_project
from .studio.command import add_studio

SOURCES = "a video, a GIF, an image or a folder of images"


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        return int(options.run(options))
    except (InputError, OSError) as error:
        print(f"foundrig: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED


def _init(options: argparse.Namespace) -> int:
    first = ""
    if options.source:
        if _start(options, to_build=False).needs_box:
            first = "write the box in pipeline.yaml, then "
    elif options.box or options.subject:
        options.error(f"{'--box' if options.box else '--subject'} needs --source")
    elif options.demo:
        write_project(options.folder, demo_contents())
    else:
        write_project(options.folder, blank_contents(options.folder, options.body or DEFAULT))
        first = "name your footage in pipeline.yaml, then "
    print(f"Started a project in {options.folder}. In that folder, {first}run: doit")
    return 0


def _make(options: argparse.Namespace) -> int:
    folder = options.folder
    if _start(options, to_build=True).needs_box:
        run_doit(folder, "grid")
        print(f"Nothing was rigged. Write the box, then run doit in {folder}.")
        return 1
    if status := run_doit(folder):
        print(f"The build did not finish. To go on from where it stopped, run doit in {folder}.")
        return status
    print("", *ending(folder, subject_name(options.source.resolve())), sep="\n")
    return 0


def _start(options: argparse.Namespace, to_build: bool) -> Choices:
    from .starter.start import start_from_source  # the models are slow to import

    return start_from_source(
        options.folder,
        options.source,
        body=options.body,
        box=options.box,
        subject=options.subject,
        to_build=to_build,
    )


def _body(text: str) -> str | Path:
    try:
        return body_setting(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _subject_number(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a subject's number. They count from 1")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="foundrig", description="Turn a video or a picture into a rigged character."
    )
    parser.add_argument("--version", action="version", version=version("foundrig"))
    commands = parser.add_subparsers(required=True)

    make = commands.add_parser("make", help="start a project for a file, and build it")
    make.set_defaults(run=_make)
    make.add_argument("source", metavar="FILE", type=Path, help=SOURCES)
    make.add_argument("folder", metavar="DIR", type=Path, help="the new project's folder")
    _add_subject_flags(make)

    init = commands.add_parser("init", help="start a project, for `doit` to build")
    init.set_defaults(run=_init, error=init.error)
    init.add_argument("folder", metavar="DIR", type=Path, nargs="?", default=Path())
    start = init.add_mutually_exclusive_group()
    start.add_argument("--demo", action="store_true", help="copy the demo")
    start.add_argument("--source", metavar="FILE", type=Path, help=SOURCES)
    _add_subject_flags(init)
    add_studio(commands)
    return parser


def _add_subject_flags(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--body",
        type=_body,
        help=f"{', '.join(BUILT_IN)} or the path of a plan; by default, what the source shows",
    )
    which = command.add_mutually_exclusive_group()
    which.add_argument(
        "--subject",
        type=_subject_number,
        metavar="NUMBER",
        help="which of several, as numbered in subjects.png; by default 1, the main one",
    )
    which.add_argument(
        "--box",
        nargs=4,
        type=int,
        metavar=("LEFT", "TOP", "RIGHT", "BOTTOM"),
        help="where the subject is in the first frame, for SAM; by default it is found",
    )

"""The `foundrig` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from .plumbing.errors import InputError
from .starter.project import blank_contents, demo_contents, source_contents, write_project


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.box and not options.source:
        parser.error("--box needs --source")
    try:
        if options.demo:
            contents = demo_contents()
        elif options.source:
            contents = source_contents(options.folder, options.source, options.body, options.box)
        else:
            contents = blank_contents(options.body)
        write_project(options.folder, contents)
    except (InputError, OSError) as error:
        print(f"foundrig: {error}", file=sys.stderr)
        return 1
    first = "" if options.demo or options.source else "name your footage in pipeline.yaml, then "
    print(f"Started a project in {options.folder}. In that folder, {first}run: doit")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="foundrig", description="Start a project here; then `doit` builds it."
    )
    parser.add_argument("--version", action="version", version=version("foundrig"))
    init = parser.add_subparsers(required=True).add_parser("init", help="start a project")
    init.add_argument("folder", metavar="DIR", type=Path, nargs="?", default=Path())
    start = init.add_mutually_exclusive_group()
    start.add_argument("--demo", action="store_true", help="copy the demo")
    start.add_argument(
        "--source", metavar="FILE", type=Path, help="a video, a GIF, an image or a folder of images"
    )
    init.add_argument("--body", choices=["quadruped", "biped", "generic"], default="quadruped")
    init.add_argument(
        "--box",
        nargs=4,
        type=int,
        metavar=("LEFT", "TOP", "RIGHT", "BOTTOM"),
        help="where the subject is in the first frame, for SAM",
    )
    return parser

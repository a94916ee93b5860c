"""The `foundrig` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from .bodies import BUILT_IN, DEFAULT
from .plumbing.errors import InputError
from .settings.model import body_setting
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
            body = options.body or _seen_body(options.source, options.box)
            contents = source_contents(options.folder, options.source, body, options.box)
        else:
            contents = blank_contents(options.folder, options.body or DEFAULT)
        write_project(options.folder, contents)
    except (InputError, OSError) as error:
        print(f"foundrig: {error}", file=sys.stderr)
        return 1
    first = "" if options.demo or options.source else "name your footage in pipeline.yaml, then "
    print(f"Started a project in {options.folder}. In that folder, {first}run: doit")
    return 0


def _seen_body(source: Path, box: list[int] | None) -> str:
    from .starter.body import see_body  # the joint model is slow to import

    body = see_body(source, box)
    said = f"Saw a {body}" if body else f"Could not tell the body, and took it for a {DEFAULT}"
    print(f"{said}. If that is wrong, change body in pipeline.yaml.")
    return body or DEFAULT


def _body(text: str) -> str | Path:
    try:
        return body_setting(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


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
    init.add_argument(
        "--body",
        type=_body,
        help=f"{', '.join(BUILT_IN)} or the path of a plan; by default, what the source shows",
    )
    init.add_argument(
        "--box",
        nargs=4,
        type=int,
        metavar=("LEFT", "TOP", "RIGHT", "BOTTOM"),
        help="where the subject is in the first frame, for SAM",
    )
    return parser

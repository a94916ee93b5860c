"""`foundrig studio`'s arguments. The server is imported only when it is asked for."""

import argparse
from pathlib import Path
from typing import Any


def add_studio(commands: Any) -> None:
    studio = commands.add_parser("studio", help="watch and correct a project in the browser")
    studio.add_argument("folder", metavar="DIR", type=Path, nargs="?", default=Path())
    studio.add_argument("--port", metavar="N", type=int, default=0, help="by default, a free one")
    studio.add_argument("--no-browser", action="store_true", help="only print the address")
    studio.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    from .serve import serve

    serve(options.folder, options.port, browser=not options.no_browser)
    return 0

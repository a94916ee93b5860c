"""The flags of `rigc check`."""

import argparse
from pathlib import Path

from ..commands.shared import add_candidate, add_skin, comma_separated
from ..files import write_json
from .comparison import FRAMINGS, check
from .console import describe

BOX = "X,Y,W,H"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_candidate(parser)
    add_skin(parser)
    add = parser.add_argument
    add("--frames", required=True, help="a folder with frames.json, or one set's folder")
    add("--as", dest="animation", help="the candidate's animation, if its name differs")
    add("--fps", type=float, help="the rate of a set without frames.json (default: 12)")
    add("--viewport", type=comma_separated(BOX), metavar=BOX, help="pin the candidate's world box")
    add("--framing", choices=FRAMINGS, default=FRAMINGS[0], help="default: %(default)s")
    add("--all-frames", action="store_true", help="list every frame, not only the worst")
    add("--json", type=Path, metavar="FILE", help="also write the report there")


def run(args: argparse.Namespace) -> int:
    options = ("atlas", "animation", "fps", "viewport", "framing", "skin")
    report = check(args.candidate, args.frames, **{name: getattr(args, name) for name in options})
    if args.json:
        write_json(args.json, report)
    print("\n".join(describe(report, args.all_frames)))
    return 0

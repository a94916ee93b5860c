import argparse

from ..pages.preview import PREVIEW_NAME, preview
from .shared import add_candidate, add_player


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_candidate(parser)
    parser.add_argument("--animation", help="the one to start with (default: the first)")
    parser.add_argument("--out", default=PREVIEW_NAME, help="the page (default: %(default)s)")
    add_player(parser)


def run(args: argparse.Namespace) -> int:
    options = {"atlas": args.atlas, "animation": args.animation, "player": args.player}
    print(f"wrote {preview(args.candidate, args.out, **options)}")
    return 0

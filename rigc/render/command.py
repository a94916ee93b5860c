"""The flags and console output of `rigc render`."""

import argparse
from pathlib import Path

from ..commands.shared import add_candidate, add_skin
from .frames import DEFAULT_SIDE, render
from .sets import DEFAULT_FPS, SIDECAR


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_candidate(parser)
    add_skin(parser)
    parser.add_argument("--animation", help="the one to draw (default: all)")
    parser.add_argument("--fps", type=float, default=DEFAULT_FPS, help="default: %(default)s")
    parser.add_argument(
        "--max", type=int, default=DEFAULT_SIDE, help="the long side in pixels (%(default)s)"
    )
    parser.add_argument("--out", type=Path, default=Path("render"), help="default: render/")


def run(args: argparse.Namespace) -> int:
    sidecar = render(
        args.candidate,
        args.out,
        atlas=args.atlas,
        animation=args.animation,
        fps=args.fps,
        long_side=args.max,
        skin=args.skin,
    )
    size = "{pixelWidth}x{pixelHeight}".format(**sidecar["viewport"])
    for each in sidecar["sets"]:
        print(f"{args.out / each['dir']}: {each['written']} frame(s) of {size} at {args.fps:g} fps")
    print(f"wrote {args.out / SIDECAR}")
    return 0

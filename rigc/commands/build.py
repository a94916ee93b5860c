import argparse
from pathlib import Path

from ..building import build
from ..candidate import ATLAS_NAME, SKELETON_NAME
from ..errors import RigcError
from ..validation import ValidationError
from .shared import add_inputs, add_profile, print_warnings, read_inputs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    add_profile(parser)
    parser.add_argument("--copy-images", action="store_true", help="copy the pages into --out")


def run(args: argparse.Namespace) -> int:
    inputs = read_inputs(args)
    try:
        report = build(**inputs, profile=args.profile, copy_images=args.copy_images)
    except ValidationError as error:
        print_warnings(error.report.warnings)
        print(error.report, flush=True)
        raise RigcError(error.headline) from None
    print_warnings(report.warnings)
    print(report)
    print(f"wrote {Path(inputs['out'], SKELETON_NAME)} and {Path(inputs['out'], ATLAS_NAME)}")
    return 0

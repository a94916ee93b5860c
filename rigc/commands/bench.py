import argparse
import sys
from pathlib import Path

from ..candidate import find_candidate, find_skeleton
from ..comparing import describe, diff
from ..errors import RigcError, UsageError
from ..files import write_json
from ..spine import Json
from ..validation import validate
from .shared import add_candidate, add_profile


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("reference", help="the reference skeleton's .json, or its directory")
    add_candidate(parser)
    parser.add_argument("--frames", help="reference frames; without them `check` is left out")
    add_profile(parser)
    parser.add_argument("--all-frames", action="store_true", help="list every frame checked")
    parser.add_argument("--json", type=Path, help="also write the three reports to this file")


def run(args: argparse.Namespace) -> int:
    reference, files = find_skeleton(args.reference), find_candidate(args.candidate, args.atlas)
    report = validate(files.skeleton, atlas=files.atlas, profile=args.profile)
    print(report, end="\n\n")
    result: Json = {
        "reference": str(reference),
        "profile": args.profile,
        "candidate": {"skeleton": str(files.skeleton), "atlas": str(files.atlas)},
        "validate": report.to_json(),
        "diffs": [],
        "check": None,
    }
    try:
        result["diffs"].append(diff(files.skeleton, reference))
        print(*describe(result["diffs"][0]), sep="\n")
        if args.frames:
            result["check"] = _check(args)
    except UsageError:
        raise
    except RigcError as error:  # Only validation decides the exit status.
        print(f"rigc: not compared: {error}", file=sys.stderr)
    if args.json:
        write_json(args.json, result)
    return 0 if report.ok else 1


def _check(args: argparse.Namespace) -> Json:
    # Imported late: without --frames, nothing needs the rasteriser.
    from ..check.comparison import check
    from ..check.console import describe as describe_check

    report = check(args.candidate, args.frames, atlas=args.atlas)
    print("", *describe_check(report, all_frames=args.all_frames), sep="\n")
    return report

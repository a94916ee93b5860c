import argparse
from pathlib import Path

from ..comparing import describe, diff
from ..files import write_json
from .shared import CANDIDATE_HELP


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("candidate", help=CANDIDATE_HELP)
    parser.add_argument("reference", help="the one to compare it with")
    parser.add_argument("--json", type=Path, help="also write the measures to this file")


def run(args: argparse.Namespace) -> int:
    report = diff(args.candidate, args.reference)
    print(*describe(report), sep="\n")
    if args.json:
        write_json(args.json, report)
    return 0

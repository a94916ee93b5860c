import argparse

from ..candidate import find_candidate
from ..compiler.specs import Specs
from ..errors import UsageError
from ..validation.assertions import examine, is_html
from ..validation.subject import Subject
from .shared import INPUTS, add_atlas, add_inputs, add_profile, given, print_warnings, read_inputs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("candidate", nargs="?", help="a built directory or a .json (default: .)")
    add_atlas(parser)
    add_profile(parser)
    add_inputs(parser)


def run(args: argparse.Namespace) -> int:
    candidate, html, facts = args.candidate or ".", is_html(args.profile), None
    if flags := given(args, *INPUTS, "cut", "cuts"):
        if args.candidate:
            raise UsageError(f"give a candidate or {flags[0]}, not both: --out is the candidate.")
        inputs = read_inputs(args)
        candidate = inputs.pop("out")
        compiled = Specs(**inputs).compile()
        print_warnings(compiled.warnings)
        facts = compiled.facts
    report = examine(Subject.on_disk(find_candidate(candidate, args.atlas), html=html, known=facts))
    print(report)
    return 0 if report.ok else 1

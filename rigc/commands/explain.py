import argparse

from ..compiler.specs import Specs
from ..explaining import describe
from .shared import add_inputs, print_warnings, read_inputs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)


def run(args: argparse.Namespace) -> int:
    inputs = read_inputs(args)
    del inputs["out"]
    compiled = Specs(**inputs).compile()
    print_warnings(compiled.warnings)
    print(describe(compiled))
    return 0

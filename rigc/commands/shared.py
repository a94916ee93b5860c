"""Flags that several commands take."""

import argparse
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import RigcError, UsageError, show
from ..files import read_json
from ..kinds import NAME
from ..node import Node, Source

CANDIDATE_HELP = "a built directory, or a skeleton's .json file"
REQUIRED_INPUTS = ("rig", "motion", "out")
INPUTS = (*REQUIRED_INPUTS, "images", "manifest")


def add_inputs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rig", help="the rig spec")
    parser.add_argument("--motion", help="the motion spec")
    parser.add_argument("--out", help="the directory of skeleton.json and skeleton.atlas")
    parser.add_argument("--images", help="the folder of the art (default: the rig's `images`)")
    parser.add_argument("--manifest", help="a cut manifest")
    parser.add_argument("--cut", help="take the five paths above from this entry of --cuts")
    parser.add_argument("--cuts", help="a JSON file that maps names to those paths")


def add_profile(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--profile", default="spine", help="spine (default) or spine-html")


def add_candidate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--candidate", required=True, help=CANDIDATE_HELP)
    add_atlas(parser)


def add_skin(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--skin", help="a skin to wear over the default")


def add_atlas(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--atlas", help="the atlas (default: the one beside the skeleton)")


def add_player(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--player", help="inline the spine-player in this folder, to play offline")


def comma_separated(form: str) -> Callable[[str], tuple[float, ...]]:
    """Return the type of a flag that takes one number for each word of a form such as MIN,MAX."""

    def read(text: str) -> tuple[float, ...]:
        words = text.split(",")
        if len(words) == len(form.split(",")):
            with suppress(ValueError):
                return tuple(map(float, words))
        raise argparse.ArgumentTypeError(f"found {show(text)}; give the numbers {form}")

    return read


def given(args: argparse.Namespace, *names: str) -> list[str]:
    return [f"--{name}" for name in names if getattr(args, name) not in (None, False)]


def refuse(args: argparse.Namespace, names: Iterable[str], reason: str) -> None:
    if flags := given(args, *names):
        raise UsageError(f"{' and '.join(flags)} cannot be used {reason}.")


def read_inputs(args: argparse.Namespace) -> dict[str, Any]:
    """Return the paths of a build, from their flags or from an entry of --cuts."""
    if given(args, "cut", "cuts"):
        refuse(args, INPUTS, "with --cut, which supplies the paths")
        if args.cut is None or args.cuts is None:
            raise UsageError("--cut NAME and --cuts FILE go together. Give both.")
        return _read_cut(Path(args.cuts), args.cut)
    if lacking := [f"--{name}" for name in REQUIRED_INPUTS if getattr(args, name) is None]:
        raise UsageError(
            f"missing {', '.join(lacking)}. Give --rig, --motion and --out, or --cut and --cuts."
        )
    return {name: getattr(args, name) for name in INPUTS}


def _read_cut(path: Path, name: str) -> dict[str, Any]:
    try:
        cuts = Node(read_json(path), Source(path))
        cuts.check_known(name, "cut", cuts.data)
        cut = cuts.child(name)
        cut.allow(*INPUTS)
        print_warnings(cut.source.warnings)
        for key in REQUIRED_INPUTS:
            cut.require(key, "a path from this file")
        return {key: cut.path(cut.need(key, NAME)) if cut.has(key) else None for key in INPUTS}
    except RigcError as error:
        raise UsageError(str(error)) from None


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)

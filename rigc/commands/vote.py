import argparse
from pathlib import Path

from ..errors import RigcError, show
from ..files import is_file
from ..validation import ValidationError
from ..voting.ballot import BALLOT_NAME, ballot
from ..voting.record import LEDGER_NAME, record_vote
from .shared import add_player, print_warnings, refuse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--candidate", action="append", help="a built skeleton; give 2 to 4")
    parser.add_argument("--animation", help="the one to compare (default: A's first)")
    parser.add_argument("--out", help=f"the ballot to write (default: {BALLOT_NAME})")
    add_player(parser)
    parser.add_argument("--atlas", help=argparse.SUPPRESS)
    parser.add_argument("--record", help="check this saved vote, and add it to the ledger")
    parser.add_argument("--ballot", help=f"the ballot it was cast on (default: {BALLOT_NAME})")
    parser.add_argument("--ledger", help=f"the ledger (default: {LEDGER_NAME})")
    parser.add_argument("--again", action="store_true", help="allow another vote on a ballot")


def run(args: argparse.Namespace) -> int:
    refuse(args, ["atlas"], "with vote: each candidate needs its one atlas beside it")
    if args.record is not None:
        return _record(args)
    refuse(args, ["ballot", "ledger", "again"], "without --record")
    options = {"animation": args.animation, "player": args.player}
    page = ballot(args.candidate or [], args.out or BALLOT_NAME, **options)
    print(f"wrote {page}")
    print("Open it, save a vote, then run `rigc vote --record` on the saved file.")
    return 0


def _saved_vote(name: str) -> Path:
    """A page cannot tell where the browser put its file, so a bare name may be in Downloads."""
    places = (Path(name), Path.home() / "Downloads" / name) if Path(name).name == name else ()
    return next(filter(is_file, places), Path(name))


def _record(args: argparse.Namespace) -> int:
    refuse(args, ["candidate", "out", "animation", "player"], "with --record")
    ledger = args.ledger or LEDGER_NAME
    try:
        recorded = record_vote(
            _saved_vote(args.record),
            ballot=args.ballot or BALLOT_NAME,
            ledger=ledger,
            again=args.again,
        )
    except ValidationError as error:
        print(*error.report.results, sep="\n", flush=True)
        raise RigcError(error.headline) from None
    print_warnings(recorded.report.warnings)
    print(*recorded.report.results, sep="\n")
    line = recorded.line
    print(
        f"recorded {show(line['choice'])} ({line['reasonCode']}) as vote {line['seq']} in {ledger}"
    )
    if recorded.winner:
        print(f"the winner, {line['choice']}, is {recorded.winner}")
    return 0

"""`rigc vote --record`: the seven rules that a saved vote must pass to enter the ledger."""

from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..errors import RigcError, show, unknown
from ..files import read_bytes
from ..spine import Json
from ..strict_json import parse_json
from ..validation.report import FAIL, PASS, Report, Result, ValidationError
from .ballot import BALLOT_NAME
from .ledger import open_ledger
from .manifest import REASONS, TIE, VOTE_SPEC, ballot_id, read_manifest

LEDGER_NAME = "votes.jsonl"
SHAPE_RULE = "V00_RESULT_IS_A_RIGC_VOTE"
TEXT_FIELDS = ("ballot", "choice", "reasonCode", "reason", "at")


@dataclass(frozen=True)
class Recorded:
    line: Json  # as it stands in the ledger
    report: Report
    winner: str | None = None  # the skeleton's path, as the ballot was given it; None for a tie


def record_vote(
    vote: str | Path,
    *,
    ballot: str | Path = BALLOT_NAME,
    ledger: str | Path = LEDGER_NAME,
    again: bool = False,
) -> Recorded:
    """Append a saved vote to the ledger. Raises ValidationError if it breaks a rule."""
    content, manifest = read_bytes(Path(vote)), read_manifest(Path(ballot))
    try:
        cast = parse_json(content, str(vote))
        fault = _shape_fault(cast)
    except RigcError as error:
        cast, fault = None, str(error)
    if fault:
        _judge(vote, {SHAPE_RULE: fault})
    with open_ledger(Path(ledger)) as book:
        earlier = [line for line in book.votes if line["ballot"] == manifest["ballot"]]
        faults = {
            SHAPE_RULE: "",
            **_ballot_faults(cast, manifest),
            **_choice_faults(cast, manifest),
        }
        repeat = f"{ledger} already has {len(earlier)} vote(s) on this ballot; --again adds another"
        faults["V06_NOT_ALREADY_RECORDED"] = repeat if earlier and not again else ""
        report = _judge(vote, faults)
        line = _line(cast, manifest, seq=len(book.votes) + 1, attempt=len(earlier) + 1)
        book.append(line)
    if book.torn:
        report.warnings.append(f"{ledger} ended in a cut-off line; it is now in {book.torn_path}.")
    sources = {each["label"]: each.get("source") for each in manifest["candidates"]}
    return Recorded(line, report, sources.get(cast["choice"]))


def _judge(vote: str | Path, faults: dict[str, str]) -> Report:
    results = [Result(rule, FAIL if fault else PASS, fault) for rule, fault in faults.items()]
    report = Report("vote", results, {})
    if not report.ok:
        raise ValidationError(f"{vote}: the vote is refused; nothing was recorded.", report)
    return report


def _shape_fault(cast: Any) -> str:
    if not isinstance(cast, dict):
        return f"found {show(cast)}; it must be the object that a ballot saves"
    if cast.get("spec") != VOTE_SPEC:
        return f"spec is {show(cast.get('spec'))}; it must be {show(VOTE_SPEC)}"
    for field in TEXT_FIELDS:
        if not isinstance(cast.get(field), str):
            return f"{field} is {show(cast.get(field))}; it must be a string"
    if not isinstance(cast.get("candidates"), list):
        return f"candidates is {show(cast.get('candidates'))}; it must be an array"
    return ""


def _coverage(candidates: list[Any]) -> list[Any]:
    return [
        {key: each.get(key) for key in ("label", "digest")} if isinstance(each, dict) else each
        for each in candidates
    ]


def _ballot_faults(cast: Json, manifest: Json) -> dict[str, str]:
    stated, derived = (
        manifest["ballot"],
        ballot_id(manifest.get("animation"), manifest["candidates"]),
    )
    rules = {
        "V01_RESULT_NAMES_THIS_BALLOT": (
            cast["ballot"] == stated,
            f"the vote is for ballot {show(cast['ballot'])}, not {show(stated)}; name its page "
            "with --ballot",
        ),
        "V02_CANDIDATE_DIGESTS_ARE_THE_BALLOTS": (
            _coverage(cast["candidates"]) == _coverage(manifest["candidates"]),
            "the vote's labels and digests are not the ballot's, in its order; vote again",
        ),
        "V03_BALLOT_ID_DERIVES_FROM_ITS_CANDIDATES": (
            derived == stated,
            f"the page says it is {show(stated)}, but its digests give {show(derived)}; it was "
            "edited, so make it again",
        ),
    }
    return {rule: "" if holds else fault for rule, (holds, fault) in rules.items()}


def _choice_faults(cast: Json, manifest: Json) -> dict[str, str]:
    choices = [*(candidate["label"] for candidate in manifest["candidates"]), TIE]
    outcome = TIE if cast["choice"] == TIE else "winner"
    rules = {
        "V04_CHOICE_IS_ON_THE_BALLOT": ("choice", cast["choice"], choices),
        "V05_REASON_CODE_FITS_THE_CHOICE": (
            f"reason code for a {outcome}:",
            cast["reasonCode"],
            list(REASONS[outcome]),
        ),
    }
    return {
        rule: "" if found in known else unknown(kind, found, known)
        for rule, (kind, found, known) in rules.items()
    }


def _line(cast: Json, manifest: Json, *, seq: int, attempt: int) -> Json:
    digests = {candidate["label"]: candidate["digest"] for candidate in manifest["candidates"]}
    return {
        "spec": VOTE_SPEC,
        "seq": seq,
        "ballot": manifest["ballot"],
        "at": cast["at"],
        "animation": manifest.get("animation"),
        "choice": cast["choice"],
        "winner": digests.get(cast["choice"]),
        "reasonCode": cast["reasonCode"],
        "reason": cast["reason"],
        "coverage": _coverage(manifest["candidates"]),
        "attempt": attempt,
        "rigc": version("foundrig"),
    }

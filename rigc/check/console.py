"""A check's report as lines for people."""

from collections.abc import Iterator
from typing import Any

WORST_FRAMES = 5
WORST_CHAINS = 8


def describe(report: dict[str, Any], all_frames: bool = False) -> Iterator[str]:
    yield f"check {report['candidate']} against {report['frames']}"
    yield from (f"  NOTE  {note}" for note in report["notes"])
    for each in report["animations"]:
        yield ""
        yield f"{each['dir']}: {each['compared']} frame(s) compared at {each['fps']:g} fps"
        yield from (f"  NOTE  {note}" for note in each["notes"])
        if each["compared"]:
            yield from _summary(each)
            yield from _chains(each["chains"])
            yield from _frames(each["frames"], all_frames)


def _summary(each: dict[str, Any]) -> Iterator[str]:
    framing, sheet = each["framing"], each["sheet"]
    box = "{x:.6g},{y:.6g},{width:.6g},{height:.6g}".format(**framing["viewport"])
    fit = f", {framing['outcome']} after {framing['passes']} pass(es)" if framing["outcome"] else ""
    yield f"  framing  {framing['source']}{fit}: {box}"
    yield (
        "  MAE      mean {meanMae:.2f}, worst {worstMae:.2f} at frame {worstMaeFrame}; over the "
        "reference's pixels {meanMaeReference:.2f}, over the frame {meanMaeFrame:.2f}"
    ).format(**each)
    worst = "worst {worstDrift:.2f} px, {worstDriftSlot} at frame {worstDriftFrame}; "
    worst = "" if each["worstDrift"] is None else worst.format(**each)
    yield f"  drift    {worst}{each['framesWithoutDrift']} frame(s) with no slot matched"
    yield "  change   {changeDisagreements} of {changePairs} adjacent pairs disagree".format(**each)
    if sheet and not sheet["refusal"]:
        yield (
            "  sheet    {compared} tiles: MAE mean {meanMae:.2f}, worst {worstMae:.2f} at tile "
            "{worstTile}"
        ).format(**sheet)


def _drift(drift: float | None, slot: str | None) -> str:
    return "no match" if drift is None else f"{drift:.2f} px ({slot})"


def _chains(chains: list[dict[str, Any]]) -> Iterator[str]:
    for chain in sorted(chains, key=lambda chain: -chain["errorShare"])[:WORST_CHAINS]:
        if chain["errorShare"]:
            drift = _drift(chain["worstDrift"], chain["worstDriftSlot"])
            share = f"{chain['errorShare']:4.0%} of the error"
            yield f"  chain    {share}: {chain['chain']}, drift {drift}"


def _frames(frames: list[dict[str, Any]], every: bool) -> Iterator[str]:
    worst = {frame["index"] for frame in sorted(frames, key=lambda f: -f["mae"])[:WORST_FRAMES]}
    for frame in frames:
        change, remark = frame["change"], ""
        if change and change["disagrees"]:
            remark = "  changed {candidate} px, the reference {reference}".format(**change)
        if every or remark or frame["index"] in worst:
            drift = _drift(frame["worstDrift"], frame["worstSlot"])
            yield f"    {frame['file']}  MAE {frame['mae']:6.2f}  drift {drift}{remark}"

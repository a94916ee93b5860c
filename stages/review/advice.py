"""A finding as a problem in review.json: where it is, a plain sentence, and its fix."""

from typing import Any

from ..model.plan import TRUNK_LAYER
from .findings import Finding
from .rest import Rest
from .settings import ReviewSettings

_SENTENCES = {
    "smear": "{size:.1%} of the picture is stretched into a smear, most of all on {part}",
    "fold": "{size:.1%} of the picture is folded inside out, most of all on {part}",
    "loose": "a piece of {part}, {size:.1%} of the picture, comes away from the body",
    "crack": "the background shows through a crack in the body, beside {part}",
    "branch": "{part} carries something else, such as a second foot or a tail's tip",
    "hole": "{part} has a gap down it, so it is probably two legs that move as one",
    "thick": "{part} is {size:.1f} times as thick as {other}, so it may be two legs in one",
    "knob": "{part} swells on its way down, as if a scrap of another part were stuck to it",
    "lump": "the lower part of {part} spreads far from its bones, as if it carried something",
    "edge": "much of the outline was hidden in the picture and is a guess, most of all on {part}",
    "thorn": "sharp scraps stick out where the parts were cut, most of all on {part}",
    "painted": "{size:.0%} of what shows was hidden in the picture, most of all on {part}",
    "fringe": "{size:.0%} of the outline has the colour of the old background",
    "short": "{part} is much shorter than {other}, so the walk limps",
    "stump": "a leg or a stump hangs from the body and does not move",
    "gap": "part of {part} is not drawn: its bones cross empty space",
    "float": "{part} never lands: it stays {size:.0%} of the body's height above the ground",
    "sink": "{part} goes {size:.0%} of the body's height under the ground",
    "unfolded": "{part} is bent {size:.0f}° away from how it walks, so it may look kinked",
    "missing": "there is no {other}",
    "doubt": "the joints of {part} are a guess, {other} most of all",
    "facing": "facing {other} is a guess, and the wrong one walks backwards",
}
_REGION = "outline what belongs to {limb} in {at}.layers.{limb}.region"
_JOINTS = "check {joints} in the studio, and drag any that is wrong, or place it under {at}.joints"
_SECOND_LEG = "if it is a second leg, place {twin_tip} on its foot under {at}.joints; or " + _REGION
_FIXES = {
    "smear": _JOINTS + ". If it takes something else with it, " + _REGION,
    "fold": _JOINTS,
    "loose": _REGION + ", or join the piece to it in a repainted {at}.layers.{limb}.image",
    "crack": "paint the gap shut in a copy of {folder}/layers/{part}.png, and name that in "
    "{at}.layers.{part}.image",
    "branch": _SECOND_LEG,
    "hole": _SECOND_LEG,
    "thick": _SECOND_LEG,
    "knob": _REGION,
    "lump": _JOINTS + ". If they are right, " + _REGION,
    "edge": "if it looks rough, " + _REGION + ", or repaint it in {at}.layers.{part}.image",
    "thorn": _REGION + ", or erase them in a copy named in {at}.layers.{part}.image",
    "painted": "if it looks flat, repaint a copy of {folder}/layers/{part}.png, and name that in "
    "{at}.layers.{part}.image",
    "fringe": "set subjects.{subject}.layers.choke to 1 or 2, or tighten the mask",
    "short": _JOINTS + ". If the picture hides its foot, paint it in {at}.layers.{limb}.image",
    "stump": "place the foot of the leg that it belongs to ({feet}) under {at}.joints; or "
    + _REGION,
    "gap": _JOINTS + ". If they are right, paint the limb whole in {at}.layers.{limb}.image",
    "float": _JOINTS,
    "sink": _JOINTS,
    "unfolded": "use a picture in which it stands, or " + _JOINTS,
    "missing": "place {tip} under {at}.joints, or list {part} under {at}.absent if it has none",
    "doubt": "drag {other} in the studio if it is wrong, or place it under {at}.joints",
    "facing": "set {at}.facing to left, right or front",
}
_OF_THE_MOTION = ("smear", "fold", "float", "sink")


def describe_problem(finding: Finding, rest: Rest, settings: ReviewSettings) -> dict[str, Any]:
    """`place` is the frame pixel that the problem lies on in the setup pose."""
    moment = finding.moment
    place = rest.to_frame(finding.place(rest.setup)).round().astype(int).tolist()
    words = _words(finding, rest, settings.subject)
    when = f"In {moment.clip} at {moment.time:.2f} s, " if moment.clip else f"In {rest.view}, "
    fix = _FIXES[finding.kind].format_map(words)
    if finding.part not in (TRUNK_LAYER, *rest.plan.chains):
        fix = (
            f"move it, or give it another bone, in subjects.{settings.subject}.props.{finding.part}"
        )
    if finding.kind in _OF_THE_MOTION and moment.clip in settings.keyed:
        fix = f"ease the pose in subjects.{settings.subject}.clips.{moment.clip}, or {fix}"
    fix = f"{fix[0].upper()}{fix[1:]}."
    if len(settings.frames) > 1:
        key = "export.view"
        if moment.clip in settings.fits:
            key = f"fit.{moment.clip}.rig"
        fix += f" Or try another frame in subjects.{settings.subject}.{key}."
    return {
        "kind": finding.kind,
        "verdict": finding.verdict,
        "clip": moment.clip,
        "time": round(moment.time, 3),
        "view": rest.view,
        "part": finding.part,
        "place": place,
        "size": round(float(finding.size), 4),
        "sentence": f"{when}{_SENTENCES[finding.kind].format_map(words)} (at {place}).",
        "fix": fix,
    }


def _words(finding: Finding, rest: Rest, subject: str) -> dict[str, Any]:
    chains = rest.plan.chains
    pixel = rest.shot.in_pixels(finding.place(rest.setup))
    # The trunk's slot is no chain: a fix there names what lies nearest.
    nearest = sorted(rest.bones, key=lambda c: ((rest.along(c) - pixel) ** 2).sum(axis=1).min())
    nearest = [chains[finding.part], *nearest] if finding.part in chains else nearest
    chain = nearest[0]
    limb = next((each.name for each in nearest if each.name in rest.shot.slots), TRUNK_LAYER)
    return {
        "size": finding.size,
        "part": finding.part,
        "other": finding.other,
        "limb": limb,
        "tip": chain.tip,
        "twin_tip": chains[chain.twin or chain.name].tip,
        "joints": f"{chain.joints[0]} to {chain.tip}",
        "feet": ", ".join(leg.tip for leg in rest.plan.with_role("leg")),
        "at": f"subjects.{subject}.overrides.{rest.view}",
        "subject": subject,
        "folder": f"build/{subject}/{rest.view}",
    }

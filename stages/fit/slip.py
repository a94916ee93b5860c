"""How far planted feet slide, measured on the compiled skeleton as a game would move it."""

from typing import Any

import numpy as np

from rigc.runtime import Skeleton

from ..model.character import Character
from ..model.motion import Motion
from .contacts import stances

MAX_SLIP = 0.02  # body heights


def foot_slip(
    skeleton: Skeleton, animation: str, view: str, character: Character, motion: Motion
) -> dict[str, Any]:
    """Return a report's `contacts`, and their greatest `slip` or else None.

    Slip is the diagonal of the box that a foot's tip stays in during a contact, in body heights.
    It is measured at the motion's samples and halfway between them. A motion with no travel is
    moved at its `speed`.
    """
    own, found = character.skeleton, []
    times = np.interp(
        np.arange(2 * len(motion.times) - 1) / 2, np.arange(len(motion.times)), motion.times
    )
    tips = [
        (f"{view}/{own.names[leg.bones[-1]]}_skin", own.lengths[leg.bones[-1]]) for leg in own.legs
    ]
    poses = (skeleton.pose(animation, time) for time in times)
    feet = np.reshape(
        [[p.bone(bone) @ (length, 0, 1) for bone, length in tips] for p in poses],
        (len(times), -1, 2),
    )
    if motion.travel is None:
        feet[..., 0] += character.forward * motion.speed * times[:, None]
    for index, leg in enumerate(own.legs):
        for run in stances(np.asarray(motion.contacts)[:, index]):
            span = np.s_[2 * run.start : 2 * run.stop - 1]
            slip = np.hypot(*np.ptp(feet[span, index], axis=0)) / character.height
            at, until = times[span][[0, -1]].round(6).tolist()
            found.append({"leg": leg.name, "at": at, "until": until, "slip": round(float(slip), 4)})
    found.sort(key=lambda contact: contact["at"])
    return {"slip": max((contact["slip"] for contact in found), default=None), "contacts": found}


def slip_warnings(report: dict[str, Any]) -> list[str]:
    """Return what to tell the user, if a report's feet slip."""
    if (report["slip"] or 0) <= MAX_SLIP:
        return []
    return [
        f"A planted foot slides {report['slip']:.0%} of the body's height. If the pace changes, "
        "set `root_motion: true`. Otherwise capture a steady gait, filmed from the side."
    ]

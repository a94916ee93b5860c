"""How often the handles stage is right, on the real stills and footage."""

import math
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from foundrig.handles.find import find_anatomy
from foundrig.handles.sequence import follow_limbs
from foundrig.plumbing.errors import Refusal

from tests.silhouettes import footage, footage_joints, near_legs, stills

SEQUENCES = {"davis-camel": ("quadruped", 45), "davis-hike": ("biped", 80)}


def rig(still, **options):
    try:
        return find_anatomy(still.mask, still.picture, **options)
    except Refusal:
        return None


def score_still(still):
    """Return each measure of one still as True or False. A refusal fails them all."""
    guessed = rig(still)
    told = (
        guessed if guessed and guessed.facing == still.facing else rig(still, facing=still.facing)
    )
    least, most = still.labels["legs_range"]
    scores = {
        "rigged": guessed is not None,
        "facing": guessed is not None and guessed.facing == still.facing,
        "leg count": told is not None and least <= len(told.legs) <= most,
    }
    if still.nose:
        side = np.ptp(np.argwhere(still.mask), axis=0).max() + 1
        scores["nose"] = (
            told is not None and math.dist(told.joints["nose"], still.nose) <= side / 10
        )
    return scores


def names_right(data, anatomies):
    """Return, for each labelled pair of legs found apart, whether its near leg is named so."""
    verdicts = []
    for still, _, pair, near_is_ahead in near_legs(data):
        joints = anatomies[still.name].joints if still.name in anatomies else {}
        near, far = (joints.get(f"{pair}_{side}_foot") for side in ("near", "far"))
        if near and far:
            verdicts.append((near[0] > far[0]) == near_is_ahead)
    return verdicts


def joint_errors(data, anatomies):
    """Return each labelled camel joint's distance to ours, over the root of the mask's area."""
    frames, errors = footage(data, "davis-camel"), {"foot": [], "knee": []}
    for number, labelled in footage_joints(data, "davis-camel").items():
        if number not in anatomies:
            continue
        size, joints = math.sqrt(frames[number].mask.sum()), anatomies[number].joints
        for name, point in labelled.items():
            end, part = name.split("_")[0], name.split("_")[-1]
            if point and end in ("front", "hind") and part in ("foot", "middle"):
                part = part.replace("middle", "knee")
                ours = [
                    at for key, at in joints.items() if key.startswith(end) and key.endswith(part)
                ]
                errors[part].append(min(math.dist(at, point) for at in ours) / size)
    return errors


def share(verdicts):
    return f"{sum(verdicts)}/{len(verdicts)} ({np.mean(verdicts):.0%})"


def still_lines(data):
    for title, chosen in (
        ("side views", stills(data, "side")),
        ("side views, mirrored", [each.mirror() for each in stills(data, "side")]),
        ("other views", [each for each in stills(data) if each.labels["view"] != "side"]),
    ):
        scores = [score_still(each) for each in chosen]
        yield f"{title}:"
        for measure in ("rigged", "facing", "nose", "leg count"):
            misses = [
                each.name
                for each, got in zip(chosen, scores, strict=True)
                if not got.get(measure, True)
            ]
            verdicts = [got[measure] for got in scores if measure in got]
            yield f"  {measure:<10} {share(verdicts):<14} {' '.join(misses)}".rstrip()


def sequence_lines(data, name, body, count):
    frames = footage(data, name)[:count]
    started = time.process_time()
    found = {number: each for number, frame in enumerate(frames) if (each := rig(frame, body=body))}
    seconds = (time.process_time() - started) / len(frames)
    yield f"{name} 0-{count - 1}, {seconds:.2f} CPU seconds a frame:"
    yield f"  rigged     {share([number in found for number in range(count)])}"
    yield f"  facing     {share([each.facing == frames[0].facing for each in found.values()])}"
    renames = follow_limbs(found)
    followed = {number: each.renamed(renames.get(number, {})) for number, each in found.items()}
    for title, named in (("each frame alone", found), ("followed", followed)):
        verdicts = names_right(data, {frames[number].name: each for number, each in named.items()})
        yield f"  near leg   {share(verdicts)} {title}"
    if name == "davis-camel":
        for part, errors in joint_errors(data, found).items():
            yield f"  {part:<10} median {np.median(errors):.3f} sqrt(area) from the labelled joint"


def run(data: Path) -> Iterator[str]:
    yield from still_lines(data)
    for name, (body, count) in SEQUENCES.items():
        yield from sequence_lines(data, name, body, count)

"""The joint model alone, with no body plan fitted, on pictures that it was not trained on."""

import json
import time

import numpy as np
from foundrig.landmarks.detect import detect
from foundrig.landmarks.source import fetch_backbone

from tests.silhouettes import footage, footage_joints, still, stills

REACH = 0.15  # of the square root of the mask's area
# The label's name for each of this project's joints.
BADJA = {
    "front": {"elbow": "front_%s_upper", "knee": "front_%s_middle", "ankle": "front_%s_foot"},
    "hind": {"stifle": "hind_%s_upper", "knee": "hind_%s_middle", "ankle": "hind_%s_foot"},
}
STANFORD = {
    pair: {
        top: f"%s_{end}_leg_top",
        "knee": f"%s_{end}_leg_middle_joint",
        "foot": f"%s_{end}_leg_paw",
    }
    for pair, end, top in (("front", "front", "elbow"), ("hind", "rear", "stifle"))
}
OTHER_BODIES = {"davis-hike": "biped", "davis-parkour": "biped", "davis-flamingo": "bird"}


def peak(sighting, joint):
    cells = sighting.maps().joints[joint]
    return sighting.crop.to_picture(np.unravel_index(cells.argmax(), cells.shape)[::-1])


def leg_hits(picture, labels, names, sighting):
    """Yield whether each labelled joint is found on its own side, and on either."""
    reach = REACH * np.sqrt(picture.mask.sum())
    # An animal that faces right shows its right side, and one that faces us has it on the left.
    sides = ("left", "right") if sighting.facing == "left" else ("right", "left")
    for pair, joints in names.items():
        for joint, pattern in joints.items():
            found = np.array([peak(sighting, f"{pair}_{side}_{joint}") for side in ("near", "far")])
            for index, side in enumerate(sides):
                if point := labels[pattern % side]:
                    close = np.linalg.norm(found - point, axis=1) < reach
                    yield close[index], close.any()


def labelled_legs(data):
    for name in ("davis-camel", "davis-dog"):
        frames = footage(data, name)
        yield name, BADJA, [(frames[n], at) for n, at in footage_joints(data, name).items()]
    dogs = json.loads((data / "silhouettes" / "stanfordextra-dogs" / "joints.json").read_bytes())
    yield "StanfordExtra", STANFORD, [(still(data, n), at) for n, at in dogs["items"].items()]


def figures(data, weights):
    def see(each):
        return detect(each.picture, each.mask, weights)

    for source, names, labelled in labelled_legs(data):
        hits = [hit for each, at in labelled for hit in leg_hits(each, at, names, see(each))]
        named, either = np.mean(hits, axis=0)
        yield f"{source}: {named:.0%} of {len(hits)} leg joints, {either:.0%} on either side"
    seen = [(each, see(each)) for each in stills(data)]
    noses = [
        np.linalg.norm(peak(sighting, "nose") - each.nose) < REACH * np.sqrt(each.mask.sum())
        for each, sighting in seen
        if each.nose
    ]
    facings = sum(sighting.facing == each.facing for each, sighting in seen)
    bodies = sum(sighting.body == "quadruped" for _, sighting in seen)
    yield f"{len(seen)} stills: body {bodies}, facing {facings}, nose {sum(noses)} of {len(noses)}"
    others = [
        see(each).body == body
        for name, body in OTHER_BODIES.items()
        for each in footage(data, name)[::10]
    ]
    yield f"people and a flamingo: body {sum(others)} of {len(others)}"


def run(data):
    frame = footage(data, "davis-camel")[0]
    picture, mask = frame.picture, frame.mask
    for title, weights in (("With the backbone", fetch_backbone()), ("Outline alone", None)):
        times = []
        for _ in range(6):
            start = time.process_time()
            detect(picture, mask, weights)
            times.append(time.process_time() - start)
        yield f"{title}: {np.median(times):.2f} CPU s a frame, {times[0]:.2f} for the first"
        yield from (f"  {line}" for line in figures(data, weights))

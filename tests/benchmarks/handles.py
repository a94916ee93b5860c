"""How often joints are where people put them, on animals and photographs that the model never saw.

python -m tests.benchmarks.handles DATA [--outline]

A joint counts only under its own side's name. One that is missing or refused is a miss.
People's masks are GrabCut's, seeded by their labelled bones, which makes them easier than a user's.
"""

import argparse
import json
import math
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from foundrig.handles.doubts import doubtful_joints
from foundrig.handles.find import find_anatomy
from foundrig.handles.sequence import follow_limbs
from foundrig.handles.sides import exchanged
from foundrig.landmarks.detect import detect
from foundrig.landmarks.source import fetch_backbone
from foundrig.plumbing.errors import Refusal
from foundrig.settings.plans import read_plan

from tests.silhouettes import Still, footage, footage_joints, near_legs, stills
from training.photographs import list_photographs

LEG_REACH = 0.15  # of the square root of the mask's area
PERSON_REACH = 0.1  # of the person's height
NOSE_REACH = 0.1  # of the mask's longer side
PLAINLY = 2  # times its reach: a nose or a foot this far off is plainly wrong
LEG_JOINTS = {"upper": ("elbow", "stifle"), "top": ("elbow", "stifle")}
LEG_JOINTS |= {"middle": ("knee", "knee"), "foot": ("foot", "foot"), "paw": ("foot", "foot")}
PERSON_JOINTS = {"shoulder": "arm_%s_top", "elbow": "arm_%s_elbow", "wrist": "arm_%s_hand"}
PERSON_JOINTS |= {"hip": "leg_%s_top", "knee": "leg_%s_knee", "ankle": "leg_%s_ankle"}


@dataclass
class Case:
    """A picture, and people's joints as {(our name with %s for the side, left or right): point}."""

    still: Still
    body: str = "quadruped"
    joints: dict = field(default_factory=dict)
    nose: tuple | None = None
    facing: str | None = None
    height: float | None = None  # a person's
    from_behind: bool = False
    sighting: object = None
    found: object = None

    def rig(self, see):
        mask = self.still.mask
        self.size, self.side = math.sqrt(mask.sum()), max(cv2.boundingRect(np.uint8(mask))[2:])
        self.sighting = see(self.still)
        try:
            self.found = find_anatomy(mask, plan=read_plan(self.body), sighting=self.sighting)
        except Refusal:
            self.found = None
        return self

    def gap(self, name, point):
        joints = self.found.joints if self.found else {}
        return math.dist(joints[name], point) if name in joints else math.inf

    @property
    def reach(self):
        return PERSON_REACH * self.height if self.height else LEG_REACH * self.size

    def named(self):
        """Yield each label under our name. From the front, near is on the picture's left."""
        facing = self.found.facing if self.found else "right"
        near = "left" if facing == "left" or (facing == "front" and self.from_behind) else "right"
        for (name, side), point in self.joints.items():
            yield name % ("near" if side == near else "far"), point

    def hits(self):
        return [self.gap(name, point) <= self.reach for name, point in self.named()]

    def nose_hit(self):
        return self.gap("nose", self.nose) <= NOSE_REACH * self.side

    def worst_end(self):
        """Return how many reaches off the worst of the nose and the feet is, whatever its side.

        A foot of ours is judged only where people labelled both of its pair.
        """
        gaps = [self.gap("nose", self.nose) / (NOSE_REACH * self.side)] if self.nose else []
        for name in {name for name, _ in self.joints if name.endswith(("foot", "ankle"))}:
            labels = [point for (other, _), point in self.joints.items() if other == name]
            ours = [name % side for side in ("near", "far") if name % side in self.found.joints]
            if len(labels) == 2:
                gaps += [min(self.gap(foot, at) for at in labels) / self.reach for foot in ours]
        return max(gaps, default=None)


def leg_labels(joints):
    labels = {}
    for name, point in joints.items():
        words = name.replace("rear", "hind").split("_")
        if point and words[-1] in LEG_JOINTS and words[0] != "tail":
            hind, side = "hind" in words, "left" if "left" in words else "right"
            ours = f"{'hind' if hind else 'front'}_%s_{LEG_JOINTS[words[-1]][hind]}"
            labels[ours, side] = point
    return labels


def still_cases(data):
    dogs = json.loads((data / "silhouettes/stanfordextra-dogs/joints.json").read_bytes())["items"]
    return [
        Case(each, joints=leg_labels(dogs.get(each.name, {})), nose=each.nose, facing=each.facing)
        for each in stills(data)
    ]


def footage_cases(data, name, body="quadruped", facing=None):
    labelled = (
        footage_joints(data, name) if (data / "footage" / name / "joints.json").exists() else {}
    )
    return [
        Case(each, body, leg_labels(labelled.get(n, {})), labelled.get(n, {}).get("nose"), facing)
        for n, each in enumerate(footage(data, name))
    ]


def people_cases(data, masks, ending=10):
    """The model never saw photographs numbered 10 n, and the fit was not tuned on 20 n + 10."""
    for photo in list_photographs(data, masks):
        if photo.is_person and int(photo.group.split("_")[1]) % 20 == ending:
            at = photo.points
            joints = {
                (ours, side): at[name]
                for theirs, ours in PERSON_JOINTS.items()
                for side in ("left", "right")
                if (name := f"{side[0]}_{theirs}") in at and name not in photo.occluded
            }
            height = cv2.boundingRect(np.uint8(photo.mask()))[3]
            still = Still(photo.mask_path.stem, photo.mask_path, photo.picture_path, {})
            behind = at["l_shoulder"][0] < at["r_shoulder"][0]
            yield Case(still, "biped", joints, height=height, from_behind=behind)


def follow(cases):
    """Settle the limbs' names across a sequence, as `limbs` does."""
    renames = follow_limbs({n: case.found for n, case in enumerate(cases) if case.found})
    for number, limbs in renames.items():
        cases[number].found = exchanged(cases[number].found, limbs)
    return cases


def names_right(data, cases):
    """Return, for each labelled pair of legs found apart, whether its near leg is named so."""
    found, verdicts = {case.still.name: case.found.joints for case in cases if case.found}, []
    for still, facing, pair, near_is_ahead in near_legs(data):
        near, far = (found.get(still.name, {}).get(f"{pair}_{s}_foot") for s in ("near", "far"))
        if near and far:
            verdicts.append(((near[0] > far[0]) == (facing == "right")) == near_is_ahead)
    return verdicts


def share(verdicts):
    verdicts = list(verdicts)
    return f"{sum(verdicts)}/{len(verdicts)} ({sum(verdicts) / max(len(verdicts), 1):.0%})"


def hit_share(cases):
    return share(hit for case in cases for hit in case.hits())


def doubt_lines(cases):
    judged = [(case.worst_end(), case.found) for case in cases if case.found]
    warned = [(gap, bool(doubtful_joints(found, ""))) for gap, found in judged if gap is not None]
    yield f"warned, plainly wrong  {share(warns for gap, warns in warned if gap > PLAINLY)}"
    yield f"warned, right          {share(warns for gap, warns in warned if gap <= 1)}"
    pairs = np.array([pair for case in cases if case.found for pair in confidence_pairs(case)])
    for low, high in ((0, 0.5), (0.5, 0.8), (0.8, 0.95), (0.95, 1)):
        chosen = pairs[(pairs[:, 0] > low) & (pairs[:, 0] <= high)]
        yield f"confidence {low:.2f}-{high:.2f}   right in {share(map(bool, chosen[:, 1]))}"


def confidence_pairs(case):
    """Yield each judged joint's confidence, and whether it is right on either side's limb."""
    for name in dict.fromkeys(name for name, _ in case.joints):
        labels = [point for (other, _), point in case.joints.items() if other == name]
        for ours in (name % side for side in ("near", "far")):
            if len(labels) == 2 and ours in case.found.joints:
                gap = min(case.gap(ours, point) for point in labels)
                yield case.found.confidence[ours], gap <= LEG_REACH * case.size
    if case.nose:
        yield case.found.confidence["nose"], case.gap("nose", case.nose) <= LEG_REACH * case.size


def lines(data, see):
    def rigged(cases):
        return [case.rig(see) for case in cases]

    started = time.process_time()
    pictures = rigged(still_cases(data))
    seconds = (time.process_time() - started) / len(pictures)
    camel = follow(rigged(footage_cases(data, "davis-camel")))
    dog = follow(rigged(footage_cases(data, "davis-dog")))
    hiker = follow(rigged(footage_cases(data, "davis-hike", "biped", "right")[::3]))
    birds = rigged(footage_cases(data, "davis-flamingo", "bird")[::16])
    with tempfile.TemporaryDirectory() as masks:
        people = rigged(people_cases(data, Path(masks)))
    animals = pictures + camel + dog
    yield f"leg joints             {hit_share(animals)}"
    for title, cases in (("camel", camel), ("davis-dog", dog), ("StanfordExtra", pictures)):
        yield f"  {title:<20} {hit_share(cases)}"
    yield f"nose                   {share(case.nose_hit() for case in animals if case.nose)}"
    yield f"  stills               {share(case.nose_hit() for case in pictures if case.nose)}"
    yield f"people's joints        {hit_share(people)}"
    kinds = pictures + camel[::8] + dog[::8] + hiker[::3] + birds + people
    yield f"kind of body           {share(case.sighting.body == case.body for case in kinds)}"
    facings = [case.found is not None and case.found.facing == case.facing for case in pictures]
    yield f"facing, stills         {share(facings)}"
    yield f"rigged, stills         {share(case.found is not None for case in pictures)}"
    yield f"rigged, davis-dog      {share(case.found is not None for case in dog)}"
    counted = [(case.found, *case.still.labels["legs_range"]) for case in pictures if case.found]
    yield f"no leg missed, stills  {share(len(f.skeleton.legs) >= n for f, n, _ in counted)}"
    for title, cases in (("stills", pictures), ("camel", camel), ("hiker", hiker)):
        yield f"near leg, {title:<12} {share(names_right(data, cases))}"
    yield from doubt_lines(animals + people)
    yield f"one frame              {seconds:.2f} CPU s"


def seeing(weights):
    return lambda still: detect(still.picture, still.mask, weights)


def run(data: Path) -> Iterator[str]:
    yield from lines(data, seeing(fetch_backbone()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--outline", action="store_true", help="as joint_model: outline")
    options = parser.parse_args()
    see = seeing(None if options.outline else fetch_backbone())
    print(*lines(options.data, see), sep="\n")


if __name__ == "__main__":
    main()

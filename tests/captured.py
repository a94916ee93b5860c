"""Measure a built fit from the outside: the emitted skeleton against masks and joints."""

import json

import cv2
import numpy as np
from foundrig.fit.measure import draw_on_frame, iou
from scipy.ndimage import label, minimum_filter1d

from rigc.raster import Textures
from rigc.runtime import load_skeleton

from .silhouettes import footage, footage_joints

# The frames, the body and the mean IoU to reach.
SEQUENCES = {
    "davis-camel": (range(31), "quadruped", 0.95),
    "davis-hike": (range(41), "biped", 0.95),
    "davis-dog": (range(47, 60), "quadruped", 0.88),
    "davis-flamingo": (range(40), "bird", 0.88),
    "davis-goat": (range(40), "quadruped", 0.88),
}
FOOT_REACH = 0.2  # of the square root of the mask's area
GROUNDED = 0.01  # body heights above the lowest that a foot gets, half a second either way


class Played:
    def __init__(self, project, subject, name):
        self.folder, self.name = project.root / "build" / subject, name
        self.report = json.loads((self.folder / "fit" / f"{name}.json").read_bytes())
        self.rows = {row["frame"]: row for row in self.report["frames"]}
        self.skeleton = load_skeleton(self.folder / "spine")
        self.document = json.loads((self.folder / "spine" / "skeleton.json").read_bytes())
        self._textures = Textures(self.folder / "spine" / "skeleton.atlas")

    def iou(self, frame, mask):
        row = self.rows[frame]
        drawn = draw_on_frame(
            self.skeleton, self._textures, self.name, row["time"], row["to_frame"], mask.shape
        )
        return iou(drawn[..., 3] >= 0.5, mask)

    def world_foot(self, leg, time):
        bone = f"{self.report['view']}/{leg}_foot_skin"
        length = next(each["length"] for each in self.document["bones"] if each["name"] == bone)
        return self.skeleton.pose(self.name, time).bone(bone) @ (length, 0, 1)

    def foot(self, leg, frame):
        row = self.rows[frame]
        return np.array(row["to_frame"]) @ (*self.world_foot(leg, row["time"]), 1)

    def slips(self):
        """How far each foot goes over the ground while it is low, in body heights.

        It knows nothing of the contacts that the fit found.
        """
        index = json.loads((self.folder / "spine" / "clips.json").read_bytes())
        clip, view = index["clips"][self.name], index["views"][self.report["view"]]
        speed = (
            0 if clip["root_motion"] else clip["speed"] * (-1 if view["facing"] == "left" else 1)
        )
        times, found = np.arange(0, clip["duration"], 0.01), []
        for bone in self.skeleton.bones:
            if bone.startswith(f"{self.report['view']}/") and bone.endswith("_foot"):
                leg = bone.partition("/")[2].removesuffix("_foot")
                x, y = np.transpose([self.world_foot(leg, time) for time in times]) / view["height"]
                x += speed * times / view["height"]
                runs, count = label(y < minimum_filter1d(y, 101) + GROUNDED)
                found += [np.ptp(x[runs == run + 1]) for run in range(count)]
        return found

    def vertices(self, time):
        return np.concatenate(
            [draw.vertices for draw in self.skeleton.pose(self.name, time).draws()]
        )


def sequence_subject(data, name, step=5):
    """Settings that rig every few frames, and leave the choice among them to the fit."""
    frames, body, _ = SEQUENCES[name]
    return {
        "source": str(data / "footage" / name / "frames"),
        "frames": list(frames[::step]),
        "body": body,
        "mask": {"files": str(data / "footage" / name / "masks")},
        "fit": {"take": {"rig": "auto", "frames": list(frames)}},
    }


def true_masks(data, name):
    stills = footage(data, name)
    return {frame: stills[frame].mask for frame in SEQUENCES[name][0]}


def moved_and_scaled(mask, onto):
    """`mask` with the centre and area of `onto`: what a fit has to beat."""
    zoom = np.sqrt(onto.sum() / mask.sum())
    shift = (np.argwhere(onto).mean(axis=0) - zoom * np.argwhere(mask).mean(axis=0))[::-1]
    matrix = np.column_stack([zoom * np.eye(2), shift])
    return cv2.warpAffine(mask.astype(np.uint8), matrix, onto.shape[::-1]) > 0


def feet_found(played, data, name):
    """Whether each labelled foot is near the fitted one, under one assignment of the legs."""
    joints, masks = footage_joints(data, name), true_masks(data, name)

    def hits(end, sides):
        return [
            np.linalg.norm(played.foot(f"{end}_{ours}", frame) - marked)
            <= FOOT_REACH * np.sqrt(masks[frame].sum())
            for frame in joints.keys() & masks.keys()
            for ours, theirs in zip(("near", "far"), sides, strict=True)
            if (marked := joints[frame][f"{end}_{theirs}_foot"])
        ]

    assignments = ("left", "right"), ("right", "left")
    return [
        hit
        for end in ("front", "hind")
        for hit in max((hits(end, sides) for sides in assignments), key=sum)
    ]

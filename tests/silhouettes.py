"""The real stills and footage in the test data folder, with their labels."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image


@dataclass(frozen=True)
class Still:
    """One picture of one subject. `labels` is its entry in the folder's index.json."""

    name: str
    mask_path: Path
    picture_path: Path | None
    labels: dict
    mirrored: bool = False

    @property
    def mask(self):
        """(h, w) bool."""
        return self._read(self.mask_path, "L") >= 128

    @property
    def picture(self):
        """(h, w, 3) RGB. A shape that has no photograph is white on black."""
        return self._read(self.picture_path or self.mask_path, "RGB")

    @property
    def facing(self):
        facing = self.labels["facing"]
        other = {"left": "right", "right": "left"}.get(facing, facing)
        return other if self.mirrored else facing

    @property
    def nose(self):
        """(x, y), or None where it is not labelled."""
        if not self.labels.get("nose"):
            return None
        x, y = self.labels["nose"]
        return (self.mask.shape[1] - 1 - x if self.mirrored else x, y)

    def mirror(self):
        return Still(self.name, self.mask_path, self.picture_path, self.labels, not self.mirrored)

    def _read(self, path, mode):
        with Image.open(path) as image:
            pixels = np.array(image.convert(mode))
        return pixels[:, ::-1].copy() if self.mirrored else pixels


def stills(data, view=None):
    """Return every still, or those of one `view` such as "side"."""
    return [
        Still(
            item["id"],
            index.parent / item["mask"],
            index.parent / item["image"] if item.get("image") else None,
            item,
        )
        for index in sorted((data / "silhouettes").glob("*/index.json"))
        for item in json.loads(index.read_bytes())["items"]
        if view in (None, item["view"])
    ]


def still(data, name):
    return next(each for each in stills(data) if each.name == name)


def footage(data, name):
    """Return the frames of a sequence that has masks, in order. Labels describe the first."""
    folder = data / "footage" / name
    labels = json.loads((folder / "index.json").read_bytes())
    return [
        Still(f"{name} {int(mask.stem)}", mask, folder / "frames" / f"{mask.stem}.jpg", labels)
        for mask in sorted((folder / "masks").glob("*.png"))
    ]


def footage_joints(data, name):
    """Return {frame: {joint: [x, y] or None}}, as people labelled them for BADJA."""
    joints = json.loads((data / "footage" / name / "joints.json").read_bytes())
    return {entry["frame"]: entry["joints"] for entry in joints["frames"]}


def near_legs(data):
    """Yield (still, facing, pair, whether the pair's near foot is ahead of its far foot).

    The camel's come from BADJA's joints, interpolated; the rest are model-labelled.
    """
    labels = json.loads(Path(__file__).with_name("near_legs.json").read_bytes())
    for each in stills(data):
        for pair, place in labels["stills"].get(each.name, {}).items():
            yield each, each.facing, pair, place == "ahead"
    hiker = footage(data, "davis-hike")
    for place, ranges in labels["davis-hike"].items():
        for first, last in ranges:
            yield from (
                (each, "right", "leg", place == "ahead") for each in hiker[first : last + 1]
            )
    camel, joints = footage(data, "davis-camel")[:45], footage_joints(data, "davis-camel")
    for pair in ("front", "hind"):
        feet = {n: (at[f"{pair}_right_foot"], at[f"{pair}_left_foot"]) for n, at in joints.items()}
        leads = {n: near[0] - far[0] for n, (near, far) in feet.items() if near and far}
        for number, each in enumerate(camel):
            lead = np.interp(number, list(leads), list(leads.values()))
            if abs(lead) > 15:  # px; closer feet may pass between two labelled frames
                yield each, "right", pair, bool(lead > 0)

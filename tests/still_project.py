"""A project whose subjects are the test data's stills, each given only its picture and mask."""

import json
from dataclasses import dataclass
from pathlib import Path

from tests.projects import Project
from tests.silhouettes import stills


@dataclass(frozen=True)
class Specimen:
    name: str
    body: str
    view: str | None  # as labelled, for the four-legged
    picture: Path
    mask: Path | None  # None for a cut-out


def specimens(data):
    """Return every still that has a picture: the four-legged, other creatures, and drawings."""
    found = []
    for each in (each for each in stills(data) if each.picture_path):
        mask = None if each.picture_path.suffix == ".png" else each.mask_path
        found.append(Specimen(each.name, "quadruped", each.labels["view"], each.picture_path, mask))
    for item in json.loads((data / "creatures/index.json").read_bytes())["items"]:
        path = data / "creatures" / item["image"]
        found.append(Specimen(path.stem, item["body"], None, path, None))
    for name in json.loads((data / "drawings/joints.json").read_bytes()):
        picture, mask = (data / "drawings" / f"{name}{end}.png" for end in ("", "_mask"))
        found.append(Specimen(name, "biped", None, picture, mask))
    return found


def still_project(folder, chosen):
    subjects = {
        each.name: {"source": str(each.picture), "body": each.body}
        | ({"mask": {"files": str(each.mask)}} if each.mask else {})
        for each in chosen
    }
    return Project(folder, {"subjects": subjects})

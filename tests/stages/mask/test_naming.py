"""Labelling tools' exports."""

import json
import zipfile
from pathlib import Path

import pytest
from foundrig.mask.naming import frames_by_name, frames_by_order
from foundrig.mask.polygons import match_frames, read_sheets
from foundrig.plumbing.errors import InputError

SOURCES = ["my dog_0.png", "my dog_1.png", "my dog_2.png"]
EXPORTS = [
    ["images/f41f09aa-my_dog_0.png", "images/01234567-my_dog_1.png", "8bc1d2e3-my_dog_2.png"],
    ["my-dog_0_png.rf.f9e1.jpg", "my-dog_1_png.rf.0a77.jpg", "my-dog_2_png.rf.81c2.jpg"],
]


def coco(folder, names, segmentation=((0, 0, 9, 0, 9, 9),)):
    images = [{"id": i, "file_name": name} for i, name in enumerate(names)]
    marks = [{"image_id": i, "segmentation": segmentation} for i in range(len(names))]
    (folder / "a.json").write_text(json.dumps({"images": images, "annotations": marks}))
    return folder / "a.json"


@pytest.mark.parametrize("names", EXPORTS)
@pytest.mark.parametrize("sources", [SOURCES, []], ids=["folder", "video"])
@pytest.mark.parametrize("frames", [[0, 1, 2], [1, 2]])
def test_renamed_pictures_keep_their_frames(tmp_path, names, sources, frames):
    path = coco(tmp_path, sorted(names[frame] for frame in frames))
    sheets = match_frames(path, read_sheets(path), frames, 3, sources)
    assert [sheet.picture for sheet in sheets] == [names[frame] for frame in frames]


def test_a_date_is_not_a_hash():
    assert frames_by_order(Path(), ["20240102-1.png", "20240101-2.png"]) == [1, 0]


def test_what_is_ambiguous_is_refused():
    for names in (["a_png.rf.1f.jpg", "a_png.rf.2e.jpg"], ["9f3a77c1e0.png", "0b12cd99f4.png"]):
        with pytest.raises(InputError, match="do not say which frame"):
            frames_by_order(Path(), names)
    with pytest.raises(InputError, match=r"could be a b\.png or a_b\.png"):
        frames_by_name(Path(), ["a-b_png.rf.1f.jpg"], ["a b.png", "a_b.png"])


def test_exports_without_outlines_name_the_cause(tmp_path):
    (tmp_path / "cvat").mkdir()
    (tmp_path / "cvat/annotations.xml").write_text("<?xml version='1.0'?><annotations/>")
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("result.json", "{}")
    for path, cause in (
        (coco(tmp_path, ["a.png"], []), "boxes only"),
        (tmp_path / "export.zip", "zipped export"),
        (tmp_path / "cvat/annotations.xml", "XML, as CVAT"),
        (tmp_path / "cvat", "XML, as CVAT"),
    ):
        with pytest.raises(InputError, match=cause):
            read_sheets(path)

"""Decoding and masking through the real build."""

import json

import cv2
import numpy as np
import pytest
from foundrig.mask.rings import trace_rings, write_polygons
from foundrig.mask.stored import read_mask
from foundrig.plumbing.errors import Refusal

from tests.media import SHAPE, animal, cutout, grey, iou, paint, save, write_video
from tests.projects import Project

MASKS = [animal(shift) for shift in range(3)]


@pytest.fixture
def project(tmp_path):
    for number, mask in zip((1, 2, 10), MASKS, strict=True):
        save(tmp_path / f"archive/my frames/dog_{number}.png", paint(mask))
        save(tmp_path / f"archive/masks/dog_{number}.png", grey(mask))
    return Project(tmp_path)


def subject(mask=None, **keys):
    return {"source": "archive/my frames", "mask": mask or {}, **keys}


def built_masks(project, name="dog"):
    return [
        read_mask(path) >= 128 for path in sorted(project.root.glob(f"build/{name}/*/mask.png"))
    ]


def write_outlines(project, masks):
    write_polygons(project.root / "archive/dog.json", SHAPE, enumerate(map(trace_rings, masks)))


def test_every_kind_gives_the_same_masks(project):
    write_outlines(project, MASKS)
    write_video(project.root / "archive/cut.mov", list(map(cutout, MASKS)), "qtrle", "argb")
    for frame, mask in enumerate(MASKS):
        save(project.root / f"archive/ink/{frame}.png", grey(~mask))
    subjects = {
        "chien é": subject({"files": "archive/masks"}, fps=12),
        "犬": subject({"polygons": "archive/dog.json"}),
        "keyed": subject({"colour": {}}),
        "inked": subject({"files": "archive/ink", "invert": True}),
        "cut": {"source": "archive/cut.mov"},
    }
    project.configure({"subjects": subjects})
    project.doit("mask")
    for name in subjects:
        assert np.array_equal(built_masks(project, name), MASKS), name
    source = json.loads((project.root / "build/chien é/source.json").read_bytes())
    times = [0, 0.083333, 0.166667]
    assert source == {"count": 3, "width": 160, "height": 120, "fps": 12, "times": times}


def test_an_edit_redoes_only_its_own_frame(project):
    write_outlines(project, MASKS)
    subjects = {
        "dog": subject({"files": "archive/masks"}),
        "drawn": subject({"polygons": "archive/dog.json"}),
    }
    project.configure({"subjects": subjects})
    project.doit("mask")
    save(project.root / "archive/masks/dog_2.png", grey(animal(9)))
    write_outlines(project, [*MASKS[:2], animal(9)])
    assert project.doit("mask").built == {"mask:dog:f001", "polygons:drawn", "mask:drawn:f002"}
    subjects["dog"]["mask"]["replace"] = {"f000": "archive/masks/dog_2.png"}
    project.configure({"subjects": subjects})
    assert project.doit("mask").built == {"mask:dog:f000"}
    assert np.array_equal(built_masks(project), [animal(9), animal(9), MASKS[2]])


def test_masks_for_some_frames_are_named_after_them(project):
    save(project.root / "archive/some/f001.png", grey(MASKS[1]))
    save(project.root / "archive/some/f002.png", grey(MASKS[2]))
    project.configure({"subjects": {"dog": subject({"files": "archive/some"}, frames=[2])}})
    project.doit("mask")
    assert np.array_equal(built_masks(project), MASKS[2:])


def test_one_empty_mask_refuses_only_its_frame(project):
    save(project.root / "archive/masks/dog_2.png", np.zeros(SHAPE, np.uint8))
    project.configure({"subjects": {"dog": subject({"files": "archive/masks"})}})
    assert "archive/masks/dog_2.png: the mask is empty" in project.doit("mask").output
    with pytest.raises(Refusal, match="empty"):
        read_mask(project.root / "build/dog/f001/mask.png")
    assert read_mask(project.root / "build/dog/f002/mask.png").any()


def test_a_4k_frame_and_a_60_px_subject(tmp_path):
    large = cv2.resize(grey(animal()), (3840, 2160), interpolation=cv2.INTER_NEAREST) > 0
    small = np.pad(cv2.resize(grey(animal()), None, fx=0.6, fy=0.6) > 127, 300)
    subjects = {}
    for name, mask in {"large": large, "small": small}.items():
        save(tmp_path / f"{name}.png", np.dstack([grey(mask)] * 4), compress_level=1)
        subjects[name] = {"source": f"{name}.png"}
    project = Project(tmp_path, {"subjects": subjects})
    project.doit("mask")
    assert iou(built_masks(project, "large")[0], large) == 1
    assert iou(built_masks(project, "small")[0], small) == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (subject(), 'archive/my frames has no alpha (transparency), and "dog" has no mask'),
        (subject({"files": "archive/few"}), "has 1 mask, but archive/my frames has 3 frames"),
        (subject({"files": "archive/none"}), "mask.files: archive/none does not exist"),
        (subject({"files": "a", "polygons": "b"}), "one kind, but this has files and polygons"),
        (subject({"colour": {"backdrop": "grene"}}), "grene is not a colour"),
        (subject({"colour": {}, "replace": {3: "a.png"}}), "frame 3 is past the end"),
        (
            subject({"files": "archive/few/full.png"}, source="archive/my frames/dog_1.png"),
            "archive/few/full.png: the mask is full",
        ),
    ],
)
def test_a_mistake_fails_with_its_message(project, settings, message):
    save(project.root / "archive/few/full.png", np.ones(SHAPE, bool))
    project.configure({"subjects": {"dog": settings}})
    result = project.doit("mask", check=False)
    assert result.code != 0
    assert message in result.output
    assert "Traceback" not in result.output


def test_masks_that_a_tool_renamed_keep_their_frames(project):
    for prefix, number, mask in zip("fa3", (1, 2, 10), MASKS, strict=True):
        save(project.root / f"archive/studio/{prefix}41f09aa-dog_{number}.png", grey(mask))
    project.configure({"subjects": {"dog": subject({"files": "archive/studio"})}})
    project.doit("mask")
    assert np.array_equal(built_masks(project), MASKS)

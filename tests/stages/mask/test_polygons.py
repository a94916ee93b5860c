import base64
import itertools
import json

import cv2
import numpy as np
import pytest
from foundrig.mask import annotations
from foundrig.mask.polygons import check_choice, draw_sheet, match_frames, read_sheets
from foundrig.mask.rings import trace_rings, write_polygons
from foundrig.plumbing.errors import InputError
from hypothesis import given
from hypothesis import strategies as st

from tests.media import BLOCKS, HEIGHT, SHAPE, WIDTH, animal, save

MASK = animal()
[OUTLINE] = trace_rings(MASK)
CORNERS = [[x0, y0, x1, y0, x1, y1, x0, y1] for x0, y0, x1, y1 in BLOCKS]
BALL = [[130, 90, 150, 90, 150, 110, 130, 110]]
RUNS = [len(list(run)) for _, run in itertools.groupby(MASK.ravel("F"))]


def read(path, choice=None, frames=(0,), count=1, names=(), shape=SHAPE):
    sheets = match_frames(path, read_sheets(path), frames, count, names)
    check_choice(path, sheets, choice)
    return np.array([draw_sheet(sheet, shape, choice) for sheet in sheets])


def written(folder, data, name="outlines.json"):
    (folder / name).write_text(json.dumps(data), encoding="utf-8")
    return folder / name


def coco(*objects, names=("dog.png",)):
    """Each object is an image id, a category id and a segmentation."""
    return {
        "images": [{"id": i, "file_name": name} for i, name in enumerate(names, 1)],
        "categories": [{"id": 1, "name": "Dog"}, {"id": 2, "name": "ball"}],
        "annotations": [
            {"image_id": image, "category_id": category, "segmentation": segmentation}
            for image, category, segmentation in objects
        ],
    }


def labelme(*shapes, **keys):
    return {"shapes": list(shapes), "imageWidth": WIDTH, "imageHeight": HEIGHT, **keys}


SPELLINGS = {
    "own": {"frames": {"f000": [OUTLINE]}},
    "coco": coco((1, 1, CORNERS)),
    "coco runs": coco((1, 1, {"size": SHAPE, "counts": RUNS})),
    "labelme": labelme(
        {"label": "dog", "points": OUTLINE, "shape_type": "polygon", "group_id": None},
        {"label": "nose", "points": [[5, 5]], "shape_type": "point"},
    ),
    "labelme rectangles": labelme(
        *(
            {"label": "dog", "points": [[x0, y0], [x1 - 1, y1 - 1]], "shape_type": "rectangle"}
            for x0, y0, x1, y1 in BLOCKS
        )
    ),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_format_is_the_same_mask(tmp_path, name):
    assert np.array_equal(read(written(tmp_path, SPELLINGS[name])), [MASK])


def test_packed_run_lengths(tmp_path):
    # 5, 40 = 8 + 1 * 32, 3, then the differences 2 - 40 = 26 - 2 * 32 and 10 - 3.
    path = written(tmp_path, coco((1, 1, {"size": [6, 10], "counts": "5X13jN7"})))
    expected = np.repeat([False, True, False, True, False], [5, 40, 3, 2, 10])
    assert np.array_equal(read(path, shape=(6, 10))[0].ravel("F"), expected)


def test_labelme_masks_and_circles(tmp_path):
    patch = base64.b64encode(save(tmp_path / "patch.png", MASK[20:, 30:]).read_bytes()).decode()
    dog = {"label": "dog", "points": [[30, 20], [159, 119]], "shape_type": "mask", "mask": patch}
    ball = {"label": "ball", "points": [[10, 10], [10, 12]], "shape_type": "circle"}
    path = written(tmp_path, labelme(dog, ball))
    assert np.array_equal(read(path, "dog"), [MASK])
    assert read(path, "ball").sum() == 13


@given(seed=st.integers(0, 2**32 - 1), share=st.floats(0, 1), blur=st.floats(0.1, 5))
def test_any_mask_survives_its_polygons_file_exactly(tmp_path_factory, seed, share, blur):
    noise = cv2.GaussianBlur(np.random.default_rng(seed).random((*SHAPE, 2)), (0, 0), blur)
    masks = np.moveaxis(noise < np.quantile(noise, share), 2, 0)
    path = tmp_path_factory.mktemp("rings") / "rings.json"
    write_polygons(path, SHAPE, enumerate(map(trace_rings, masks)))
    assert np.array_equal(read(path, frames=(0, 1), count=2), masks)


def test_several_objects_need_a_choice_by_name(tmp_path):
    path = written(tmp_path, coco((1, 1, CORNERS), (1, 2, BALL)))
    with pytest.raises(InputError, match='several objects: "Dog", "ball"'):
        read(path)
    with pytest.raises(InputError, match=r'no object "cat"\. It has "Dog", "ball"'):
        read(path, "cat")
    assert np.array_equal(read(path, "dog"), [MASK])


def test_two_of_a_kind_need_a_choice_by_number(tmp_path):
    path = written(tmp_path, coco((1, 1, BALL), (1, 1, CORNERS)))
    with pytest.raises(InputError, match='"Dog#1", "Dog#2"'):
        read(path, "dog")
    assert np.array_equal(read(path, "dog#2"), [MASK])


@pytest.mark.parametrize(
    ("pictures", "source_names", "count", "frames"),
    [
        (["C:\\shots\\b_10.jpg", "b_2.jpg"], ["a.png", "b_2.png", "b_10.png"], 3, (1, 2)),
        (["shot_10.png", "shot_9.png"], [], 2, (0, 1)),
        (["frame_000020.PNG", "frame_000007.PNG"], [], 30, (7, 20)),
    ],
)
def test_pictures_are_matched_to_frames(tmp_path, pictures, source_names, count, frames):
    path = written(tmp_path, coco((1, 1, BALL), (2, 1, CORNERS), names=pictures))
    first, second = read(path, frames=frames, count=count, names=source_names)
    assert np.array_equal(first, MASK)
    assert second.sum() == 400


def test_a_folder_of_labelme_files(tmp_path):
    for shift, name in enumerate(("dog_2", "dog_10")):
        shape = {"label": "dog", "points": trace_rings(animal(shift))[0]}
        written(tmp_path, labelme(shape, imagePath=f"../{name}.jpg"), f"{name}.json")
    masks = read(tmp_path, frames=(0, 1), count=2, names=["dog_2.jpg", "dog_10.jpg"])
    assert np.array_equal(masks, [animal(0), animal(1)])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"frames":\n{"0": [],}}', "line 2: this is not valid JSON"),
        ('{"frames": {"0": [], "0": []}}', 'the key "0" is repeated'),
        ('{"frames": {"0": [], "f000": []}}', "a frame twice"),
        ("[" * 100_000, "nested too deeply"),
        ("[]", 'has no "frames"'),
        ('{"frames": {"3": [], "4": []}}', "no outline for frame 0. It has 3, 4"),
        ('{"frames": {"0": [[[1, NaN]]]}}', r"frames\.0\[0\]\[0\]\[1\]"),
        ('{"frames": {"0": [[[1, 1e30]]]}}', "less than or equal to 100000"),
        ('{"width": 80, "height": 60, "frames": {"0": []}}', "80x60, but the upright frame"),
        (json.dumps(coco((1, 1, [[1, 2, 3]]))), "odd number of coordinates"),
        (json.dumps(coco((1, 1, {"size": SHAPE, "counts": [10**12]}))), "do not make a 160x120"),
        (json.dumps(coco((1, 1, {"size": SHAPE, "counts": "o" * 99}))), "damaged"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, text, message):
    (tmp_path / "bad.json").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=rf"bad\.json.*{message}"):
        read(tmp_path / "bad.json")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(annotations.MAX_BYTES + 1)
    with pytest.raises(InputError, match="past the limit of 64 MB"):
        read(tmp_path / "huge.json")

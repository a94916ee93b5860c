import cv2
import numpy as np
import pytest
from foundrig.mask.pictures import read_mask_picture
from foundrig.plumbing.errors import InputError
from PIL import Image

from tests.media import SHAPE, animal, cutout, grey, paint, save

MASK = animal()
BALL = np.zeros(SHAPE, bool)
BALL[90:110, 130:150] = True


def indexed(indices, palette):
    image = Image.fromarray(indices.astype(np.uint8))
    image.putpalette(palette)
    return image


def voc_outlined():
    ring = cv2.dilate(grey(MASK), np.ones((9, 9), np.uint8))
    return indexed(np.where(MASK, 1, ring), [0, 0, 0, 128, 0, 0] + [224, 224, 192] * 254)


SPELLINGS = {
    "0-255.png": grey(MASK),
    "0-1.png": grey(MASK, 1),
    "1-bit.png": MASK,
    "16-bit.png": MASK.astype(np.uint16) * 65535,
    "16-bit 0-1.png": MASK.astype(np.uint16),
    "float.tif": MASK.astype(np.float32),
    "palette.png": indexed(MASK, [0, 0, 0, 128, 0, 0]),
    "palette on a colour.png": indexed(3 * MASK, [68, 1, 84] * 3 + [253, 231, 37]),
    "palette without colours.png": indexed(MASK, [0] * 6),
    "white first.png": indexed(~MASK, [255, 255, 255, 0, 0, 0]),
    "void outline.png": voc_outlined(),
    "colour map.png": np.where(MASK[..., None], (253, 231, 37), (68, 1, 84)).astype(np.uint8),
    "colour map.jpg": np.where(MASK[..., None], (253, 231, 37), (68, 1, 84)).astype(np.uint8),
    "black on white.png": grey(~MASK),
    "red.png": paint(MASK, (0, 0, 0)),
    "opaque alpha.png": np.dstack([grey(MASK)] * 3 + [np.full(SHAPE, 255, np.uint8)]),
    "alpha.png": cutout(MASK),
    "grey.JPG": grey(MASK),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_is_the_same_mask(tmp_path, name):
    path = save(tmp_path / name, SPELLINGS[name], quality=60)
    assert np.array_equal(read_mask_picture(path, SHAPE, None), grey(MASK))


def test_compression_noise_is_not_taken_for_objects(tmp_path):
    path = save(tmp_path / "lossy.webp", grey(MASK), quality=60)
    assert np.array_equal(read_mask_picture(path, SHAPE, None) >= 128, MASK)


@pytest.mark.parametrize("blur", [0.6, 3])
def test_soft_edges_are_read_from_grey_or_alpha(tmp_path, blur):
    soft = cv2.GaussianBlur(grey(MASK), (0, 0), blur)
    for pixels in (soft, np.dstack([paint(MASK), soft])):
        path = save(tmp_path / "soft.png", pixels)
        assert np.array_equal(read_mask_picture(path, SHAPE, None), soft)


@pytest.mark.parametrize(
    ("pixels", "listed", "choice"),
    [
        (indexed(MASK + 2 * BALL, [0, 0, 0, 128, 0, 0, 0, 128, 0]), "1, 2", "1"),
        (grey(MASK, 7) + grey(BALL, 200), "7, 200", "7"),
        (np.dstack([grey(MASK), grey(BALL), grey(BALL, 0)]), '"#00ff00", "#ff0000"', "#FF0000"),
    ],
)
def test_several_objects_need_a_choice(tmp_path, pixels, listed, choice):
    path = save(tmp_path / "both.png", pixels)
    with pytest.raises(InputError, match=f"holds 2 objects: {listed}"):
        read_mask_picture(path, SHAPE, None)
    with pytest.raises(InputError, match='no object "puppy"'):
        read_mask_picture(path, SHAPE, "puppy")
    assert np.array_equal(read_mask_picture(path, SHAPE, choice), grey(MASK))


def test_the_wrong_size_gives_both_sizes(tmp_path):
    with pytest.raises(InputError, match=r"is 120x160, but the upright frame is 160x120\. Rotate"):
        read_mask_picture(save(tmp_path / "turned.png", MASK.T), SHAPE, None)


def test_a_photograph_is_not_taken_for_a_mask(tmp_path):
    photo = np.random.default_rng(0).integers(0, 256, SHAPE, np.uint8)
    with pytest.raises(InputError, match="looks like a photograph"):
        read_mask_picture(save(tmp_path / "photo.jpg", photo), SHAPE, None)

import struct
import zlib

import cv2
import numpy as np
import pytest
from foundrig.decode.bleed import bleed_colours
from foundrig.decode.source import describe, read_pictures
from foundrig.decode.stills import read_still
from foundrig.plumbing.errors import InputError
from PIL import Image, ImageCms, ImageOps

from tests.media import FUR, GRASS, HEIGHT, WIDTH, animal, cutout, grey, paint, save

CLEAN = paint(animal())
ORIENTATION = 0x0112
# What a camera stores for each EXIF orientation, given the upright picture.
STORED = {
    2: np.fliplr(CLEAN),
    3: np.rot90(CLEAN, 2),
    4: np.flipud(CLEAN),
    5: CLEAN.swapaxes(0, 1),
    6: np.rot90(CLEAN),
    7: np.rot90(CLEAN, 2).swapaxes(0, 1),
    8: np.rot90(CLEAN, -1),
}


def difference(one, other):
    assert one.shape == other.shape
    return np.abs(one.astype(int) - other).mean()


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp"])
@pytest.mark.parametrize("orientation", STORED)
def test_a_rotated_photo_is_turned_upright_once(tmp_path, orientation, suffix):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    path = save(tmp_path / f"dog{suffix}", STORED[orientation], exif=exif, lossless=True)
    [(_, picture)] = read_pictures(path)
    assert difference(picture, CLEAN) < (3 if suffix == ".jpg" else 1e-9)
    assert (describe(path).width, describe(path).height) == (WIDTH, HEIGHT)


@pytest.mark.parametrize(
    ("name", "mode", "tolerance"),
    [
        ("dog.JPG", "RGB", 3),
        ("dog.jpg", "CMYK", 3),
        ("dog.tiff", "CMYK", 0),
        ("dog.TIF", "RGB", 0),
        ("dog.webp", "RGB", 0),
        ("dog.bmp", "RGB", 0),
        ("opaque alpha.png", "RGBA", 0),
        ("chien é 犬 %d.png", "RGB", 0),
    ],
)
def test_formats_give_the_same_picture(tmp_path, name, mode, tolerance):
    path = save(tmp_path / name, Image.fromarray(CLEAN).convert(mode), lossless=True)
    assert difference(next(read_pictures(path))[1], CLEAN) <= tolerance
    assert not describe(path).alpha


@pytest.mark.parametrize("suffix", [".png", ".tif"])
def test_deep_and_grey_pictures_keep_their_tones(tmp_path, suffix):
    path, tones = tmp_path / f"dog{suffix}", CLEAN[..., 0]
    cv2.imwrite(path, CLEAN[..., ::-1].astype(np.uint16) * 257)
    assert np.array_equal(read_still(path), CLEAN)
    for stored in (tones, tones.astype(np.uint16) * 257):
        assert np.array_equal(read_still(save(path, stored)), np.dstack([tones] * 3))


def test_a_colour_profile_is_applied(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    # The same profile with its red and blue primaries exchanged.
    swapped = profile.replace(b"rXYZ", b"tXYZ").replace(b"bXYZ", b"rXYZ").replace(b"tXYZ", b"bXYZ")
    path = save(tmp_path / "dog.png", CLEAN[..., ::-1], icc_profile=swapped)
    assert difference(read_still(path), CLEAN) < 1
    assert np.array_equal(read_still(save(path, CLEAN, icc_profile=b"damaged")), CLEAN)


def test_cut_outs_are_the_same_whatever_hides_under_the_transparency(tmp_path):
    indexed = Image.fromarray(grey(animal(), 1))
    indexed.putpalette([255, 0, 255, *FUR])
    paths = [
        save(tmp_path / "rgba.png", cutout(animal())),
        save(tmp_path / "rgba.webp", cutout(animal()), lossless=True),
        save(tmp_path / "palette.png", indexed, transparency=0),
        save(tmp_path / "palette.gif", indexed, transparency=0),
        save(tmp_path / "keyed.png", CLEAN, transparency=GRASS),
    ]
    expected = np.dstack([paint(animal(), FUR), grey(animal())])
    for path in paths:
        assert describe(path).alpha
        assert np.array_equal(bleed_colours(read_still(path)), expected), path.name


def test_hidden_pixels_take_the_nearest_visible_colour():
    picture = np.zeros((1, 6, 4), np.uint8)
    picture[0, [0, 5]] = (10, 0, 0, 255), (0, 20, 0, 255)
    assert bleed_colours(picture)[0, 1:5].tolist() == [[10, 0, 0, 0]] * 2 + [[0, 20, 0, 0]] * 2


@pytest.mark.parametrize("suffix", [".gif", ".png", ".webp"])
def test_an_animation_has_whole_frames_and_its_own_delays(tmp_path, suffix):
    pictures = [paint(animal(shift)) for shift in (0, 4, 8, 12)]
    first, *rest = map(Image.fromarray, pictures)
    options = {"duration": [50, 200, 10, 70], "lossless": True}
    path = save(tmp_path / f"dog{suffix}", first, save_all=True, append_images=rest, **options)
    assert describe(path).times == (0, 0.05, 0.25, 0.35)
    assert np.array_equal([p for _, p in read_pictures(path)], pictures)
    assert np.array_equal(dict(read_pictures(path, [3]))[3], pictures[3])


def test_a_folder_is_read_in_natural_order_without_its_clutter(tmp_path):
    for shift, name in enumerate(["dog_1.PNG", "Dog_2.png", "dog_10.png"]):
        save(tmp_path / name, paint(animal(shift)))
    for name in (".DS_Store", "._dog_2.png", "Thumbs.db", "notes.txt"):
        (tmp_path / name).write_bytes(b"\0\5\x16\7")
    (tmp_path / "old.png").mkdir()
    assert describe(tmp_path).times == (0, 0.041667, 0.083333)
    expected = [paint(animal(shift)) for shift in range(3)]
    assert np.array_equal([p for _, p in read_pictures(tmp_path)], expected)


def test_a_folder_of_mixed_sizes_names_the_odd_file(tmp_path):
    save(tmp_path / "a.png", CLEAN)
    save(tmp_path / "b.png", ImageOps.scale(Image.fromarray(CLEAN), 2))
    with pytest.raises(InputError, match=r"b\.png is 320x240, but a\.png is 160x120"):
        list(read_pictures(tmp_path))


def test_missing_empty_and_damaged_sources_are_named(tmp_path):
    with pytest.raises(InputError, match="holds no"):
        describe(tmp_path)
    with pytest.raises(InputError, match=r"dog\.mp4 does not exist"):
        describe(tmp_path / "dog.mp4")
    for name in ("dog.png", "dog.jpg", "dog.gif"):
        whole = save(tmp_path / name, CLEAN).read_bytes()
        for length in (0, len(whole) // 2):
            (tmp_path / name).write_bytes(whole[:length])
            with pytest.raises(InputError, match=name):
                describe(tmp_path / name)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("suffix", [".gif", ".png", ".webp", ".tif", ".avif"])
def test_random_damage_is_read_or_named(tmp_path, suffix):
    first, second = (Image.fromarray(paint(animal(shift))) for shift in (0, 4))
    path = save(tmp_path / f"dog{suffix}", first, save_all=True, append_images=[second])
    whole, named = path.read_bytes(), 0
    for place in np.random.default_rng(0).integers(min(len(whole), 2000), size=25).tolist():
        path.write_bytes(whole[:place] + b"\xff" * 4 + whole[place + 4 :])
        try:
            assert len(list(read_pictures(path))) == describe(path).count
        except InputError as error:
            assert path.name in str(error)
            named += 1
    assert named or suffix == ".tif"


@pytest.mark.parametrize("size", [(10_000, 10_000), (100_000, 100_000), (20_000, 10)])
def test_a_huge_picture_is_refused_from_its_header(tmp_path, size):
    path = save(tmp_path / "huge.png", CLEAN)
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">II", *size)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    with pytest.raises(InputError, match="past the limit of 80,000,000 pixels"):
        describe(path)

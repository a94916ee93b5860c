import numpy as np
import pytest
from PIL import Image

from rigc.errors import RigcError
from rigc.pictures import read_picture

GREYS = np.arange(0, 240, 10, dtype=np.uint8).reshape(4, 6)


@pytest.mark.parametrize("mode", ["L", "LA", "RGB", "P", "16 bits"])
def test_every_kind_of_png_gives_the_same_pixels(tmp_path, mode):
    deep = Image.fromarray(GREYS.astype(np.uint16) * 257)
    (deep if mode == "16 bits" else Image.fromarray(GREYS).convert(mode)).save(tmp_path / "a.png")
    wanted = np.dstack([GREYS, GREYS, GREYS, np.full_like(GREYS, 255)])
    assert np.array_equal(read_picture(tmp_path / "a.png"), wanted)


def test_exif_rotation_is_obeyed_only_when_asked(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(GREYS)).save(tmp_path / "a.png", exif=exif)
    assert np.array_equal(read_picture(tmp_path / "a.png", upright=True)[..., 0], GREYS)
    assert read_picture(tmp_path / "a.png").shape == (6, 4, 4)


def test_broken_and_oversized_pictures_are_refused(tmp_path):
    path = tmp_path / "a.png"
    Image.fromarray(GREYS).save(path)
    with pytest.raises(RigcError, match="over 20 pixels"):
        read_picture(path, max_pixels=20)
    path.write_bytes(path.read_bytes()[:45])
    with pytest.raises(RigcError, match="not a readable picture"):
        read_picture(path)

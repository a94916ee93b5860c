"""Layered files as layers, and as a source's one picture."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
from foundrig.decode.art.artwork import Unlayerable
from foundrig.decode.art.reading import read_artwork
from foundrig.decode.source import describe, read_pictures
from foundrig.plumbing.errors import InputError
from PIL import Image
from psd_tools import PSDImage
from psd_tools.constants import BlendMode

from tests.art import SHAPE, flattened, parts, sheet, write_folder, write_ora

# What `painted()` writes, opened and saved by Krita 5.1, less its preview and colour profiles.
KRA = Path(__file__).with_name("saved_by_krita.kra")
PAPER = np.full((*SHAPE, 4), 255, np.uint8)
SHADE = sheet(([(100, 160), (260, 160)], 14, 14), colour=(128, 128, 255))
SKETCH = sheet(([(9, 9), (300, 200)], 3, 3))


def painted(folder):
    """The dog on paper, under a shade and a hidden sketch."""
    layers = {"Background": PAPER, **parts(), "shade": SHADE, "sketch": SKETCH}
    shade = 'composite-op="svg:multiply"'
    return write_ora(folder / "dog.ora", layers, {"shade": shade, "sketch": 'visibility="hidden"'})


def picture_of(path, **options):
    [(_, picture)] = read_pictures(path, **options)
    return picture


@pytest.mark.parametrize("write", [painted, lambda _: KRA])
def test_paper_and_hidden_layers_go_and_a_shade_is_painted_into_each_layer(tmp_path, write):
    artwork = read_artwork(write(tmp_path))
    assert [layer.names for layer in artwork.layers] == [(name,) for name in (*parts(), "shade")]
    spilt = (SHADE[..., 3] > 0) & (flattened(parts().values())[..., 3] == 0)
    assert np.array_equal(artwork.layers[-1].within((0, 0), SHAPE)[..., 3] > 0, spilt)
    for layer, plain in zip(artwork.layers[:-1], parts().values(), strict=True):
        shaded = np.where(SHADE[..., 3:] > 0, plain * (SHADE / 255), plain)
        assert np.abs(layer.within((0, 0), SHAPE) - shaded).max() <= 1


def test_a_psd_keeps_its_groups_masks_opacity_and_clipping(tmp_path):
    document = PSDImage.new("RGBA", SHAPE[::-1])
    body = document.create_pixel_layer(Image.fromarray(parts()["body"]), "Körper")
    red = document.create_pixel_layer(Image.new("RGBA", (400, 100), "red"), "red")
    red.clipping = True
    square = Image.new("RGB", (20, 20), "white")
    leg = document.create_pixel_layer(square, "leg", top=250, left=-5, opacity=128)
    leg.create_mask(Image.fromarray(np.repeat([[255] * 15 + [0] * 5], 20, 0).astype(np.uint8)))
    document.create_group([leg], "far")
    body.name = "Körper"
    document.save(tmp_path / "DOG.PSD")
    body, leg = read_artwork(tmp_path / "DOG.PSD").layers
    assert (body.names, leg.names, leg.corner) == (("Körper",), ("far", "leg"), (-5, 250))
    assert leg.image.shape == (20, 15, 4)
    assert (leg.image[..., 3] == 128).all()
    picture = picture_of(tmp_path / "DOG.PSD")
    assert picture[80, 320].tolist() == [255, 0, 0, 255]
    assert picture[5, 5, 3] == 0

    red.blend_mode = BlendMode.HUE
    document.save(tmp_path / "hue.psd")
    with pytest.raises(Unlayerable, match='"red" has the blend mode hue'):
        read_artwork(tmp_path / "hue.psd")


def test_a_file_that_cannot_be_layers_is_still_a_source(tmp_path):
    path = write_ora(tmp_path / "dog.ora", parts(), {"tail": 'composite-op="svg:hue"'})
    assert np.array_equal(picture_of(path), flattened(parts().values()))


def test_a_folder_is_frames_unless_it_is_layered(tmp_path):
    folder = write_folder(tmp_path / "dog", parts())
    assert (describe(folder).count, describe(folder, layered=True).count) == (6, 1)
    assert np.array_equal(picture_of(folder, layered=True), flattened(parts().values()))


def test_numbered_files_stack_from_the_back(tmp_path):
    layers = {"2 body": parts()["body"], "10 far": parts()["hind_far"]}
    artwork = read_artwork(write_folder(tmp_path / "dog", layers))
    assert [layer.names[0] for layer in artwork.layers] == ["2 body", "10 far"]


def test_trimmed_files_have_no_place(tmp_path):
    layers = {"body": parts()["body"], "tail": parts()["tail"][:120]}
    with pytest.raises(InputError, match="size of the canvas"):
        read_artwork(write_folder(tmp_path / "dog", layers))


@pytest.mark.parametrize("suffix", ["ora", "kra", "psd"])
def test_damage_is_the_users_error(tmp_path, suffix):
    if suffix == "psd":
        document = PSDImage.new("RGBA", (8, 8))
        document.create_pixel_layer(Image.new("RGBA", (6, 6), "red"), "body")
        document.save(buffer := io.BytesIO())
        whole = buffer.getvalue()
    else:
        whole = (KRA if suffix == "kra" else painted(tmp_path)).read_bytes()
    for length in (0, 10, 30, len(whole) // 2):
        (path := tmp_path / f"cut.{suffix}").write_bytes(whole[:length])
        with pytest.raises(InputError, match=f"cut.{suffix} cannot be read as {suffix.upper()}"):
            describe(path)


@pytest.mark.parametrize(
    ("stack", "message"),
    [
        ('<image w="90000" h="90000"><stack/></image>', "past the limit"),
        ('<image w="9" h="9"><stack/></image>', "only blank paper"),
        ('<image w="9" h="9"><stack><layer src="lost.png"/></stack></image>', "lost.png"),
        ('<image w="9" h="9">' + "<stack>" * 5000 + "</stack>" * 5000 + "</image>", "be read"),
    ],
    ids=["vast", "empty", "lost", "deep"],
)
def test_an_impossible_stack_is_refused(tmp_path, stack, message):
    with zipfile.ZipFile(path := tmp_path / "dog.ora", "w") as archive:
        archive.writestr("stack.xml", stack)
    with pytest.raises(InputError, match=message):
        describe(path)


def test_another_programs_file_is_to_be_exported(tmp_path):
    (tmp_path / "dog.xcf").write_text("gimp xcf")
    with pytest.raises(InputError, match="Export a PNG"):
        describe(tmp_path / "dog.xcf")

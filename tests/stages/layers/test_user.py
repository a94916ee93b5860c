"""Layers that a person supplies or corrects."""

from functools import cache, partial

import numpy as np
import pytest
from foundrig.layers.make import make_layers
from foundrig.layers.settings import FrameLayerSettings
from foundrig.layers.stored import write_layers
from foundrig.layers.user.corrections import CorrectedFrame
from foundrig.layers.user.names import chains_named
from foundrig.layers.user.psd import psd_bytes
from foundrig.plumbing.errors import InputError
from foundrig.settings.plans import read_plan
from PIL import Image
from psd_tools import PSDImage

from tests.art import SHAPE, anatomy, flattened, parts, png, sheet, write_folder, write_ora
from tests.rigs import Rigging
from tests.true_layers import in_frame

PICTURE = flattened(parts().values())


def layered(merged=(), **settings):
    """Return the dog's layers by name, from back to front, and the warnings."""
    body, warnings = anatomy(merged), []
    told = FrameLayerSettings.model_validate({"place": "here", **settings})
    frame = CorrectedFrame(PICTURE, PICTURE[..., 3].copy(), body, told, warnings.append)
    return {
        layer.name: layer for layer in frame.layers(partial(make_layers, anatomy=body))
    }, warnings


@cache
def automatic():
    return layered()[0]


def pixels(layer):
    image = in_frame(layer, layer.image, SHAPE)
    return image * (image[..., 3:] > 0)


def assert_drawn_as(layers, expected):
    for name, image in expected.items():
        assert np.array_equal(pixels(layers[name]), image), name


@pytest.mark.parametrize("names", [list(parts()), [f"Ebene {n}" for n in range(6)]])
def test_art_is_used_as_it_is_by_name_or_by_place(tmp_path, names):
    art = write_ora(tmp_path / "dog.ora", dict(zip(names, parts().values(), strict=True)))
    layers, warnings = layered(art=art, art_is_source=True)
    assert (list(layers), layers["body"].depth, warnings) == (list(parts()), 0, [])
    assert_drawn_as(layers, parts())
    seen = sum(in_frame(each, each.seen, SHAPE).astype(int) for each in layers.values())
    assert np.array_equal(seen, PICTURE[..., 3] > 0)


def test_art_rigs(tmp_path):
    layers, _ = layered(["hind_far"], art=write_folder(tmp_path / "dog", parts()))
    rigging = Rigging(PICTURE, PICTURE[..., 3].copy(), anatomy(["hind_far"]), list(layers.values()))
    assert {piece.name for piece in rigging.character.pieces} == set(parts())
    assert rigging.character.copied_legs == ["hind_far"]


def test_two_legs_on_one_layer_are_parted_and_details_go_with_what_they_lie_on(tmp_path):
    given = dict(parts())
    far = flattened([given.pop("hind_far"), given.pop("front_far")])
    spots = sheet(
        ([(180, 125), (182, 125)], 5, 5), ([(277, 235), (277, 237)], 3, 3), colour=(9, 9, 9)
    )
    layers, _ = layered(art=write_ora(tmp_path / "a.ora", {"far": far, **given, "spots": spots}))
    assert_drawn_as(layers, {name: parts()[name] for name in ("hind_far", "front_far", "tail")})
    assert pixels(layers["body"])[125, 181, 0] == pixels(layers["front_near"])[236, 277, 0] == 9
    assert pixels(layers["body"])[236, 277, 3] == 0


def test_limbs_without_art_are_still_cut_from_the_body(tmp_path):
    rest = flattened(image for name, image in parts().items() if name != "front_near")
    art = write_ora(tmp_path / "dog.ora", {"dog": rest, "paw": parts()["front_near"]})
    layers, _ = layered(art=art)
    assert {*layers} == {*parts()}
    assert list(layers)[-1] == "front_near"
    assert_drawn_as(layers, {"front_near": parts()["front_near"]})
    assert not pixels(layers["body"])[215:].any()


def test_a_hidden_limb_without_art_is_its_twin_in_shade(tmp_path):
    given = {name: image for name, image in parts().items() if name != "hind_far"}
    layers, _ = layered(["hind_far"], art=write_ora(tmp_path / "dog.ora", given))
    far, near = layers["hind_far"], layers["hind_near"]
    assert (far.copy_of, far.corner, far.depth < 0) == ("hind_near", near.corner, True)
    assert 0 < pixels(far)[..., :3].sum() < pixels(near)[..., :3].sum()


def test_names_that_the_bones_deny_get_a_warning(tmp_path):
    swap = {"hind_far": "hind_near", "hind_near": "hind_far"}
    art = write_ora(tmp_path / "dog.ora", {swap.get(k, k): v for k, v in parts().items()})
    layers, warnings = layered(art=art)
    assert_drawn_as(layers, parts())
    assert '"hind_near" lies on the bones of hind_far' in warnings[0]
    assert "near or far under here" in warnings[0]


@pytest.mark.parametrize(
    ("body", "names", "chains"),
    [
        ("quadruped", ["Legs", "FAR", "Foreleg 2"], "front_far"),
        ("quadruped", ["rearLeg_L"], "hind_near hind_far"),
        ("quadruped", ["Torso"], "back"),
        ("quadruped", ["body", "tail"], "tail"),
        ("quadruped", ["front"], ""),
        ("quadruped", ["Layer 1"], ""),
        ("biped", ["front arm"], "arm_near arm_far"),
    ],
)
def test_what_a_name_means(body, names, chains):
    assert [c.name for c in chains_named(names, read_plan(body).chains.values())] == chains.split()


@pytest.mark.parametrize("form", ["psd", "folder"])
def test_written_layers_are_read_back(tmp_path, form):
    layers = list(automatic().values())
    if form == "psd":
        (art := tmp_path / "layers.psd").write_bytes(psd_bytes(layers, *SHAPE[::-1]))
    else:
        write_layers(art := tmp_path / "layers", layers)
    again, warnings = layered(art=art)
    assert (list(again), warnings) == (list(automatic()), [])
    assert_drawn_as(again, {layer.name: pixels(layer) for layer in layers})


def test_other_readers_see_the_flattened_picture_in_the_psd(tmp_path):
    layers, _ = layered(art=write_ora(tmp_path / "dog.ora", parts()))
    (tmp_path / "dog.psd").write_bytes(psd_bytes(list(layers.values()), *SHAPE[::-1]))
    shown = PICTURE[..., 3] > 0
    with Image.open(tmp_path / "dog.psd") as pillows:
        for merged in (np.array(pillows), np.array(PSDImage.open(tmp_path / "dog.psd").topil())):
            assert np.array_equal(merged[shown], PICTURE[shown])
            assert not merged[~shown, 3].any()


@pytest.mark.parametrize("painted", [False, True])
def test_a_region_is_what_is_seen_of_a_layer(tmp_path, painted):
    box = np.zeros(SHAPE, np.uint8)
    box[60:101, 295:381] = 255
    (tmp_path / "head.png").write_bytes(png(box))
    region = (
        str(tmp_path / "head.png") if painted else [[295, 60], [380, 60], [380, 100], [295, 100]]
    )
    head = layered(layers={"head": {"region": region}})[0]["head"]
    seen, wanted = in_frame(head, head.seen, SHAPE), (box > 0) & (PICTURE[..., 3] > 0)
    assert (seen & wanted).sum() > 0.9 * (seen | wanted).sum()


def test_a_depth_reorders_the_layers():
    assert list(layered(layers={"tail": {"depth": 9}})[0])[-1] == "tail"


@pytest.mark.parametrize("whole_frame", [False, True])
def test_a_repainted_layer_replaces_the_cut_one(tmp_path, whole_frame):
    tail = automatic()["tail"]
    image = (pixels(tail) if whole_frame else tail.image).copy()
    image[..., :3] = 0, 0, 255
    (tmp_path / "tail.png").write_bytes(png(image))
    layers, _ = layered(layers={"tail": {"image": tmp_path / "tail.png"}})
    assert np.array_equal(pixels(layers["tail"])[..., 3], pixels(tail)[..., 3])
    assert pixels(layers["tail"])[98, 50].tolist() == [0, 0, 255, 255]
    assert_drawn_as(layers, {"body": pixels(automatic()["body"])})


def test_a_repainted_leg_is_copied_to_its_hidden_twin(tmp_path):
    (tmp_path / "leg.png").write_bytes(png(parts()["hind_near"]))
    layers, _ = layered(["hind_far"], layers={"hind_near": {"image": tmp_path / "leg.png"}})
    assert np.array_equal(pixels(layers["hind_far"])[..., 3], parts()["hind_near"][..., 3])


@pytest.mark.parametrize(
    ("image", "message"),
    [
        (parts()["tail"][:120], "400x120, so its place is unknown"),
        (parts()["tail"][..., :3], "has no transparency"),
        (parts()["tail"] * 0, "is blank"),
    ],
    ids=["size", "opaque", "blank"],
)
def test_a_painting_that_cannot_be_a_layer_says_why(tmp_path, image, message):
    (tmp_path / "tail.png").write_bytes(png(image))
    with pytest.raises(InputError, match=message):
        layered(layers={"tail": {"image": tmp_path / "tail.png"}})


def test_a_region_off_the_subject_says_so():
    with pytest.raises(InputError, match=r"here\.layers\.tail\.region covers none"):
        layered(layers={"tail": {"region": [[0, 0], [5, 0], [0, 5]]}})

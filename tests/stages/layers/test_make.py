from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from foundrig.layers.cutout import cut_out
from foundrig.layers.make import make_layers
from foundrig.layers.stored import read_layers, write_layers, write_refused_layers
from foundrig.plumbing.errors import Refusal

from tests.cartoons import (
    COAT,
    DRESS,
    FAR,
    HEAD,
    INK,
    NEAR,
    SKIN,
    TAIL,
    Cartoon,
    beast,
    leg,
    share_of,
    woman,
)
from tests.rigs import rig
from tests.synthetic import DOG, PERSON
from tests.true_layers import composite, in_frame, overlaps, true_anatomy

SHAPE = (300, 400)
SHINS = slice(200, None)


def layers_of(drawn, **options):
    layers = make_layers(drawn.picture, drawn.mask, drawn.anatomy, **options)
    assert setup_error(layers, drawn.picture, drawn.mask) < 1
    return {layer.name: layer for layer in layers}


def setup_error(layers, picture, mask):
    """Root mean square, in levels, over the subject and its soft edge."""
    cutout = cut_out(cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA), mask).astype(float)
    cutout[..., :3] *= cutout[..., 3:] / 255
    difference = composite(layers, mask.shape) - cutout
    return np.sqrt(np.square(difference[mask == 255]).mean())


def opaque(layer):
    return in_frame(layer, layer.image[..., 3] >= 128, SHAPE)


@cache
def filmed(name):
    movie, frame = {"dog": (DOG, 32), "person": (PERSON, 20)}[name]
    movie = movie.scaled(0.5)
    picture, mask = movie.picture(frame), movie.mask(frame) * np.uint8(255)
    anatomy = true_anatomy(movie, frame)
    return picture, mask, anatomy, make_layers(picture, mask, anatomy), movie.layers(frame)


@pytest.mark.parametrize("name", ["dog", "person"])
def test_layers_match_the_generators(name):
    *_, layers, truth = filmed(name)
    visible, whole = np.transpose(list(overlaps(layers, truth).values()))
    assert visible.mean() >= 0.9
    assert whole.min() >= 0.8


@pytest.mark.parametrize("name", ["dog", "person"])
def test_drawn_in_order_they_are_the_cut_out_and_each_is_one_piece(name):
    picture, mask, _, layers, _ = filmed(name)
    assert setup_error(layers, picture, mask) < 1
    assert [layer.depth for layer in layers] == sorted(layer.depth for layer in layers)
    shown = sum(in_frame(layer, layer.seen, mask.shape).astype(int) for layer in layers)
    assert (shown[mask == 255] == 1).all()
    for layer in layers:
        assert cv2.connectedComponents(np.uint8(layer.image[..., 3] >= 128))[0] == 2


def test_a_large_picture_keeps_its_own_pixels():
    picture, mask, anatomy, *_ = filmed("dog")
    picture, mask = (cv2.resize(each, None, fx=3.3, fy=3.3) for each in (picture, mask))
    joints = {name: (3.3 * x, 3.3 * y) for name, (x, y) in anatomy.joints.items()}
    layers = make_layers(picture, mask, replace(anatomy, joints=joints))
    assert len(layers) == 6
    assert setup_error(layers, picture, mask) < 1


def test_a_near_legs_top_fades_out_over_the_trunk():
    _, mask, anatomy, layers, _ = filmed("dog")
    thigh = next(layer for layer in layers if layer.name == "hind_near")
    x, y = map(round, anatomy.joints["hind_near_top"])
    upwards = in_frame(thigh, thigh.image[..., 3], mask.shape)[y::-1, x].astype(int)
    assert upwards[0] == 255
    assert np.abs(np.diff(upwards)).max() < 60


def test_the_trunk_has_no_stumps_and_far_legs_go_up_into_it():
    layers = layers_of(beast())
    assert not opaque(layers["body"])[178:].any()
    assert opaque(layers["body"])[100:165, 120:260].all()
    assert share_of(layers["body"], NEAR, slice(160, None)) < 0.02
    for name, x in (("hind_far", 125), ("front_far", 260)):
        assert opaque(layers[name])[135:170, x].all()
        assert share_of(layers[name], FAR, SHINS) > 0.95


def test_a_crossed_leg_is_whole_and_of_its_own_colour():
    layers = layers_of(beast(front_far=(235, 320)))
    middle = np.linspace((277, 215), (320, 275), 50).round().astype(int)
    assert opaque(layers["front_far"])[middle[:, 1], middle[:, 0]].all()
    assert share_of(layers["front_far"], NEAR, SHINS) < 0.01
    assert share_of(layers["front_near"], FAR, SHINS) < 0.08


def test_a_hidden_leg_is_its_twin_in_shade():
    drawn = beast(front_far=None)
    drawn.roles["front_far"] = "merged"
    near, far = map(layers_of(drawn).get, ("front_near", "front_far"))
    assert (far.copy_of, far.corner, far.image.shape) == (near.name, near.corner, near.image.shape)
    assert not far.seen.any()
    assert np.sum(opaque(far) != opaque(near)) < 0.2 * opaque(near).sum()
    assert share_of(far, np.multiply(NEAR, 0.72), SHINS) > 0.9


def test_a_merged_pair_that_is_two_legs_wide_becomes_two_single_legs():
    drawn = beast(front_far=None)
    drawn.stroke(leg(254, 269), 18, FAR)
    drawn.stroke(leg(268, 285), 18, NEAR)
    drawn.roles["front_far"] = "merged"
    layers = layers_of(drawn)
    for name, colour in (("front_near", NEAR), ("front_far", FAR)):
        assert opaque(layers[name])[SHINS].sum(axis=1).max() < 26
        assert share_of(layers[name], colour, SHINS) > 0.85


def test_legs_one_pixel_apart_are_two_layers_and_leave_nothing_on_the_trunk():
    drawn = beast(front_far=None)
    drawn.picture[175:, 230:, 3] = 0
    drawn.polygon([(242, 160), (264, 160), (264, 283), (242, 283)], FAR)
    drawn.polygon([(266, 160), (290, 160), (290, 285), (266, 285)], NEAR)
    layers = {layer.name: layer for layer in rig(drawn.picture, drawn.mask, facing="right").layers}
    assert not opaque(layers["body"])[195:].any()
    legs = [opaque(layers[name])[SHINS] for name in ("front_near", "front_far")]
    assert all(20 < each[:80].sum(axis=1).min() <= each.sum(axis=1).max() < 30 for each in legs)
    assert np.sum(legs[0] & legs[1]) < 0.2 * legs[0].sum()


def test_a_jaw_against_a_foreleg_stays_with_the_head():
    drawn = beast()
    drawn.picture[:100, 285:, 3] = 0
    drawn.stroke([(275, 125), (325, 185)], 40, COAT)
    drawn.stroke([(325, 185), (302, 245)], 36, HEAD)
    drawn.joints |= {"head": (325, 185), "nose": (298, 258)}
    layers = layers_of(drawn)
    assert layers["head"].depth > layers["front_near"].depth
    assert share_of(layers["head"], HEAD, SHINS) > 0.9
    assert share_of(layers["front_near"], HEAD) < 0.02
    assert "head" not in layers_of(beast())


def test_a_tails_tip_beyond_a_hock_stays_with_the_tail():
    drawn = beast()
    drawn.stroke([(75, 205), (100, 240), (128, 250)], 8, TAIL)
    drawn.limb("tail", [(82, 115), (58, 160), (80, 212)], 8, TAIL)
    drawn.stroke(leg(115, 90), 18, NEAR)
    layers = layers_of(drawn)
    assert opaque(layers["tail"])[250, 126]
    assert share_of(layers["hind_near"], TAIL) < 0.03


def test_a_dress_is_one_piece_over_the_legs_and_whole_behind_the_arm():
    layers = layers_of(woman())
    assert max(layers["leg_near"].depth, layers["leg_far"].depth) < 0 < layers["arm_near"].depth
    assert opaque(layers["body"])[170:228, 172:228].all()
    assert share_of(layers["body"], DRESS, slice(95, None)) > 0.99
    assert share_of(layers["arm_near"], SKIN, slice(95, None)) > 0.8
    assert share_of(layers["leg_near"], DRESS) == 0


def test_an_ink_line_goes_with_its_limb_and_round_what_was_hidden():
    layers = layers_of(beast(front_far=(235, 320), ink=3))
    assert share_of(layers["front_near"], INK, SHINS) > 0.18
    far = layers["front_far"]
    inside = cv2.distanceTransform(np.uint8(far.image[..., 3] >= 128), cv2.DIST_L2, 5)
    dark, shin = far.image[..., :3].max(axis=-1) < 60, 200 - far.corner[1]
    assert dark[shin:][inside[shin:] == 2].mean() > 0.8
    assert dark[shin:][inside[shin:] > 7].mean() < 0.02


def test_a_cut_decides_where_no_edge_does():
    drawn = beast(front_far=(252, 268))
    drawn.picture[..., :3] = COAT
    for x in (268, 276):
        near = layers_of(drawn, cuts=[[(x - 5, 190), (x + 3, 299)]])["front_near"]
        assert abs(in_frame(near, near.seen, SHAPE)[250].argmax() - x) <= 2


def test_given_regions_and_depths_win():
    drawn, (rows, columns) = beast(), np.indices(SHAPE)
    regions = {
        "front_near": (columns > 262) & (rows > 190),
        "head": (columns > 320) & (rows < 100),
        "hind_far": rows < 0,
    }
    layers = layers_of(drawn, regions=regions, depths={"hind_near": -7})
    assert next(iter(layers)) == "hind_near"
    assert "hind_far" not in layers
    for name in ("front_near", "head"):
        seen = in_frame(layers[name], layers[name].seen, SHAPE)
        assert (seen == regions[name])[drawn.mask > 0].all()


@pytest.mark.parametrize("seed", range(4))
def test_any_joints_give_layers_that_make_up_the_picture(seed):
    drawn, rng = (beast, woman)[seed % 2](), np.random.default_rng(seed)
    places = rng.uniform(-50, 400, (3 if seed > 1 else 99, 2)).tolist()
    drawn.joints = {name: tuple(places[rng.integers(len(places))]) for name in drawn.joints}
    assert "body" in layers_of(drawn)


def test_without_joints_there_is_one_layer():
    drawn = beast()
    (layer,) = make_layers(drawn.picture, drawn.mask, None)
    assert (layer.name, layer.chain) == ("body", None)
    assert setup_error([layer], drawn.picture, drawn.mask) == 0


def test_layers_and_refusals_are_read_as_written(tmp_path):
    layers = filmed("person")[3]
    write_layers(tmp_path / "layers", layers)
    for read, written in zip(read_layers(tmp_path / "layers"), layers, strict=True):
        assert all(
            np.array_equal(getattr(read, key), value) for key, value in vars(written).items()
        )
    write_refused_layers(tmp_path / "refused", Refusal("mask", "It is empty."))
    with pytest.raises(Refusal, match="It is empty"):
        read_layers(tmp_path / "refused")


def test_a_leg_folded_back_is_no_skirt():
    drawn = woman()
    drawn.picture[150:, :, 3] = 0
    drawn.limb("leg_far", [(200, 150), (208, 215), (205, 280)], 30, FAR)
    drawn.limb("leg_near", [(200, 150), (205, 212), (135, 240)], 30, NEAR)
    assert not opaque(layers_of(drawn)["body"])[195:].any()


def test_a_shadow_under_the_belly_does_not_blacken_the_hidden_thigh():
    drawn = beast()
    shadow = (drawn.picture[..., :3] == FAR).all(axis=-1) & (np.indices(SHAPE)[0] < 184)
    drawn.picture[shadow, :3] = 10
    far = layers_of(drawn)["hind_far"]
    assert in_frame(far, far.image[..., :3].max(axis=-1), SHAPE)[145, 125] > 110


def test_a_chest_between_two_forelegs_stays_on_the_trunk():
    drawn = beast(front_far=None)
    drawn.limb("front_far", [(225, 140), (222, 215), (220, 275)], 18, FAR)
    drawn.polygon([(232, 165), (259, 165), (262, 200), (232, 200)], COAT)
    layers = layers_of(drawn)
    assert opaque(layers["body"])[175:194, 240:255].all()
    assert share_of(layers["front_far"], COAT, slice(180, None)) < 0.03


def test_a_wing_keeps_the_feathers_behind_its_bones():
    drawn = Cartoon("bird")
    drawn.polygon([(235, 190), (225, 100), (190, 20), (70, 50), (110, 150), (150, 192)], TAIL)
    drawn.limb("wing_near", [(225, 190), (220, 100), (188, 28)], 10, TAIL)
    drawn.stroke([(150, 215), (320, 205)], 50, COAT)
    drawn.joints |= {"hip": (150, 215), "shoulder": (250, 210), "head": (310, 205)}
    drawn.joints["nose"] = (342, 204)
    drawn.picture[..., :3] = COAT
    assert not opaque(layers_of(drawn)["body"])[:165].any()


def test_fingers_on_a_dress_go_with_the_arm_and_a_made_arm_takes_nothing():
    drawn = woman()
    drawn.stroke([(213, 180), (208, 194)], 5, SKIN)
    drawn.stroke([(215, 180), (220, 193)], 5, SKIN)
    drawn.roles["arm_far"] = "merged"
    layers = layers_of(drawn)
    assert share_of(layers["body"], SKIN, slice(95, None)) == 0
    assert not layers["arm_far"].seen.any()

"""A real place's geometry, shadows and matching, in process."""

import math

import cv2
import numpy as np
import pytest
from foundrig.film.camera import Pinhole
from foundrig.film.place.dressing import Dressing
from foundrig.film.place.floor import find_horizon, opening_camera, viewpoint_over
from foundrig.film.place.grounding import zoomed
from foundrig.film.place.likeness import colour_match, grain, palette, softness
from foundrig.film.place.painter import PlacePainter
from foundrig.film.place.settings import CastShadows
from foundrig.film.place.shadow import CELLS, SHEET, darken, floor_behind, floor_shadow, seen_from
from foundrig.film.place.stored import FACTS, PlaceFacts
from foundrig.film.score.values import Pixel

from rigc.raster import Layer
from tests.pans import yard

SIZE, FOCAL = (800, 600), 700


def photographed(point, eye=0.6, pitch=12):
    """The pixel of a point, by OpenCV, for a camera over the origin that looks down by `pitch`."""
    lens = np.array([[FOCAL, 0, 400], [0, FOCAL, 300], [0, 0, 1.0]])
    offset = np.array([[point[0], eye - point[1], point[2]]], float)
    turn = np.array([math.radians(pitch), 0, 0])
    return cv2.projectPoints(offset, turn, np.zeros(3), lens, None)[0].ravel()


def station(x, z, height=0.5):
    foot = photographed((x, 0, z))
    return [*foot, foot[1] - photographed((x, height, z))[1]]


HORIZON = photographed((0, 0, 1e9))[1]


@pytest.fixture(scope="module")
def view():
    foot = photographed((0.4, 0, 3))
    top = photographed(
        (0.4, 0.5 * math.cos(math.radians(12)), 3 + 0.5 * math.sin(math.radians(12)))
    )
    return viewpoint_over(np.array([[*foot, foot[1] - top[1]]]), 0.5, HORIZON, SIZE, FOCAL)


def test_a_horizon_and_one_height_give_the_floor_in_metres(view):
    assert view.numbers[:3] == pytest.approx((-0.4, 0.6, -3), abs=1e-3)
    assert view.spot(Pixel(*photographed((-1, 0, 5)))) == pytest.approx((-1.4, 2), abs=1e-3)
    with pytest.raises(ValueError, match="horizon in row 151"):
        view.spot(Pixel(400, 100))


def test_a_subject_that_comes_nearer_shows_the_horizon_of_a_low_camera():
    track = np.array([station(0.2 * z - 1, z) for z in np.linspace(2, 7, 40)])
    track[:, 2] *= np.random.default_rng(0).normal(1, 0.03, 40)
    track[::9, 2] *= 0.7  # it sniffs the ground
    assert find_horizon(track, 0.5, SIZE, FOCAL) == pytest.approx(HORIZON, abs=6)


def test_a_subject_that_keeps_its_distance_is_taken_to_be_filmed_from_the_eye():
    track = np.array([[x, 500, 250] for x in range(100, 700, 20)], float)
    horizon = find_horizon(track, 1.7, SIZE, FOCAL)
    assert viewpoint_over(track, 1.7, horizon, SIZE, FOCAL).numbers[1] == pytest.approx(
        1.5, abs=0.1
    )


@pytest.mark.parametrize("film", [(1280, 720), (720, 1280), (2000, 500)])
def test_the_default_camera_is_filled_and_keeps_the_subject_in(view, film):
    own = np.array(station(0.4, 3))
    camera = Pinhole.aimed(opening_camera(view, film, own), film)
    assert view.holds(camera, film)
    for height in (0, 0.5):
        x, y, depth = camera.matrix @ ([0, height, 0] - camera.position)
        assert 0 < x / depth < film[0]
        assert 0 < y / depth < film[1]


def test_under_a_pan_and_a_zoom_the_floor_keeps_its_pixels(view):
    camera = Pinhole.aimed((*view.numbers[:3], 1, 0.2, 2, 25), (640, 360))
    seen = view.homography(camera) @ camera.matrix @ ([0.6, 0, 1] - camera.position)
    assert seen[:2] / seen[2] == pytest.approx(photographed((1, 0, 4)), abs=0.1)


def arch_shadow(towards, length, lift=0):
    """A figure 1 m tall with two legs and a beam, seen from above: 100 px to the metre, z up."""
    pixels = np.zeros((CELLS, CELLS, 4), np.float32)
    pixels[: CELLS // 4] = pixels[:, : CELLS // 8] = pixels[:, -CELLS // 8 :] = 1
    figure = Layer((SHEET[0] - CELLS) // 2, SHEET[1] // 2 - CELLS, pixels)
    shadows = CastShadows(towards=towards, length=length, softness=0)
    spot, axis = np.array([0.0, lift, 0]), np.array([1.0, 0, 0])
    shadow = floor_shadow(figure, spot, axis, 1, shadows, np.zeros(2))
    camera = Pinhole.aimed((0, 100, -1e-3, 0, 0, 0, math.degrees(2 * math.atan(0.03))), (600, 600))
    picture = np.zeros((600, 600), np.float32)
    box, picture_part = seen_from(shadow, camera, picture.copy())
    picture[box] = picture_part
    return lambda x, z: picture[round(300 - 100 * z), round(300 + 100 * x)]


def test_a_shadow_has_the_actors_shape_and_falls_where_it_is_told():
    dark = arch_shadow("away", 2)
    assert min(dark(-0.44, 0.5), dark(0.44, 0.5), dark(0, 1.75)) > 0.9
    assert max(dark(0, 0.7), dark(0, 2.3), dark(-0.44, -0.3)) < 0.05
    assert arch_shadow("camera", 1)(0, -0.87) > 0.9
    assert arch_shadow("away", 1, lift=1)(0, 1.87) > 0.9


def test_light_from_the_side_leaves_a_shadow_as_wide_as_the_body_is_thick():
    dark = arch_shadow("right", 1)
    assert min(dark(1, 0.07), dark(1, -0.07)) > 0.8
    assert max(dark(1, 0.2), dark(-0.7, 0)) < 0.05


@pytest.mark.parametrize("towards", [215, 35])
@pytest.mark.parametrize(("raised", "touches"), [(0, True), (4, True), (20, False)])
def test_a_shadow_meets_a_far_foot_that_is_planted_but_not_one_in_the_air(towards, raised, touches):
    pixels, shin = np.zeros((CELLS, CELLS, 4), np.float32), np.s_[CELLS // 2 - 3 : CELLS // 2 + 3]
    pixels[:20] = pixels[:, :6] = pixels[: CELLS - raised, shin] = 1
    figure = Layer((SHEET[0] - CELLS) // 2, SHEET[1] // 2 - CELLS, pixels)
    camera = Pinhole.aimed((0, 1.2, -6, 0, 0, 0, 15), (600, 600))
    spot, axis = np.zeros(3), np.array([1.0, 0, 0])
    shadows, behind = CastShadows(towards=towards, length=1.5), floor_behind(camera, spot, axis, 0)
    picture = np.zeros((600, 600), np.float32)
    shadow = floor_shadow(figure, spot, axis, 1, shadows, behind)
    box, darkness = seen_from(shadow, camera, picture.copy())
    picture[box] = darkness
    x, y, depth = camera.matrix @ ([0, raised / CELLS, 0] - camera.position)
    under_the_sole = picture[round(y / depth) + 1, round(x / depth)]
    assert under_the_sole > 0.6 if touches else under_the_sole < 0.1


def test_the_backdrops_sharpness_changes_smoothly_through_a_zoom(tmp_path):
    numbers, picture = (0, 1, -5, 0, 1, 0, 60), yard(2, 427, 240)
    plain = {"lean": 0, "fronts": (), "shade": None, "softness": 0, "grain": 0, "still": True}
    facts = PlaceFacts(numbers=numbers, size=(427, 240), actors={}, **plain)
    (tmp_path / FACTS).write_text(facts.model_dump_json())
    painter, details = PlacePainter(tmp_path, (213, 120)), []
    for zoom in np.geomspace(1.01, 2.4, 120):
        painter.look(Pinhole.aimed((*numbers[:3], 0.02, 1, 0, zoomed(60, zoom)), (213, 120)))
        details.append(cv2.Laplacian(painter.seen(picture), cv2.CV_32F).var())
    assert np.abs(np.diff(np.log(details))).max() < 0.12


def test_shadows_that_overlap_are_no_darker():
    pixels, laid = np.full((4, 4, 4), 200, np.uint8), np.zeros((4, 4), np.float32)
    for _ in range(2):
        darken(pixels, np.ones((4, 4), np.float32), laid, np.array([0.5, 0.6, 0.7]))
    assert pixels[0, 0].tolist() == [100, 120, 140, 200]


@pytest.fixture(scope="module")
def blocks():
    colours = np.random.default_rng(0).integers(25, 230, (8, 10, 3), np.uint8)
    return cv2.resize(colours, (400, 320), interpolation=cv2.INTER_NEAREST)


@pytest.mark.parametrize(("blur", "noise"), [(1, 2), (2.5, 6)])
def test_softness_and_grain_are_measured(blocks, blur, noise):
    grainy = np.random.default_rng(1).normal(0, noise, (320, 400, 1))
    picture = np.rint(cv2.GaussianBlur(blocks, (0, 0), blur) + grainy).clip(0, 255).astype(np.uint8)
    whole = np.ones((320, 400), bool)
    assert softness(picture, whole) == pytest.approx(blur, rel=0.25)
    assert grain(picture, whole) == pytest.approx(noise, rel=0.2)


def test_an_actor_takes_on_a_faded_sepia_print():
    scene = yard(3, 300, 200)
    scene[:20], scene[-10:] = 0, 240

    def printed(colours):
        return 30 + (colours @ [0.3, 0.6, 0.1])[..., None] * [0.85, 0.75, 0.55]

    matrix = colour_match(palette(scene), palette(printed(scene).astype(np.uint8)), 1)
    fur = np.array([160, 90, 50])
    assert 255 * (matrix @ [*fur / 255, 1])[:3] == pytest.approx(printed(fur), abs=12)


def test_a_scene_that_only_lacks_black_things_leaves_an_actors_darks_alone():
    def matched(darkest):
        scene, home = yard(3, 300, 200).clip(darkest, 230), yard(3, 300, 200).clip(12, 230)
        scene[:20], home[:20] = darkest, 12
        return 255 * (colour_match(palette(home), palette(scene), 1) @ [0.1, 0.1, 0.1, 1])[1]

    assert matched(30) == pytest.approx(25.5, abs=2)
    assert matched(60) > 45  # a faded print


def test_dressing_blurs_adds_grain_and_hides_within_the_actor():
    layer = Layer(10, 10, np.zeros((60, 80, 4), np.float32))
    layer.pixels[10:50, 10:70] = 0.5, 0.5, 0.5, 1
    front = np.zeros((100, 100), np.uint8)
    front[:, 60:] = 255
    Dressing(np.eye(4), (front,), blur=2, grain=5).apply(layer)
    assert 0.1 < layer.pixels[8, 30, 3] < 0.4
    assert 255 * layer.pixels[20:40, 20:45, 0].std() == pytest.approx(5, rel=0.2)
    assert not layer.pixels[:, 50:].any()
    assert not layer.pixels[:3].any()

from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image
from scipy.spatial import Delaunay

from rigc.errors import RigcError
from rigc.raster import Texture, Textures, draw, draw_layer, interpolate, over, to_rgba
from rigc.runtime import Clip, Draw, Skeleton, load_skeleton
from tests.rigc.fish import save

CORNERS = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
QUAD = np.array([[0, 1, 2], [2, 3, 0]])
NOISE = np.random.default_rng(0).integers(1, 256, (12, 16, 4), dtype=np.uint8)


def flat(*rgba):
    return np.full((2, 2, 4), rgba, np.uint8)


def quad(width, height, **fields):
    return Draw("slot", "part", CORNERS * (width, height), CORNERS, QUAD, "page", **fields)


def drawn(draws, pixels, size, premultiplied=False):
    canvas = np.zeros((size[1], size[0], 4), np.float32)
    draw(canvas, draws, {"page": Texture(pixels, premultiplied)})
    return canvas


def test_one_to_one_gives_the_image_back_in_either_winding():
    assert np.array_equal(to_rgba(drawn([quad(16, 12)], NOISE, (16, 12))), NOISE)
    mirrored = quad(16, 12).transformed([[-1, 0, 16], [0, 1, 0]])
    assert np.array_equal(to_rgba(drawn([mirrored], NOISE, (16, 12))), NOISE[:, ::-1])


def test_enlarging_is_bilinear():
    opaque = NOISE | np.array([0, 0, 0, 255], np.uint8)
    wanted = cv2.resize(opaque / 255, (48, 36), interpolation=cv2.INTER_LINEAR)
    assert drawn([quad(48, 36)], opaque, (48, 36)) == pytest.approx(wanted, abs=1e-3)


@pytest.mark.parametrize("size", [(12, 9), (8, 6), (5, 12), (16, 2), (1, 1)])
def test_shrinking_averages_by_area(size):
    premultiplied = drawn([quad(16, 12)], NOISE, (16, 12))
    wanted = cv2.resize(premultiplied, size, interpolation=cv2.INTER_AREA)
    assert drawn([quad(*size)], NOISE, size) == pytest.approx(wanted, abs=1e-3)


def test_sparse_ink_is_never_skipped():
    for row, column in np.ndindex(9, 9):
        dot = np.zeros((16, 16, 4), np.uint8)
        dot[row + 2, column + 2] = 255
        assert drawn([quad(9, 9)], dot, (9, 9))[..., 3].sum() == pytest.approx(81 / 256, rel=1e-3)


def test_the_colour_of_transparent_texels_does_not_bleed():
    pixels = np.array([[[255, 0, 0, 255], [0, 255, 0, 0]]], np.uint8)
    canvas = drawn([quad(20, 4)], pixels, (20, 4))
    assert canvas[..., 1].max() == 0
    assert canvas[..., 0] == pytest.approx(canvas[..., 3], abs=1e-6)


def test_a_shrunk_region_takes_nothing_from_its_neighbours_on_the_page():
    page = np.full((64, 64, 4), (0, 255, 0, 255), np.uint8)
    page[15:49, 15:49] = (255, 0, 0, 255)
    turned = replace(quad(4, 4), uvs=CORNERS / 2 + 0.25).transformed(
        [[0.8, 0.6, 2], [-0.6, 0.8, 4]]
    )
    canvas = drawn([turned], page, (10, 10))
    assert canvas[..., 0].sum() > 12
    assert canvas[..., 1].max() == 0


@pytest.mark.parametrize("seed", range(4))
def test_every_pixel_of_a_split_mesh_is_drawn_exactly_once(seed):
    rng = np.random.default_rng(seed)
    # On a half-pixel grid many edges pass through pixel centres.
    points = np.vstack([CORNERS * 24, np.unique(rng.integers(1, 48, (60, 2)), axis=0) / 2])
    triangles = rng.permuted(Delaunay(points).simplices, axis=1)
    slots = [
        Draw("slot", "part", points + rng.normal(0, 1e-6, points.shape), points / 24, part, "page")
        for part in (triangles[::2], triangles[1::2])
    ]
    assert drawn(slots, flat(255, 255, 255, 102), (24, 24)) == pytest.approx(0.4, abs=1e-4)


def test_top_and_left_edges_own_the_centres_they_pass_through():
    shifted = quad(2, 2).transformed([[1, 0, 0.5], [0, 1, 0.5]])
    covered = drawn([shifted], flat(9, 9, 9, 255), (3, 3))[..., 3].round()
    assert covered.tolist() == [[1, 1, 0], [1, 1, 0], [0, 0, 0]]


@pytest.mark.parametrize(
    ("blend", "wanted"),
    [("normal", 150), ("additive", 200), ("multiply", 89), ("screen", 161)],
)
@pytest.mark.parametrize("premultiplied", [False, True])
def test_blend_modes(blend, wanted, premultiplied):
    picture, grey = np.full((2, 2, 3), 100, np.uint8), 100 if premultiplied else 200
    textures = {"page": Texture(flat(grey, grey, grey, 128), premultiplied)}
    draw(picture, [quad(2, 2, blend=blend)], textures)
    assert np.all(picture == wanted)


def test_white_takes_the_light_colour_and_black_the_dark():
    pixels = np.array([[[255, 255, 255, 255], [0, 0, 0, 255]]], np.uint8)
    canvas = drawn([quad(2, 1, colour=(1, 0.6, 0, 0.5), dark=(0, 0.2, 1))], pixels, (2, 1))
    assert to_rgba(canvas)[0, :, :3].tolist() == [[255, 153, 0], [0, 51, 255]]
    assert canvas[..., 3] == pytest.approx(0.5)
    assert over(canvas, (200, 0, 0))[0, 1, 0] == 100


@pytest.mark.parametrize("winding", [1, -1])
def test_a_concave_clip_keeps_its_area_and_the_inverse_the_rest(winding):
    dart = np.array([[2, 2], [18, 2.5], [6, 6], [2.5, 18]])[::winding]
    inside, outside = (
        drawn([quad(20, 20, clip=Clip(dart, inverse))], flat(0, 0, 0, 255), (20, 20))[..., 3]
        for inverse in (False, True)
    )
    assert inside.sum() == pytest.approx(62, abs=0.3)
    assert (inside[3, 3], inside[9, 9]) == pytest.approx((1, 0), abs=1e-5)
    assert inside + outside == pytest.approx(1, abs=1e-5)


def test_a_layer_is_the_covered_part_of_the_picture():
    textures, matrix = {"page": Texture(NOISE)}, [[0.9, 0.3, 20.2], [-0.3, 0.9, 2]]
    canvas = np.zeros((30, 30, 4), np.float32)
    draw(canvas, [quad(16, 12)], textures, matrix)
    layer = draw_layer([quad(16, 12)], textures, matrix, (30, 30))
    assert (layer.x, layer.y, layer.pixels.shape) == (20, 0, (13, 10, 4))
    assert np.array_equal(canvas[layer.box], layer.pixels)
    assert canvas.sum() == pytest.approx(layer.pixels.sum())
    assert draw_layer([], textures, matrix, (30, 30)).pixels.size == 0


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("size", [np.nan, np.inf, 1e300, 0])
def test_undrawable_triangles_leave_the_canvas_alone(size):
    assert not drawn([quad(size, 4)], NOISE, (8, 8)).any()


def test_uvs_far_off_the_page_take_its_edge():
    for far, corner in ((1e30, NOISE[-1, -1]), (-1e30, NOISE[0, 0])):
        off = replace(quad(4, 4), uvs=(CORNERS + 1) * far)
        assert np.all(to_rgba(drawn([off], NOISE, (4, 4))) == corner)


def test_indices_are_checked_before_the_kernels_trust_them():
    with pytest.raises(ValueError, match="outside 0 to 3"):
        drawn([replace(quad(4, 4), triangles=QUAD + 1)], NOISE, (4, 4))


def test_values_are_interpolated_at_pixel_centres():
    canvas = np.zeros((2, 4), np.float32)
    interpolate(canvas, CORNERS * (4, 2), QUAD, [0, 8, 8, 0])
    assert canvas.tolist() == [[1, 3, 5, 7]] * 2


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("kind", ["region", "mesh"])
def test_a_trimmed_and_turned_region_draws_as_its_loose_image(tmp_path, degrees, kind):
    loose, page = np.zeros((20, 22, 4), np.uint8), np.zeros((32, 32, 4), np.uint8)
    loose[3:15, 2:18], packed = NOISE, np.rot90(NOISE, degrees // 90)
    page[8 : 8 + packed.shape[0], 7 : 7 + packed.shape[1]] = packed
    Image.fromarray(page).save(tmp_path / "page.png")
    text = f"page.png\nsize:32,32\na\nbounds:7,8,16,12\noffsets:2,5,22,20\nrotate:{degrees}\n"
    (tmp_path / "skeleton.atlas").write_text(text, encoding="utf-8")
    mesh = {"uvs": CORNERS, "triangles": QUAD, "vertices": (CORNERS - 0.5) * (22, -20)}
    part = {
        "type": kind,
        "width": 22,
        "height": 20,
        **{k: v.ravel().tolist() for k, v in mesh.items()},
    }
    document = {
        "bones": [{"name": "root"}],
        "slots": [{"name": "a", "bone": "root", "attachment": "a"}],
        "skins": [{"name": "default", "attachments": {"a": {"a": part}}}],
    }
    save(tmp_path / "skeleton.json", document)
    canvas, textures = np.zeros((20, 22, 4), np.float32), Textures(tmp_path / "skeleton.atlas")
    draw(canvas, load_skeleton(tmp_path).pose().draws(), textures, [[1, 0, 11], [0, -1, 10]])
    assert np.array_equal(to_rgba(canvas), loose)
    assert Skeleton(document).pose().draws()[0].page == "a"


def test_a_missing_page_is_named(tmp_path):
    (tmp_path / "a.atlas").write_text("gone.png\nsize:4,4\n", encoding="utf-8")
    with pytest.raises(RigcError, match=r'page "gone\.png" is not at'):
        Textures(tmp_path / "a.atlas")["gone.png"]

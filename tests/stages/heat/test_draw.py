import numpy as np
import pytest
from foundrig.heat.draw import RAMP, HeatPainter, colour_scale, heat_grid, heat_sheet, refusal_sheet
from foundrig.heat.overlays import LINE
from foundrig.heat.sheet import CAPTION, TileView, flatten
from foundrig.mesh.sheets import build_sheets
from foundrig.plumbing.errors import Refusal

from tests.shapes import table, table_anatomy, table_layers

WHITE = np.full((*table().shape, 3), 255, np.uint8)


@pytest.fixture(scope="module")
def mesh():
    return build_sheets(table_layers(), table_anatomy().skeleton, vertices=500)


def pixel(window, point):
    return tuple(np.rint(window.place(np.array(point))).astype(int)[::-1])


def heat_tiles(picture, mesh, weights, size):
    return HeatPainter(picture, mesh, weights, TileView.around(mesh.vertices, size)).heat()


def test_a_weight_has_the_colour_of_its_place_on_the_scale(mesh):
    (tile,) = heat_tiles(WHITE, mesh, (mesh.vertices[:, :1] - 19.5) / 140, size=400)
    window, scale = TileView.around(mesh.vertices, 400), colour_scale(141, 1)[0].astype(int)
    for x in (25, 60, 90, 150):
        assert tile[pixel(window, (x, 40))] == pytest.approx(scale[x - 20], abs=4)
    assert len(set(tile[pixel(window, (90, 100))])) == 1  # grey between the legs


def test_a_far_limb_shows_whole_on_its_own_map_and_not_on_anothers(mesh):
    weights = np.zeros((len(mesh.vertices), 2))
    weights[mesh.sheet(2)[1], 1] = weights[mesh.sheet(0)[1], 0] = 1
    far, trunk = heat_tiles(WHITE, mesh, weights * (1, 0.6), size=400)
    hidden = pixel(TileView.around(mesh.vertices, 400), (50, 56))
    assert far[hidden] == pytest.approx(RAMP[-1], abs=2)
    assert trunk[hidden] == pytest.approx(RAMP[3], abs=2)


def test_the_sheet_has_a_tile_for_each_handle_in_order_and_a_scale(mesh):
    anatomy = table_anatomy()
    count = len(anatomy.handles)
    weights = np.tile(np.eye(count)[4], (len(mesh.vertices), 1))
    sheet, grid = heat_sheet(WHITE, mesh, weights, anatomy), heat_grid(mesh, count)
    y, x = pixel(grid.window, (90, 52))
    for column in range(count):
        down, across = divmod(column + 1, grid.columns)
        top = down * (grid.window.height + CAPTION) + CAPTION
        colour = sheet[top + y, across * grid.window.width + x].astype(int)
        assert colour == pytest.approx(RAMP[-1 if column == 4 else 0], abs=2)
    assert all((sheet[-15] == RAMP[end]).all(axis=1).any() for end in (0, -1))


def test_a_window_puts_a_pixel_where_it_puts_its_point():
    picture = np.zeros((50, 60, 3), np.uint8)
    picture[17, 41] = 255
    window = TileView.around(np.array([[30.3, 5.0], [70.0, 30.6]]), 400)
    bright = np.argwhere(np.asarray(window.crop(picture))[..., 0] > 100).mean(axis=0)
    assert bright[::-1] == pytest.approx(window.place(np.array([41, 17])), abs=0.5)


def test_a_refusal_shows_the_mask_and_all_of_a_long_reason():
    mask = table().astype(np.uint8) * 255
    short, long = (refusal_sheet(WHITE, mask, Refusal("mesh", "word " * n)) for n in (1, 100))
    assert (short == LINE).all(axis=2).sum() > 3000
    assert len(long) >= len(short) + 3 * CAPTION
    assert long[-CAPTION:].max() > 200


def test_transparency_is_grey():
    pixels = np.array([[[9, 9, 9, 0], [200, 0, 0, 255]]], np.uint8)
    assert flatten(pixels).tolist() == [[[110, 110, 110], [200, 0, 0]]]

import numpy as np
import pytest
from foundrig.landmarks.crop import CELLS, GREY, KEPT, MAP_SIDE, PATCH, cut_patches


def ring(size):
    """A ring with a red spot, on green."""
    y, x = np.indices((size, 2 * size)) / size
    mask = np.abs(np.hypot(x - 0.7, y - 0.5) - 0.3) < 0.08
    picture = np.where(mask[..., None], [0, 0, 200], [0, 255, 0]).astype(np.uint8)
    spot = np.hypot(x - 1, y - 0.5) < 0.05
    picture[spot] = 255, 0, 0
    return picture, mask, np.argwhere(spot).mean(axis=0)[::-1]


@pytest.mark.parametrize("size", [60, 1500])
def test_the_patches_hold_the_whole_subject_and_map_back_to_it(size):
    picture, mask, spot = ring(size)
    patches, crop = cut_patches(picture, mask)
    pixel = crop.cell * CELLS / PATCH
    assert len(patches.places) == KEPT
    assert patches.cover.sum() / 255 * pixel**2 == pytest.approx(mask.sum(), rel=0.01)
    assert patches.pixels[..., 1].max() <= GREY
    index, row, column = np.nonzero(patches.pixels[..., 0] > 200)
    found = (patches.places[index] * PATCH + np.column_stack([column, row])).mean(axis=0)
    cell = (found + 0.5) * CELLS / PATCH - 0.5
    assert crop.to_picture(cell) == pytest.approx(spot, abs=0.1 * crop.cell)
    assert crop.to_map(spot) == pytest.approx(cell, abs=0.1)


def test_a_map_is_spread_to_where_its_cells_lie():
    picture, mask, _ = ring(400)
    _, crop = cut_patches(picture, mask)
    cells = np.zeros((MAP_SIDE, MAP_SIDE), np.float32)
    cells[50, 70] = 1
    spread = crop.spread(cells, mask.shape)
    found = np.unravel_index(spread.argmax(), mask.shape)[::-1]
    assert found == pytest.approx(crop.to_picture([70, 50]), abs=0.6)

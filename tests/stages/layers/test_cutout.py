import cv2
import numpy as np
from foundrig.layers.cutout import cut_out

RED, GREEN = (200, 40, 40), (90, 130, 60)


def disc_on_grass():
    """A red disc, blurred into green as a lens would, and its true soft mask."""
    disc = cv2.circle(np.zeros((240, 240), np.uint8), (120, 120), 100, 255, -1)
    soft = cv2.GaussianBlur(disc, (0, 0), 0.9)
    colour = np.add(GREEN, np.subtract(RED, GREEN) * (soft[..., None] / 255))
    return np.dstack([colour.round(), np.full_like(soft, 255)]).astype(np.uint8), soft


def test_a_hard_mask_gets_a_soft_edge_without_the_background():
    picture, soft = disc_on_grass()
    mask = (soft >= 128) * np.uint8(255)
    cut = cut_out(picture, mask)
    assert (cut[mask == 255, 3] == 255).all()
    assert ((cut[..., 3] > 0) & (cut[..., 3] < 255)).sum() > 500
    assert np.abs(picture[mask == 255, :3].astype(int) - RED).max() > 40
    assert np.abs(cut[..., :3].astype(int) - RED).max() <= 6  # bled under the transparent too


def test_a_cut_out_keeps_its_own_alpha_and_opaque_pixels():
    picture, soft = disc_on_grass()
    picture[..., 3] = soft
    picture[soft == 255, 0] = np.random.default_rng(0).integers(0, 255, (soft == 255).sum())
    cut = cut_out(picture, soft)
    assert (cut[soft == 255] == picture[soft == 255]).all()
    assert (cut[soft > 12, 3] == soft[soft > 12]).all()


def test_a_rim_of_plain_background_is_repainted_and_the_inside_is_exact():
    picture, soft = disc_on_grass()
    loose = cv2.circle(np.zeros((240, 240), np.uint8), (120, 120), 101, 255, -1)
    cut = cut_out(picture, loose)
    assert picture[loose == 255, 1].max() > 110
    assert cut[loose == 255, 1].max() < 65
    assert (cut[soft == 255] == picture[soft == 255]).all()


def test_a_choke_takes_a_loose_masks_rim_and_spares_what_is_thin():
    picture, _ = disc_on_grass()
    loose = cv2.circle(np.zeros((240, 240), np.uint8), (120, 120), 104, 255, -1)
    loose[:20, 119:122] = 255
    green = lambda cut: np.sum((cut[20:, :, 1] > 100) & (cut[20:, :, 3] > 128))  # noqa: E731
    assert green(cut_out(picture, loose)) > 1000
    choked = cut_out(picture, loose, choke=5)
    assert green(choked) < 20
    assert choked[5:20, 120, 3].min() > 128

import cv2
import numpy as np
from foundrig.layers.make import make_layers

from tests.cartoons import DRESS, SKIN, woman
from tests.true_layers import in_frame

SHAPE = (300, 400)
GROUND = (120, 120, 220)
ARM = [(200, 72), (196, 120), (212, 175)]
BEHIND_HAND = np.s_[155:175, 206:211]


def shot(swing, travel=0):
    """The woman in a printed dress, with her arm swung or none, as an opaque picture."""
    drawn = woman()
    drawn.stroke(ARM, 15, DRESS)
    noise = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 200, SHAPE), None, 2.5)
    dress = (drawn.picture == (*DRESS, 255)).all(axis=-1)
    drawn.picture[dress, :3] = np.clip(DRESS + noise[dress, None], 0, 255)
    if swing is not None:
        drawn.stroke(np.add(ARM, np.outer((0, 0.5, 1), (swing, 0))), 13, SKIN)
    picture = np.where(drawn.picture[..., 3:] > 0, drawn.picture[..., :3], np.uint8(GROUND))
    return np.roll(picture, travel, axis=1)


def body_of(picture, mask, neighbours):
    layers = make_layers(picture, mask, woman().anatomy, neighbours=neighbours)
    body = next(layer for layer in layers if layer.name == "body")
    return in_frame(body, body.image, SHAPE).astype(int)


def test_what_an_arm_hides_comes_from_frames_that_show_it():
    errors = [
        np.abs(body_of(shot(0), woman().mask, others)[..., :3] - shot(None))[BEHIND_HAND].mean()
        for others in ([], [shot(-22, -15), shot(20, 15)])
    ]
    assert errors[1] < 0.5 * errors[0]


def test_unrelated_frames_give_nothing():
    noise = np.random.default_rng(1).integers(0, 255, (2, *SHAPE, 3), np.uint8)
    alone, among = (body_of(shot(0), woman().mask, others) for others in ([], list(noise)))
    assert (alone == among).all()


def test_a_bite_that_a_passing_thing_took_is_mended_but_a_notch_in_the_mask_is_not():
    mask, leaf = woman().mask, np.s_[200:208, 150:170]
    mask[leaf] = 0
    bitten, others = shot(0), [shot(0, -15), shot(0, 15)]
    assert body_of(bitten, mask, others)[204, 166, 3] == 0
    bitten[leaf] = (250, 240, 60)
    mended = body_of(bitten, mask, others)[204, 166]
    assert np.abs(mended - (*shot(0)[204, 166], 255)).max() < 15

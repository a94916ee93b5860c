import cv2
import numpy as np
from foundrig.layers.fairing import Draft, fair
from foundrig.layers.regions import closed, opened

SHAPE = (120, 120)


def drawn(*corners):
    return cv2.fillPoly(np.zeros(SHAPE, np.uint8), [np.int32(corners)], 1) > 0


def draft(shape, room):
    return Draft(shape, np.zeros(SHAPE, bool), room, np.full(SHAPE, 7, np.float32))


def test_hidden_thorns_and_notches_go_and_the_width_stays():
    ragged = drawn((45, 10), (75, 10), (75, 110), (45, 110)) | drawn((75, 50), (87, 54), (75, 58))
    ragged &= ~drawn((45, 70), (55, 73), (45, 76))
    (smooth,) = fair([draft(ragged, np.ones(SHAPE, bool))], np.zeros(SHAPE, bool))
    for shape, rough in ((ragged, True), (smooth, False)):
        assert (np.sum(closed(shape, 6) & ~opened(shape, 6)) > 15) == rough
    assert abs(smooth[35:85].sum(axis=1).mean() - 31) < 3


def test_a_fillet_stays_covered_and_is_shared():
    trunk = drawn((5, 10), (115, 10), (115, 50), (5, 50))
    leg = drawn((50, 20), (70, 20), (70, 115), (50, 115))
    fillet = drawn((70, 50), (86, 50), (75, 55), (70, 66)) & ~trunk & ~leg
    solid = trunk | leg | fillet
    shapes = fair([draft(trunk, solid), draft(leg | fillet, solid)], solid)
    assert (np.any(shapes, axis=0) == solid).all()
    assert shapes[0][51, 82] and not shapes[1][51, 82]
    assert shapes[1][62, 71] and not shapes[0][62, 71]

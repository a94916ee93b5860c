"""Two straight forelegs with square feet, one pixel apart, rigged with the joint model."""

import numpy as np
from PIL import Image, ImageDraw

from tests.rigs import rig
from tests.true_layers import in_frame

SIZE, SUPERSAMPLING = (480, 360), 4
COAT, SHADE = (176, 116, 60), (130, 84, 44)
GAP, BELLY = 297, 230  # the column between the legs, and a row clear of the trunk


def dog():
    picture = Image.new("RGBA", tuple(side * SUPERSAMPLING for side in SIZE), (*COAT, 0))
    pen = ImageDraw.Draw(picture)

    def blob(box, colour=COAT):
        pen.ellipse([edge * SUPERSAMPLING for edge in box], colour)

    def limb(points, width, colour=COAT):
        line = [(x * SUPERSAMPLING, y * SUPERSAMPLING) for x, y in points]
        pen.line(line, colour, width * SUPERSAMPLING, "curve")
        for x, y in points:
            blob((x - width / 2, y - width / 2, x + width / 2, y + width / 2), colour)

    limb([(165, 180), (172, 250), (182, 310), (192, 312)], 20, SHADE)
    limb([(120, 150), (80, 125), (55, 85)], 13)
    blob((105, 120, 335, 215))
    limb([(140, 180), (118, 250), (122, 314), (134, 316)], 23)
    limb([(305, 155), (350, 100)], 48)
    blob((325, 58, 397, 122))
    limb([(380, 98), (420, 104)], 28)
    limb([(346, 68), (338, 42)], 15, SHADE)
    for box in ((372, 78, 381, 87), (422, 94, 435, 107)):
        blob(box, (20, 20, 20))
    pixels = np.array(picture.resize(SIZE, Image.Resampling.BOX))
    pixels[190:326, GAP - 23 : GAP] = (*SHADE, 255)
    pixels[190:328, GAP + 1 : GAP + 26] = (*COAT, 255)
    return pixels


def test_each_foreleg_has_its_own_joints_and_pixels(backbone):
    picture = dog()
    rigging = rig(picture, picture[..., 3].copy(), weights=backbone)
    columns = np.arange(SIZE[0])
    sides = set()
    for layer in rigging.layers:
        low = in_frame(layer, layer.image[..., 3] >= 128, picture.shape[:2])[BELLY:]
        if layer.name not in ("front_near", "front_far"):
            assert not low[:, GAP - 23 :].any(), layer.name
            continue
        joints = rigging.anatomy.joints
        side = np.sign(joints[f"{layer.name}_foot"][0] - GAP)
        sides.add(side)
        assert all(np.sign(joints[f"{layer.name}_{j}"][0] - GAP) == side for j in ("knee", "ankle"))
        assert low[:, np.sign(columns - GAP) == side].sum() > 0.9 * low.sum(), layer.name
    assert sides == {-1, 1}

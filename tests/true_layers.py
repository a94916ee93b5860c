"""The synthetic footage's true skeletons, and layers measured against its true layers."""

import numpy as np
from foundrig.model.anatomy import Anatomy
from foundrig.settings.plans import read_plan


def true_anatomy(movie, frame):
    """The dog in profile, or the person from behind."""
    joints = movie.pivots(frame)
    body, facing = ("quadruped", "right") if "nose" in joints else ("biped", "front")
    return Anatomy(read_plan(body), facing, 1.0, joints)


def in_frame(layer, pixels, shape):
    """Return an array over a layer's image as one over the frame."""
    (x, y), (height, width) = layer.corner, pixels.shape[:2]
    pad = max(height, width)
    frame = np.zeros((shape[0] + 2 * pad, shape[1] + 2 * pad, *pixels.shape[2:]), pixels.dtype)
    frame[y + pad : y + pad + height, x + pad : x + pad + width] = pixels
    return frame[pad:-pad, pad:-pad]


def composite(layers, shape):
    """Return the layers drawn from back to front, as premultiplied RGBA from 0 to 255."""
    drawn = np.zeros((*shape, 4))
    for layer in layers:
        image = in_frame(layer, layer.image, shape).astype(float)
        alpha, image[..., 3] = image[..., 3:] / 255, 255
        drawn += alpha * (image - drawn)
    return drawn


def overlaps(layers, truth):
    """Return {layer: (IoU of what is visible, IoU of the whole)}. A head counts as body."""
    shape = truth["body"][0].shape
    found = {name: np.zeros((2, *shape), bool) for name in truth}
    for layer in layers:
        masks = [in_frame(layer, each, shape) for each in (layer.seen, layer.image[..., 3] >= 128)]
        found[layer.name if layer.name in truth else "body"] |= masks
    true = {name: np.array(masks) for name, masks in truth.items()}
    return {
        name: tuple((masks & true[name]).sum((1, 2)) / (masks | true[name]).sum((1, 2)).clip(1))
        for name, masks in found.items()
    }

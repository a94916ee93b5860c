"""Small masks and rigs whose right answers can be seen by eye."""

import cv2
import numpy as np
from foundrig.model.anatomy import Anatomy, Handle
from foundrig.model.layer import Layer
from foundrig.settings.plans import read_plan

LEG_COLUMNS = {"hind_near": 30, "hind_far": 50, "front_far": 130, "front_near": 150}
LEG_ROWS = (46.0, 66.0, 88.0, 108.0, 118.0)  # of a leg's joints


def table(scale=1.0):
    """A trunk on four straight legs, 12 px wide and at least 8 px apart, in a 180 x 130 frame."""
    mask = np.zeros((round(130 * scale), round(180 * scale)), bool)
    boxes = [(20, 20, 160, 60)] + [(x - 6, 60, x + 6, 120) for x in LEG_COLUMNS.values()]
    for left, top, right, bottom in np.rint(np.array(boxes) * scale).astype(int):
        mask[top:bottom, left:right] = True
    return mask


def table_anatomy(**added):
    """The table's back and legs, and handles added to the back as name=(kind, points)."""
    plan = read_plan("quadruped")
    joints = {"hip": (30.0, 38.0), "back_2": (90.0, 38.0), "shoulder": (150.0, 38.0)}
    for name, x in LEG_COLUMNS.items():
        joints |= {
            joint: (x - 0.5, y) for joint, y in zip(plan.chains[name].joints, LEG_ROWS, strict=True)
        }
    handles = []
    for name, (kind, points) in added.items():
        own = {f"{name}_{number}": point for number, point in enumerate(points)}
        joints |= own
        handles.append(Handle(name, kind, tuple(own), "back"))
    return Anatomy(plan, "right", 1.0, joints, tuple(handles))


def table_layers():
    """The table's true layers. Each leg runs up over the trunk, or behind it, to row 40."""
    chains, shapes = read_plan("quadruped").chains, {("body", "back", 0): np.s_[20:60, 20:160]}
    for name, x in LEG_COLUMNS.items():
        shapes[name, name, chains[name].depth] = np.s_[40:120, x - 6 : x + 6]
    layers, covered = [], np.zeros_like(table())
    for (name, chain, depth), box in sorted(shapes.items(), key=lambda each: -each[0][2]):
        image = np.full((*covered.shape, 4), (200, 200, 200, 0), np.uint8)
        image[box] = (200, 200, 200, 255)
        layers.insert(0, Layer(name, chain, image, (0, 0), (image[..., 3] > 0) & ~covered, depth))
        covered[box] = True
    return layers


def blob(seed):
    """A random mask: blurred noise, crossing strokes or a limbed lump. Some touch the border."""
    rng = np.random.default_rng(seed)
    height, width = rng.integers(12, 260, 2)
    if seed % 3 == 0:
        noise = cv2.GaussianBlur(rng.normal(size=(height, width)), (0, 0), rng.uniform(0.5, 16))
        return noise > np.quantile(noise, rng.uniform(0.2, 0.9))
    mask = np.zeros((height, width), np.uint8)
    centre = int(width // 2), int(height // 2)
    if seed % 3 == 1:
        cv2.ellipse(mask, centre, (int(width // 3), int(height // 6)), 0, 0, 360, 1, -1)
    for _ in range(rng.integers(1, 10)):
        start, end = (rng.random((2, 2)) * (width, height)).astype(int).tolist()
        start = (start[0] // 2 + centre[0] // 2, centre[1]) if seed % 3 == 1 else start
        cv2.line(mask, start, end, 1, int(rng.integers(1, 14)))
    return mask > 0

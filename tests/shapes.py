"""Small masks and rigs whose right answers can be seen by eye."""

import cv2
import numpy as np
from foundrig.handles.anatomy import Anatomy, Handle, Leg

LEG_COLUMNS = {"hind_near": 30, "hind_far": 50, "front_far": 130, "front_near": 150}


def table(scale=1.0):
    """A trunk on four straight legs, 12 px wide and at least 8 px apart, in a 180 x 130 frame."""
    mask = np.zeros((round(130 * scale), round(180 * scale)), bool)
    boxes = [(20, 20, 160, 60)] + [(x - 6, 60, x + 6, 120) for x in LEG_COLUMNS.values()]
    for left, top, right, bottom in np.rint(np.array(boxes) * scale).astype(int):
        mask[top:bottom, left:right] = True
    return mask


def table_anatomy(**added):
    """The table's back and legs, and added handles as name=(kind, points)."""
    joints = {"hip": (30.0, 38.0), "shoulder": (150.0, 38.0)}
    handles, legs = [Handle("back", "bone", ("hip", "shoulder"), None)], []
    for name, x in LEG_COLUMNS.items():
        top, knee, foot = (f"{name}_{joint}" for joint in ("top", "knee", "foot"))
        joints |= {top: (x, 50.0), knee: (x, 88.0), foot: (x, 117.0)}
        handles.append(Handle(f"{name}_upper", "bone", (top, knee), "back"))
        handles.append(Handle(f"{name}_lower", "bone", (knee, foot), f"{name}_upper"))
        legs.append(Leg(name, *name.split("_"), joints[foot]))
    for name, (kind, points) in added.items():
        own = {f"{name}_{number}": point for number, point in enumerate(points)}
        joints |= own
        handles.append(Handle(name, kind, tuple(own), "back"))
    return Anatomy("quadruped", "right", 1.0, joints, tuple(legs), tuple(handles))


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

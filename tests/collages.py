"""Pictures composed from loose parts at known placements, without any of rigc's drawing code."""

from cmath import phase, rect
from collections import Counter
from dataclasses import dataclass
from math import degrees, radians, remainder

import cv2
import numpy as np
from PIL import Image

from rigc.runtime import load_skeleton

GREY = (232, 232, 232)
MIN_OVERLAP = 50  # px, for the order of a pair to count
RESAMPLERS = ("bilinear", "bicubic", "supersampled")
ANIMATIONS = ("walk", "run", "idle", "jump", "hoverboard", "aim", "shoot", "death")


@dataclass
class Collage:
    pixels: np.ndarray  # RGBA
    truth: dict  # name: (x, y, degrees, scale), back to front
    visible: dict  # name: the share of its alpha that shows
    overlaps: dict  # (behind, in front): pixels where the second shows over the first


def load_parts(folder):
    paths = sorted(folder.glob("*.png"))
    return {path.name: np.array(Image.open(path).convert("RGBA")) for path in paths}


def _warped(image, placement, size, resampler):
    """Return the part as premultiplied floats on a transparent canvas, and where that lies."""
    x, y, angle, scale = placement
    reach = np.hypot(*image.shape[:2]) * scale / 2 + 3
    left, top = max(int(x - reach), 0), max(int(y - reach), 0)
    width, height = min(int(x + reach), size[0]) - left, min(int(y + reach), size[1]) - top
    fine = 3 if resampler == "supersampled" else 1
    z = rect(scale * fine, radians(angle))
    corner = complex(x - left, y - top) * fine - z * complex(*image.shape[1::-1]) / 2
    corner += z * (0.5 + 0.5j) - (0.5 + 0.5j)  # OpenCV counts from the centres of pixels.
    matrix = np.array([[z.real, -z.imag, corner.real], [z.imag, z.real, corner.imag]])
    source = image.astype(np.float32) / 255
    source[..., :3] *= source[..., 3:]
    flag = cv2.INTER_CUBIC if resampler == "bicubic" else cv2.INTER_LINEAR
    layer = cv2.warpAffine(source, matrix, (width * fine, height * fine), flags=flag)
    layer = cv2.resize(layer, (width, height), interpolation=cv2.INTER_AREA).clip(0, 1)
    return layer, np.s_[top : top + height, left : left + width]


def compose(parts, truth, size, background=GREY, resampler="bilinear"):
    """`background` is a colour, a picture of that size, or None for transparent."""
    canvas = np.zeros((size[1], size[0], 4), np.float32)
    clear, visible, overlaps = np.ones(size[::-1], np.float32), {}, {}
    front = np.full(size[::-1], -1)
    names = list(truth)
    for index, name in reversed(list(enumerate(names))):
        layer, box = _warped(parts[name], truth[name], size, resampler)
        whole = parts[name][..., 3].sum() / 255 * truth[name][3] ** 2
        visible[name] = float((layer[..., 3] * clear[box]).sum() / whole)
        canvas[box] += layer * clear[box][..., None]
        clear[box] *= 1 - layer[..., 3]
        solid = layer[..., 3] > 0.9
        for other, count in zip(*np.unique(front[box][solid], return_counts=True), strict=True):
            if other >= 0:
                overlaps[name, names[other]] = int(count)
        front[box][solid & (front[box] < 0)] = index
    if background is None:
        canvas[..., :3] /= np.maximum(canvas[..., 3:], 1e-6)
    else:
        canvas[..., :3] += clear[..., None] * np.array(background) / 255
        canvas[..., 3] = 1
    return Collage(np.rint(canvas.clip(0, 1) * 255).astype(np.uint8), truth, visible, overlaps)


def scattered(parts, rng, scales=(0.5, 2.0), width=1100):
    """Return placements in rows, each at its own angle and scale, none touching; and the size."""
    truth, left, top, bottom = {}, 4.0, 4.0, 0.0
    sizes = {name: float(np.exp(rng.uniform(*np.log(scales)))) for name in parts}
    spans = {name: np.hypot(*parts[name].shape[:2]) * sizes[name] + 4 for name in parts}
    for name in sorted(parts, key=lambda name: -spans[name]):
        if left + spans[name] > width:
            left, top = 4.0, bottom
        x, y = np.array([left, top]) + spans[name] / 2 + rng.uniform(-1, 1, 2)
        truth[name] = (x, y, rng.uniform(-180, 180), sizes[name])
        left, bottom = left + spans[name], max(bottom, top + spans[name])
    return truth, (width, int(bottom) + 4)


def _cropped(parts, truth):
    corners = np.array(
        [
            complex(x, y) + rect(scale, radians(angle)) * complex(across, down) / 2
            for name, (x, y, angle, scale) in truth.items()
            for across in (-parts[name].shape[1], parts[name].shape[1])
            for down in (-parts[name].shape[0], parts[name].shape[0])
        ]
    )
    left, top = corners.real.min() - 8, corners.imag.min() - 8
    moved = {name: (x - left, y - top, *rest) for name, (x, y, *rest) in truth.items()}
    return moved, (int(corners.real.max() - left + 8), int(corners.imag.max() - top + 8))


def assembled(parts, export, rng, scale):
    """Stand the parts where a random moment of spineboy's animations has them."""
    skeleton = load_skeleton(export)
    animation = str(rng.choice(ANIMATIONS))
    pose = skeleton.pose(animation, rng.uniform(0, skeleton.durations[animation]))
    page, truth = skeleton.atlas.pages[0], {}
    by_slot = {"front-fist": "front-fist-closed", "mouth": "mouth-smile"}
    for draw in pose.draws():
        name = f"{by_slot.get(draw.slot, draw.slot)}.png"
        if name in parts:
            region = skeleton.atlas.regions[draw.attachment]
            centre = complex(region.x + region.width / 2, region.y + region.height / 2)
            source = draw.uvs @ [page.width, 1j * page.height] - centre
            z, place = np.polyfit(source, draw.vertices @ [scale, -1j * scale], 1)
            truth[name] = (place.real, place.imag, degrees(phase(z)), abs(z))
    return _cropped(parts, truth)


def piled(parts, rng, scales=(0.6, 1.5), spread=260):
    """Drop the parts on one another, in any order, each at its own angle and scale."""
    truth = {
        str(name): (*rng.uniform(-spread, spread, 2), rng.uniform(-180, 180), rng.uniform(*scales))
        for name in rng.permutation(list(parts))
    }
    return _cropped(parts, truth)


def errors(entry, collage):
    """Return how far a report's part is from the truth: in pixels, degrees and percent of scale."""
    (x, y, angle, scale), found = collage.truth[entry["part"]], entry["placement"]
    turn = abs(remainder(found["rotationDeg"] - angle, 360))
    return np.array(
        [np.hypot(found["x"] - x, found["y"] - y), turn, abs(found["scale"] / scale - 1) * 100]
    )


def tally(report, collage):
    """Count what the targets are about. A part is right within 2 px, 5 degrees and 5% of scale."""
    counts, right = Counter(), set()
    for entry in report["parts"]:
        name, unflagged = entry["part"], not (entry["refusal"] or entry["ambiguous"])
        correct = bool(np.all(errors(entry, collage) <= (2, 5, 5)))
        if correct and not entry["refusal"]:
            right.add(name)
        wanted = collage.visible[name] >= 0.5
        counts.update(wanted=wanted, found=wanted and name in right)
        counts.update(unflagged=unflagged, wrong=unflagged and not correct)
    for (behind, front), pixels in collage.overlaps.items():
        if pixels > MIN_OVERLAP and {behind, front} <= right:
            counts.update(
                pairs=1, ordered=report["order"].index(front) < report["order"].index(behind)
            )
    return counts

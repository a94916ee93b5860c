"""Synthetic handheld footage of a walking figure and its shadow, with the true empty frames."""

from dataclasses import dataclass

import cv2
import numpy as np

from tests.synthetic.yard import paint_yard


@dataclass
class Pan:
    pictures: list
    masks: list
    shadows: list
    truths: list  # without the figure, its shadow or noise

    def read(self, frames):
        return ((frame, self.pictures[frame]) for frame in frames)


def yard(seed, width=1000, height=520):
    return np.asarray(paint_yard(width, height, 2.0, height // 2, seed))[..., :3].astype(np.uint8)


def film_pan(
    scene,
    seed,
    *,
    count=16,
    size=(320, 180),
    pan=12,
    zoom=1,
    exposure=0,
    fov=50,
    noise=1.5,
    walk=0.5,
):
    """The camera turns `pan` degrees and zooms, and its exposure drifts by `exposure` stops.

    The figure crosses `walk` of the first frame's width. With no pan, the camera is on a tripod.
    """
    rng = np.random.default_rng(seed)
    width, height = size
    focal = width / 2 / np.tan(np.radians(fov / 2))
    scale = min(scene.shape[1] / width / 1.8, scene.shape[0] / height / 1.3)
    scene = cv2.resize(scene, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA)
    rows, columns = scene.shape[:2]
    from_rays = np.array([[focal, 0, columns / 2], [0, focal, rows / 2], [0, 0, 1]])
    fall, result = rng.uniform(-1, 1), Pan([], [], [], [])
    for share in np.linspace(0, 1, count):
        turn = np.radians([0, pan * (share - 0.5), 0] + rng.normal(0, 0.25, 3) * bool(pan))
        lens = focal * zoom**share
        to_rays = np.linalg.inv(
            [[lens, 0, (width - 1) / 2], [0, lens, (height - 1) / 2], [0, 0, 1]]
        )
        warp = from_rays @ cv2.Rodrigues(turn)[0] @ to_rays

        def seen(layer, warp=warp):
            flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
            moved = cv2.warpPerspective(layer, warp, size, None, flags, cv2.BORDER_REFLECT)
            return cv2.GaussianBlur(moved.astype(np.float32), (0, 0), 0.6)

        foot = (columns / 2 + walk * width * (share - 0.5), rows / 2 + 0.28 * height)
        figure = _figure((rows, columns), foot, 0.42 * height, 14 * share)
        to_floor = np.array([[1, -fall, fall * foot[1]], [0, -0.22, 1.22 * foot[1]]])
        shadow = cv2.GaussianBlur(cv2.warpAffine(figure, to_floor, (columns, rows)), (0, 0), 1)
        alpha, dark = (seen(each)[..., None].clip(0, 255) / 255 for each in (figure, shadow))
        gain = 2 ** (exposure * (share - 0.5))
        truth = seen(scene) * gain
        picture = (
            truth * (1 - dark * [0.45, 0.42, 0.36]) * (1 - alpha) + alpha * [150, 90, 50] * gain
        )
        result.pictures.append(_bytes(picture + rng.normal(0, noise, picture.shape)))
        result.truths.append(_bytes(truth))
        result.masks.append(alpha[..., 0] > 0.5)
        result.shadows.append((dark[..., 0] > 0.5) & ~result.masks[-1])
    return result


def psnr(picture, truth, region):
    error = np.mean((picture[region].astype(float) - truth[region]) ** 2)
    return 10 * np.log10(255**2 / error)


def _figure(shape, foot, tall, phase):
    sheet = np.zeros(shape, np.uint8)

    def at(x, y):
        return round(foot[0] + x * tall), round(foot[1] - y * tall)

    cv2.ellipse(sheet, at(0, 0.6), (round(0.4 * tall), round(0.18 * tall)), 0, 0, 360, 255, -1)
    cv2.circle(sheet, at(0.42, 0.86), round(0.14 * tall), 255, -1)
    for hip, lag in ((-0.28, 0), (-0.28, np.pi), (0.26, 1.5), (0.26, 1.5 + np.pi)):
        ends = at(hip, 0.55), at(hip + 0.13 * np.sin(phase + lag), 0.03)
        cv2.line(sheet, *ends, 255, max(round(0.07 * tall), 1))
    return sheet


def _bytes(values):
    return np.rint(values.clip(0, 255)).astype(np.uint8)

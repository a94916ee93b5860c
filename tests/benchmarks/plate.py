"""Plates against the truth: synthetic pans over photographs, and a disc over real footage."""

import time

import numpy as np
from foundrig.plate.make import make_plate
from foundrig.plate.survey import survey
from PIL import Image

from tests.pans import film_pan, psnr

SCENES = ("davis-dog", "davis-goat", "davis-parkour", "davis-flamingo")
CAMERAS = {
    "tripod": {"pan": 0},
    "handheld pan": {"pan": 16},
    "pan, zoom and a stop of exposure": {"pan": 10, "zoom": 1.3, "exposure": 1},
}
COUNT = 24


def pictures(folder, mode):
    return [np.asarray(Image.open(path).convert(mode)) for path in sorted(folder.iterdir())[:40]]


def pans(scenes, camera):
    for seed, scene in enumerate(scenes, 100):
        pan = film_pan(scene, seed, count=COUNT, size=(448, 252), **camera)
        frame = seed * 7 % COUNT
        plate = make_plate(frame, range(COUNT), pan.read, pan.masks.__getitem__)
        regions = pan.masks[frame], pan.shadows[frame]
        yield [psnr(plate.picture, pan.truths[frame], each) for each in regions], survey(plate).fov


def covered(folder):
    """A disc crosses real footage. The truth is the frame under it, noise and parallax included."""
    frames, masks = pictures(folder / "frames", "RGB"), pictures(folder / "masks", "1")
    rows, columns = np.indices(masks[0].shape)
    discs = [np.hypot(columns - 80 - 8 * f, rows - 330) < 50 for f in range(len(frames))]

    def read(numbers):
        return ((f, frames[f] * ~discs[f][..., None]) for f in numbers)

    start = time.process_time()
    plate = make_plate(4, range(len(frames)), read, lambda f: masks[f] | discs[f])
    return psnr(plate.picture, frames[4], discs[4] & ~masks[4]), time.process_time() - start


def run(data):
    folders = [data / "footage" / name for name in SCENES]
    scenes = [pictures(folder / "frames", "RGB")[20] for folder in folders]
    for name, camera in CAMERAS.items():
        scores, fovs = zip(*pans(scenes, camera), strict=True)
        (body, shadow), worst = np.mean(scores, axis=0), np.min(scores, axis=0)
        yield (
            f"{name}: {body:.1f} dB where the subject stood (worst {worst[0]:.1f}), "
            f"{shadow:.1f} dB in its shadow (worst {worst[1]:.1f}); fields of view {fovs}"
        )
    for folder in folders:
        score, seconds = covered(folder)
        yield f"a disc over {folder.name}: {score:.1f} dB, in {seconds:.1f} CPU s"

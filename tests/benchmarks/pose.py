"""`rigc pose` on pictures composed from spineboy's 17 parts, with the default search windows."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from rigc.pose.report import read_pose
from tests import collages

FIRST_SEED = 3000  # The search's constants were chosen on seeds below this.
BACKGROUNDS = (collages.GREY, None, (0, 0, 0), (40, 90, 60))
# name, layout, pictures, what else is done to them
SETS = (
    ("uncovered", "scattered", 6, None),
    ("assembled", "assembled", 24, None),
    ("piled at random", "piled", 6, None),
    ("assembled, JPEG 85", "assembled", 4, "jpeg"),
    ("assembled, on a photo", "assembled", 4, "photo"),
)


def make(data, parts, layout, twist, seed):
    rng = np.random.default_rng(seed)
    if layout == "assembled":
        export = data / "spineboy/export/spineboy-pro.json"
        truth, size = collages.assembled(parts, export, rng, rng.uniform(0.55, 1.4))
    else:
        truth, size = getattr(collages, layout)(parts, rng)
    background = collages.GREY if twist else BACKGROUNDS[seed % 4]
    if twist == "photo":
        photo = rng.choice(sorted((data / "footage").rglob("*.jpg")))
        background = cv2.resize(np.array(Image.open(photo).convert("RGB")), size)
    return collages.compose(parts, truth, size, background, collages.RESAMPLERS[seed % 3])


def save(collage, folder, twist=None):
    path = folder / ("frame.jpg" if twist == "jpeg" else "frame.png")
    Image.fromarray(collage.pixels[..., : 3 if twist else 4]).save(path, quality=85)
    return path


def seconds(*arguments):
    """Return the least CPU time of three cold processes."""
    times = []
    for _ in range(3):
        start = sum(os.times()[2:4])
        subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
        times.append(sum(os.times()[2:4]) - start)
    return min(times)


def measure(data, parts, folder, layout, count, twist):
    counts, times, worst = Counter(), [], np.zeros(3)
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        collage = make(data, parts, layout, twist, seed)
        frame, start = save(collage, folder, twist), time.process_time()
        report = read_pose(data / "spineboy/parts", frame)
        times.append(time.process_time() - start)
        counts.update(collages.tally(report, collage))
        for entry in report["parts"]:
            worst = np.maximum(worst, collages.errors(entry, collage))
    yield (
        "  {found}/{wanted} parts at least half visible within 2 px (target 90%); "
        "{wrong}/{unflagged} unflagged are wrong (target under 2%)"
    ).format_map(counts)
    if layout == "scattered":
        yield "  worst {:.3f} px, {:.3f} degrees, {:.3f}% (targets 0.25, 0.25, 0.5)".format(*worst)
    else:
        yield "  {ordered}/{pairs} overlapping pairs in the right order".format_map(counts)
    yield f"  {statistics.median(times):.2f} s of CPU a picture (median; longest {max(times):.2f})"


def run(data):
    images = data / "spineboy/parts"
    parts = collages.load_parts(images)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        frame = save(make(data, parts, "assembled", None, FIRST_SEED), folder)
        read_pose(images, frame)  # Compiles the kernels, or loads them.
        for title, *recipe in SETS:
            yield f"{title}: {recipe[1]} pictures"
            yield from measure(data, parts, folder, *recipe)
        whole = seconds("-m", "rigc", "pose", "--images", images, "--frame", frame, "--out", folder)
        floor = seconds("-c", "import numpy")
        yield f"the command, cold: {whole:.2f} s of CPU (aim 2), {whole / floor:.0f}x import numpy"

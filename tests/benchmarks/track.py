"""SAM tracking from a first-frame box, against transformers' plain video loop and human masks."""

import importlib.util
import json
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from foundrig.decode.source import read_pictures
from foundrig.mask.prompts import SamSettings
from foundrig.plumbing.files import read_png
from foundrig.track.flags import Watch
from foundrig.track.settings import TrackSettings, revision_of
from foundrig.track.tracking import track

from tests.media import iou

SEQUENCES = ("davis-camel", "davis-dog", "davis-hike")
# The plain loop takes a quarter of a minute a frame, so it is compared on the first frames only.
PLAIN_FRAMES = int(os.environ.get("FOUNDRIG_PLAIN_FRAMES", "12"))
# Legs and tails: the parts that a disc of this width does not fit in.
THIN = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (25, 25))


def plain_loop(model, folder, index):
    import torch
    from foundrig.track.glimpse import DEVIATION, MEAN
    from transformers import Sam2VideoInferenceSession

    (width, height), side = index["size"], model.image_size
    session = Sam2VideoInferenceSession(video_height=height, video_width=width, dtype=torch.float32)
    corners = torch.tensor(index["box"]).view(1, 1, 2, 2) * side / torch.tensor([width, height])
    labels = torch.tensor([[[2, 3]]], dtype=torch.int32)
    prompt = {"point_coords": corners, "point_labels": labels}
    session.add_point_inputs(session.obj_id_to_idx(1), 0, prompt)
    session.obj_with_new_inputs = [1]
    for frame, picture in read_pictures(
        folder / "frames", range(index["frame_count"])[:PLAIN_FRAMES]
    ):
        pixels = (cv2.resize(picture, (side, side)) / 255 - MEAN) / DEVIATION
        with torch.inference_mode():
            result = model(session, frame=torch.from_numpy(pixels).permute(2, 0, 1).float())
        yield frame, cv2.resize(result.pred_masks[0, 0].numpy(), (width, height)) > 0


def fast_loop(network, folder, index, frames):
    (width, height), sam = index["size"], SamSettings(prompts=[{"box": index["box"]}])
    settings = TrackSettings(subject="dog", sam=sam, frames=frames, width=width, height=height)
    with tempfile.TemporaryDirectory() as cache:
        yield from track(folder / "frames", settings, lambda: network, b"", Path(cache), Watch())


def measure(masks, folder):
    """Return CPU seconds, IoU and the share of thin parts found: a row for each frame."""
    rows, start = [], time.process_time()
    for frame, mask in masks:
        seconds = time.process_time() - start
        truth = read_png(folder / f"masks/{frame:05d}.png", "L")
        thin = cv2.morphologyEx(truth, cv2.MORPH_TOPHAT, THIN) > 0
        rows.append((seconds, iou(mask, truth > 0), mask[thin].mean()))
        start = time.process_time()
    return np.array(rows)


def line(name, rows, plain=None):
    seconds, overlap, thin = rows.mean(axis=0)
    text = f"  {name:<24}{len(rows):>3} frames {seconds:6.2f} s a frame"
    text += f"  IoU {overlap:.3f} (least {rows[:, 1].min():.3f})  thin parts {thin:.3f}"
    return text if plain is None else f"{text}  {plain[:, 0].mean() / seconds:.1f}x"


def run(data: Path) -> Iterator[str]:
    if not importlib.util.find_spec("transformers"):
        yield 'skipped: needs SAM (pip install ".[sam]")'
        return
    from foundrig.track.loading import load_model, load_network

    settings = SamSettings(device="cpu")
    network = load_network(settings)
    untouched = load_model(settings.model, revision_of(settings)).eval()
    folders = [data / "footage" / name for name in SEQUENCES]
    indices = {folder: json.loads((folder / "index.json").read_bytes()) for folder in folders}
    fast = {}
    yield "fast, every frame"
    for folder, index in indices.items():
        frames = range(index["frame_count"])
        fast[folder] = measure(fast_loop(network, folder, index, frames), folder)
        yield line(folder.name, fast[folder])
    for folder, index in indices.items():
        plain = measure(plain_loop(untouched, folder, index), folder)
        yield f"{folder.name}, the first frames"
        yield line("plain loop", plain)
        yield line("fast", fast[folder][: len(plain)], plain)

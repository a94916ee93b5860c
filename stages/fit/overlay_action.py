"""Film a fit: its outline and bones on the footage, beside the skeleton as a game draws it."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from rigc.raster import Textures, over
from rigc.runtime import load_skeleton
from rigc.runtime.pose import Pose

from ..geometry.arrays import Floats, Picture
from ..lettering.lines import write_label
from ..plumbing.files import read_json, read_png
from ..plumbing.paths import frame_label
from ..plumbing.step import Job
from ..plumbing.video import VideoWriter
from ..spine.paths import ATLAS
from .measure import draw_on_frame
from .settings import OverlayJob
from .stored import mask_if_found, read_view

PANEL = 720  # pixels along the longer side of each half
BACKGROUND = (58, 62, 70)
MASK, FITTED, FLAGGED, TEXT = (255, 255, 255), (60, 255, 120), (255, 70, 70), (255, 255, 255)
BONES = {"near": (255, 150, 30), "far": (70, 170, 255), None: (255, 235, 90)}


def write_overlay(job: Job[OverlayJob]) -> None:
    report, name, folder = read_json(job.input("report")), job.settings.name, job.input("skeleton")
    own = read_view(job.input("view"))[1].skeleton
    bones = [
        (f"{report['view']}/{bone}_skin", length, BONES[chain.plan.side])
        for bone, length, chain in zip(own.names, own.lengths, own.owners, strict=True)
    ]
    skeleton, textures = load_skeleton(folder), Textures(folder / ATLAS)
    rows, pictures = report["frames"], job.input_list("pictures")
    height, width = read_png(pictures[0]).shape[:2]
    zoom = PANEL / max(width, height)
    size = max(round(width * zoom), 1), max(round(height * zoom), 1)
    fps = report["fps"] / np.median(np.diff([row["frame"] for row in rows]))
    with VideoWriter(job.output("video"), 2 * size[0], size[1], fps, crf=23) as video:
        for row, picture, mask_path in zip(rows, pictures, job.input_list("masks"), strict=True):
            to_panel = zoom * np.array(row["to_frame"]) + (0, 0, (zoom - 1) / 2)
            drawn = draw_on_frame(skeleton, textures, name, row["time"], to_panel, size[::-1])
            panel = _resized(read_png(picture), size)
            if (mask := mask_if_found(mask_path)) is not None:
                _outline(panel, _resized(mask, size) >= 128, MASK)
            _outline(panel, drawn[..., 3] >= 0.5, FLAGGED if row["flagged"] else FITTED)
            _draw_bones(panel, skeleton.pose(name, row["time"]), bones, to_panel)
            video.write(np.hstack([panel, _captioned(over(drawn, BACKGROUND), row)]))


def _resized(image: NDArray[np.uint8], size: tuple[int, int]) -> NDArray[np.uint8]:
    method = cv2.INTER_AREA if size[0] < image.shape[1] else cv2.INTER_LINEAR
    return cv2.resize(image, size, interpolation=method)


def _outline(panel: Picture, mask: NDArray[np.bool_], colour: tuple[int, ...]) -> None:
    rings, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    cv2.polylines(panel, rings, True, colour, 1, cv2.LINE_AA)


def _draw_bones(
    panel: Picture, pose: Pose, bones: list[tuple[str, float, Any]], to_panel: Floats
) -> None:
    for bone, length, colour in bones:
        ends = pose.bone(bone) @ np.array([[0, length], [0, 0], [1, 1]])
        start, end = np.rint(to_panel @ np.vstack([ends, (1, 1)])).astype(int).T.tolist()
        cv2.line(panel, start, end, colour, 2, cv2.LINE_AA)
        cv2.circle(panel, start, 3, colour, -1, cv2.LINE_AA)


def _captioned(panel: Picture, row: dict[str, Any]) -> Picture:
    notes = row["flags"] + ["legs overlap"] * bool(row["ambiguous"])
    text = " · ".join([frame_label(row["frame"]), f"IoU {row['iou']:.2f}", *notes])
    colour = FLAGGED if row["flagged"] else TEXT
    image = Image.fromarray(panel)
    write_label(image, (10, 18), text, 18, colour, room=image.width - 20)
    return np.array(image)

"""Fit a view to a range of frames, and write the motion and its report."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..handles.stored import anatomy_if_found
from ..model.character import Character
from ..plumbing.errors import InputError
from ..plumbing.files import read_json, read_png, write_json
from ..plumbing.paths import frame_label
from ..plumbing.step import Job
from .body import Body
from .capture import Capture, FittedFrame, UnexplainedError, capture
from .footage import FrameRange, load_reel
from .gait import write_gait
from .keys import NAME, Keyed, key_motion, world_vertices
from .measure import draw_on_frame, iou, outline_residual, placement
from .retarget import gait_of
from .settings import FitJob
from .slip import slip_warnings
from .stored import mask_if_found, read_view, write_motion
from .track import POOR_MATCH


def write_fit(job: Job[FitJob]) -> None:
    fit, source = job.settings.fit, read_json(job.input("source"))
    frame, character = read_view(job.input("view"))
    view = frame_label(frame)
    pictures, masks = job.input_list("pictures"), job.input_list("masks")
    joints = zip(job.settings.rigged, job.input_list("joints"), strict=True)
    footage = FrameRange(
        times=np.array(source["times"])[list(fit.frames)],
        picture=lambda index: read_png(pictures[index]),
        mask=lambda index: mask_if_found(masks[index]),
        anatomies={
            fit.frames.index(number): anatomy
            for number, path in joints
            if (anatomy := anatomy_if_found(path))
        },
    )
    found = _capture(job.settings, frame, character, footage)
    scale = max(abs(fitted.scale) for fitted in found.frames)
    keyed = key_motion(
        view, character, found.motion, root_motion=fit.travels(fit.loop), scale=scale
    )
    rows = [
        {"frame": number} | _row(character, keyed, fitted, footage.mask(index), fit.min_iou)
        for index, (number, fitted) in enumerate(zip(fit.frames, found.frames, strict=True))
    ]
    report = _summary(view, found, keyed, rows, footage, source["fps"]) | {"frames": rows}
    write_motion(job.output("motion"), view, found.motion, keyed.animation)
    write_gait(job.output("gait"), gait_of(character, found.motion))
    write_json(job.output("report"), report)
    _warn(job, report, character)


def _capture(settings: FitJob, frame: int, character: Character, footage: FrameRange) -> Capture:
    fit, body, label = settings.fit, Body(character), frame_label(frame)
    reel = load_reel(footage, body.zoom)
    if reel is None:
        raise InputError(
            f"pipeline.yaml: {settings.place} has fewer than two frames with a mask.\n"
            "  Choose frames that show the subject, or correct their masks."
        )
    own = fit.frames.index(frame) if frame in fit.frames else None
    try:
        return capture(body, reel, own, loop=fit.loop, min_iou=fit.min_iou)
    except UnexplainedError as error:
        raise InputError(
            f"pipeline.yaml: {settings.place} poses {label}, which explains none of its frames.\n"
            f"  The best IoU is {error.args[0]:.2f}, and `min_iou` is {fit.min_iou}. Set `rig` to "
            "a frame that sees the subject from the same side, or lower `min_iou`."
        ) from None


def _row(
    character: Character,
    keyed: Keyed,
    fitted: FittedFrame,
    mask: NDArray[np.uint8] | None,
    min_iou: float,
) -> dict[str, Any]:
    time = round(fitted.time, 6)
    played = world_vertices(character, keyed.skeleton, time)
    to_frame = placement(played, fitted.vertices, fitted.scale).round(6)
    overlap, residual = 0.0, None
    if mask is not None:
        canvas = draw_on_frame(keyed.skeleton, keyed.textures, NAME, time, to_frame, mask.shape)
        masks = canvas[..., 3] >= 0.5, mask >= 128
        overlap, residual = round(iou(*masks), 4), round(outline_residual(*masks), 2)
    # Tracking judged a rougher pose, before it was smoothed, looped and planted.
    poor = fitted.explained and overlap < min_iou
    return {
        "time": time,
        "iou": overlap,
        "residual": residual,
        "flagged": poor or not fitted.explained,
        "flags": fitted.flags + [POOR_MATCH] * poor,
        "ambiguous": fitted.ambiguous,
        "to_frame": to_frame.tolist(),
    }


def _summary(
    view: str,
    found: Capture,
    keyed: Keyed,
    rows: list[dict[str, Any]],
    footage: FrameRange,
    fps: float,
) -> dict[str, Any]:
    loop = None
    if cycle := found.cycle:
        first = np.abs(footage.times - footage.times[0] - cycle.start).argmin()
        period = round(cycle.period * fps, 2)
        loop = {"first": rows[first]["frame"], "period": period, "repeats": cycle.repeats}
    return {
        "fps": fps,
        "view": view,
        "mean_iou": round(float(np.mean([row["iou"] for row in rows])), 4),
        "flagged": [row["frame"] for row in rows if row["flagged"]],
        "loop": loop,
    } | keyed.summary


def _warn(job: Job[FitJob], report: dict[str, Any], character: Character) -> None:
    job.warnings += slip_warnings(report)
    if hidden := character.copied_legs:
        job.warn(
            f"{report['view']} hides {' and '.join(hidden)}, so a copy of the other leg is posed. "
            "A frame with its legs apart fits better: rig more frames, and leave `rig` at auto."
        )
    if flagged := report["flagged"]:
        job.warn(
            f"{report['view']} does not explain {len(flagged)} of {len(report['frames'])} frames, "
            f"from {frame_label(flagged[0])} to {frame_label(flagged[-1])}. "
            "Leave them out, or give them a fit with another view."
        )
    if report["loop"] and not report["loop"]["repeats"]:
        job.warn(
            "No stride repeats in these frames, so all of them were closed into one loop. "
            "Name a range that holds a little more than one full stride."
        )

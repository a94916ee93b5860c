"""The report of `rigc pose`."""

from collections.abc import Iterator, Sequence
from math import ceil, degrees, log2
from pathlib import Path

import numpy as np

from ..errors import UsageError
from ..spine import Json
from .figures import measure, self_similarity
from .frame import Frame
from .inputs import PartFile, read_frame_file, read_part_files
from .layers import Layer
from .part import Part
from .placement import ROTATION_STEP, Windows
from .scene import AMBIGUITY, Finding, Scene, read_scene
from .search import MAX_SCAN_CELLS, STAGES, scan_cell

SPEC = "rigc-pose/1"
MAX_RESIDUAL = 0.25
FREE_ROTATION = 0.04
NOTE_UNEXPLAINED, NOTE_OFF_CANVAS, NOTE_COVERED = 0.25, 0.01, 0.98
NOTE_APPROXIMATE = 0.8
SPACE = (
    "Frame pixels: origin at the top left corner, x right, y down, degrees clockwise. A point p of "
    "a part lands at (x, y) + scale * R(rotationDeg) * (p - (width / 2, height / 2))."
)
CAVEATS = [
    "The figures say how far to trust a placement; they are not grades.",
    "A covered part has a raised residual and unexplained share at its true place. It is judged on "
    "visibleResidual and lineAgreement.",
    "A window that excludes the truth can still give a plausible answer.",
    "Identical parts, symmetric shapes and flat colours come out ambiguous.",
    "The order of two parts is known only where one covers the other; see `covers`.",
    "Frames are read one at a time and never correlated.",
]


def read_pose(
    images: str | Path,
    frame: str | Path,
    *,
    second_frame: str | Path | None = None,
    scale: tuple[float, float] = Windows.scale,
    rotation: tuple[float, float] = Windows.rotation,
    max_residual: float = MAX_RESIDUAL,
) -> Json:
    """Find each PNG of a folder in a picture. `scale` and `rotation` are the windows searched."""
    windows = Windows(scale, rotation)
    if not 0 < max_residual <= 1:
        raise UsageError(f"--max-residual is {max_residual:g}; it must be above 0 and at most 1.")
    paths = [Path(path) for path in (frame, second_frame) if path is not None]
    frames = [read_frame_file(path) for path in paths]
    files = read_part_files(Path(images), paths)
    first, *second = (
        _read(files, path, each, windows, max_residual)
        for path, each in zip(paths, frames, strict=True)
    )
    return {
        "spec": SPEC,
        "space": SPACE,
        "images": str(Path(images).resolve()),
        "frame": first["frame"],
        "search": _search(windows, frames[0], max_residual),
        "caveats": CAVEATS,
        **first,
        **({"second": second[0]} if second else {}),
    }


def _search(windows: Windows, frame: Frame, max_residual: float) -> Json:
    (small, large), (first, last) = windows.scale, windows.rotation
    steps, long_side = len(windows.angles), max(frame.material.shape)
    step = degrees(windows.angles[1] - windows.angles[0]) if steps > 1 else ROTATION_STEP
    reduction = max(1, (frame.material.size / MAX_SCAN_CELLS) ** 0.5)
    return {
        "scale": {"min": small, "max": large, "steps": len(windows.scales)},
        "rotation": {"minDeg": first, "maxDeg": last, "stepDeg": round(step, 3), "steps": steps},
        "coarse": {
            "frameLongSide": round(long_side / reduction),
            "partSpan": STAGES[0].span,
            "strideFraction": round(1 / STAGES[0].span, 4),
            "framePyramid": 2 * ceil(log2(long_side)),
        },
        "maxResidual": max_residual,
        "ambiguity": AMBIGUITY,
    }


def _read(
    files: Sequence[PartFile], path: Path, frame: Frame, windows: Windows, limit: float
) -> Json:
    entries, parts = {}, []
    for file in files:
        entry = entries[file.path.name] = _blank(file)
        if file.pixels is None or not file.pixels[..., 3].any():
            _refuse(entry, "empty-part", file.problem or "every pixel is transparent.")
            continue
        part = Part(file.path.name, file.pixels, frame.colour)
        entry["rotationSelfSimilarity"] = round(self_similarity(part), 5)
        part.rotation_free = entry["rotationFree"] = (
            entry["rotationSelfSimilarity"] <= FREE_ROTATION
        )
        if problem := _too_large(part, frame, windows):
            _refuse(entry, "larger-than-canvas", problem)
        else:
            parts.append(part)
    scene = read_scene(parts, frame, windows)
    for name, finding in scene.findings.items():
        _fill(entries[name], finding, windows, limit)
    order = [name for name in scene.order if not entries[name]["refusal"]]
    _add_depth(entries, order, scene)
    height, width = frame.material.shape
    size = {"path": str(path.resolve()), "width": width, "height": height}
    return {
        "frame": {**size, "background": frame.background()},
        "parts": list(entries.values()),
        "order": order,
    }


def _blank(file: PartFile) -> Json:
    height, width = (0, 0) if file.pixels is None else file.pixels.shape[:2]
    return {
        "part": file.path.name,
        "path": str(file.path),
        "width": width,
        "height": height,
        "refusal": None,
        "placement": None,
        "alternates": [],
        "ambiguous": False,
        "rotationSelfSimilarity": None,
        "rotationFree": False,
        "coarse": None,
        "depth": None,
        "covers": [],
        "notes": [],
    }


def _refuse(entry: Json, reason: str, detail: str) -> None:
    entry["refusal"] = {"reason": reason, "detail": detail}
    entry["notes"].insert(0, f"refused: {detail}")


def _too_large(part: Part, frame: Frame, windows: Windows) -> str | None:
    width, height = (side * windows.scale[0] for side in part.visible_box[2:])
    if np.all(sorted((width, height)) <= np.sort(frame.material.shape)):
        return None
    return (
        f"at scale {windows.scale[0]:g} it is {width:g}x{height:g}, which the frame cannot hold "
        "upright or on its side. Lower the minimum of --scale."
    )


def _fill(entry: Json, finding: Finding, windows: Windows, limit: float) -> None:
    figures, frame = finding.figures, finding.layer.frame
    cell = scan_cell(finding.layer.part, frame.material.size, finding.layer.place.scale)
    rows, columns = (ceil(side / cell) for side in frame.material.shape)
    entry.update(
        placement=_placement(finding),
        alternates=[_placement(each) for each in finding.alternates],
        ambiguous=bool(finding.alternates),
        coarse={"reduction": cell, "cols": columns, "rows": rows, "stride": 1},
        notes=list(_notes(finding, windows)),
    )
    residual = min(figures.residual, figures.visible_residual if finding.supported else 1)
    if residual > limit:
        _refuse(entry, "no-match", f"the best residual is {residual:.3f}; the limit is {limit:g}.")
    elif not finding.supported:
        _refuse(
            entry,
            "no-evidence",
            "its lines are not on the pixels that the other parts leave. It is hidden, absent, "
            "or outside the windows of --scale and --rotation.",
        )


def _placement(finding: Finding) -> Json:
    layer, figures = finding.layer, finding.figures
    part, place, extra = layer.part, layer.place, {}
    if part.rotation_free:  # Turned back to the placeholder, about the middle of what shows.
        extra = {"fittedRotationDeg": _degrees(place.angle)}
        middle = complex(place.apply(part.box_centre - part.mass_centre))
        centre = middle + (part.mass_centre - part.box_centre) * place.scale
        place = place._replace(x=centre.real, y=centre.imag, angle=0.0)
        figures = figures._replace(
            **dict(zip(figures._fields[:4], measure(Layer(part, place, layer.frame)), strict=False))
        )
    centre, outline = (
        complex(place.apply(part.size / 2 - part.mass_centre)),
        place.apply(part.outline),
    )
    box = outline.real.min(), outline.imag.min(), np.ptp(outline.real), np.ptp(outline.imag)
    return {
        "x": round(centre.real, 3),
        "y": round(centre.imag, 3),
        "rotationDeg": _degrees(place.angle),
        "scale": round(place.scale, 5),
        "residual": round(figures.residual, 5),
        "unexplained": round(figures.unexplained, 4),
        "offCanvas": round(figures.off_canvas, 4),
        "footprint": round(figures.footprint, 1),
        "bbox": {
            k: round(float(v), 2) for k, v in zip(("x", "y", "width", "height"), box, strict=True)
        },
        "visible": round(figures.visible, 4),
        "visibleResidual": round(figures.visible_residual, 5),
        "lineAgreement": round(finding.lines, 3),
        **extra,
    }


def _degrees(angle: float) -> float:
    """Return an angle in (-180, 180]."""
    return round(180 - (180 - round(degrees(angle), 3)) % 360, 3)


def _notes(finding: Finding, windows: Windows) -> Iterator[str]:
    figures, layer = finding.figures, finding.layer
    if finding.alternates:
        yield f"{len(finding.alternates)} other placement(s) fit about as well."
    if finding.twins:
        yield f"it looks the same as {', '.join(finding.twins)}."
    if layer.part.rotation_free:
        yield "it looks the same at any angle, so rotationDeg is a placeholder."
    if finding.supported and figures.visible < NOTE_COVERED:
        yield f"{1 - figures.visible:.0%} of it lies under other parts; it is judged on the rest."
    if finding.supported and finding.lines < NOTE_APPROXIMATE:
        yield "its fine lines differ from the frame's: it is bent, blurred or redrawn there."
    if figures.unexplained > NOTE_UNEXPLAINED:
        yield f"{figures.unexplained:.0%} of it is unexplained: covered, or not in this place."
    if figures.off_canvas > NOTE_OFF_CANVAS:
        yield f"{figures.off_canvas:.0%} of it is off the canvas."
    if windows.scale[0] < windows.scale[1] and layer.place.log_scale in windows.limits[:, 3]:
        yield "its scale is at the end of the window; the truth may lie beyond. Widen --scale."


def _add_depth(entries: dict[str, Json], order: list[str], scene: Scene) -> None:
    for depth, name in enumerate(order):
        covers = [other for other in order if (name, other) in scene.shown]
        entries[name].update(depth=depth, covers=covers)

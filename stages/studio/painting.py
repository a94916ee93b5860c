"""Brush strokes on a mask or a layer, kept as pictures in archive/painted/."""

import hashlib
from pathlib import Path

import cv2
import numpy as np
from pydantic import Field

from ..geometry.arrays import Mask
from ..handles.settings import Override
from ..pipeline.settings import SubjectSettings
from ..plumbing.files import read_png
from ..plumbing.paths import View
from ..settings.model import Model, Point
from .footage import frame_picture
from .masking import Masker
from .pictures import png_bytes, seen_regions
from .store import ARCHIVE, write_durably
from .yaml_edit import Change

PAINTED = ARCHIVE / "painted"


class BrushStroke(Model):
    points: tuple[Point, ...] = Field(min_length=1, max_length=20_000)
    radius: float = Field(gt=0, le=2000)
    erase: bool = False
    layer: str | None = None  # or else the mask


def paint(
    view: View, settings: SubjectSettings, stroke: BrushStroke, masker: Masker
) -> list[Change]:
    """Write the painted pictures, and return the changes that name them in pipeline.yaml."""
    shape = frame_picture(view, settings).shape[:2]
    brushed, subject = _brushed(stroke, shape), ["subjects", view.subject]
    if stroke.layer is None:
        # Its own last picture, since the build may not have caught up with the stroke before.
        mask = _ours(settings.mask.replace.get(view.frame))
        if mask is None:
            shown = masker.mask(view, settings)
            mask = np.zeros(shape, np.uint8) if shown is None else shown.copy()
        mask[brushed] = 0 if stroke.erase else 255
        return [([*subject, "mask", "replace", view.label], _keep(view, mask))]
    given = settings.overrides.get(view.frame, Override()).layers
    regions = {stroke.layer: np.zeros(shape, bool)} | dict(seen_regions(view, shape))
    changes: list[Change] = []
    for name, seen in regions.items():
        stated = given[name].region if name in given else None
        ours = _ours(stated)
        region = seen if ours is None else ours >= 128
        if name == stroke.layer:
            region = region & ~brushed if stroke.erase else region | brushed
        elif stated and not stroke.erase and (region & brushed).any():
            region = region & ~brushed
        else:
            continue
        file = _keep(view, region * np.uint8(255)) if region.any() else None
        changes.append(([*subject, "overrides", view.label, "layers", name, "region"], file))
    return changes


def _brushed(stroke: BrushStroke, shape: tuple[int, ...]) -> Mask:
    canvas = np.zeros(shape, np.uint8)
    line = np.rint(np.clip([stroke.points[0], *stroke.points], -30_000, 30_000)).astype(np.int32)
    cv2.polylines(canvas, [line], False, 1, max(round(2 * stroke.radius), 1))
    return canvas > 0


def _ours(path: object) -> np.ndarray | None:
    return read_png(path, "L") if isinstance(path, Path) and path.parent == PAINTED else None


def _keep(view: View, pixels: np.ndarray) -> str:
    content = png_bytes(pixels)
    path = PAINTED / f"{view.subject}-{view.label}-{hashlib.sha256(content).hexdigest()[:10]}.png"
    if not path.exists():
        write_durably(path, content)
    return path.as_posix()

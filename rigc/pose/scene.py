"""Reading one frame: every part's placement, its rivals, and the order of those that show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import log

import cv2
import numpy as np

from .depth import front_to_back
from .evidence import clear_of, fits_loosely, line_agreement
from .figures import Figures, measure
from .frame import Frame
from .layers import Layer, stacked
from .part import Part
from .peel import Hunt, Peeler
from .placement import Placement, Windows
from .polish import polish, polish_all
from .swaps import untangled

# Lines are judged against the best part's, which blur and noise lower as well.
LINES_OF_BEST = 0.85
LINES_AT_LEAST = 0.55
RIVAL_LINES = 0.93  # of the best placement's
MAY_SLIDE = 0.7  # A part with less than this visible may have both its ends hidden.
SLIDE_PIXELS, SLIDE_SHARE = 3, 0.05
AMBIGUITY = {"absolute": 0.01, "relative": 0.2}
MAX_ALTERNATES = 3
RIVAL_AREA = 0.7  # of what the best placement explains
THUMBNAIL = (24, 24)


@dataclass
class Finding:
    layer: Layer
    figures: Figures
    lines: float = 0.0
    supported: bool = False
    alternates: list["Finding"] = field(default_factory=list)
    twins: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Scene:
    findings: dict[str, Finding]
    order: list[str]  # of the supported parts, front first
    shown: set[tuple[str, str]]  # (in front, behind), where the picture shows it


def read_scene(parts: Sequence[Part], frame: Frame, windows: Windows) -> Scene:
    peeler = Peeler(parts, frame, windows)
    peeler.run()
    stack = polish_all(front_to_back(peeler.placed)[0], windows)
    stack, doubtful = _supported(untangled(stack, windows))
    stack, shown = front_to_back(stack)
    findings = {}
    for index in range(len(stack)):
        best = _contest(stack, index, peeler.rivals[stack[index].part], windows)
        findings[best.layer.part.name], stack[index] = best, best.layer
    for finding in findings.values():
        _add_twins(finding, parts, stack, windows)
    for layer in [*doubtful, *(_last_guess(hunt, frame, windows) for hunt in peeler.pending)]:
        findings[layer.part.name] = _behind(layer, stack)
    return Scene(findings, [layer.part.name for layer in stack], shown)


def _behind(layer: Layer, in_front: Sequence[Layer], supported: bool = False) -> Finding:
    front = stacked(in_front, layer.box)
    return Finding(layer, measure(layer, front), line_agreement(layer, clear_of(front)), supported)


def _supported(stack: Sequence[Layer]) -> tuple[list[Layer], list[Layer]]:
    """Split off the layers whose colours fit but whose lines are not in the picture."""
    free = {each: clear_of(stacked(stack[:i], each.box)) for i, each in enumerate(stack)}
    lines = {each: line_agreement(each, free[each]) for each in stack}
    needed = max(LINES_OF_BEST * max(lines.values(), default=0), LINES_AT_LEAST)
    kept = [each for each in stack if lines[each] >= needed or fits_loosely(each, free[each])]
    return kept, [layer for layer in stack if layer not in kept]


def _contest(stack: list[Layer], index: int, rivals: Sequence[Layer], windows: Windows) -> Finding:
    """Put each rival in a layer's place in the stack. Those that do as well are alternates."""
    before, after, part = stack[:index], stack[index + 1 :], stack[index].part
    own = _behind(stack[index], before, True)
    limit = own.figures.visible_residual + _margin(own)
    found = [own]
    for rival in [*rivals, *_slid(own)]:
        if any(part.same_place(rival.place, each.layer.place) for each in found):
            continue
        finding = _behind(polish(rival, before, after, windows), before, True)
        if (
            finding.figures.visible_residual <= limit
            and finding.lines >= RIVAL_LINES * own.lines
            and _explained_area(finding) >= RIVAL_AREA * _explained_area(own)
            and not any(part.same_place(finding.layer.place, each.layer.place) for each in found)
        ):
            found.append(finding)
    found.sort(key=lambda each: (round(each.figures.visible_residual, 5), -each.figures.footprint))
    # The place of another part stays that part's, however well this one fits there.
    best = next(f for f in found if f is own or not _taken(f.layer, [*before, *after]))
    best.alternates = [each for each in found if each is not best][:MAX_ALTERNATES]
    return best


def _slid(finding: Finding) -> Iterator[Layer]:
    if finding.figures.visible < MAY_SLIDE:
        layer, place = finding.layer, finding.layer.place
        distance = max(SLIDE_PIXELS / place.scale, SLIDE_SHARE * 2 * layer.part.radius)
        for centre in place.apply(np.array([-1, 1]) * distance * layer.part.long_axis).tolist():
            yield replace(layer, place=place._replace(x=centre.real, y=centre.imag))


def _margin(finding: Finding) -> float:
    return max(AMBIGUITY["absolute"], AMBIGUITY["relative"] * finding.figures.visible_residual)


def _explained_area(finding: Finding) -> float:
    return finding.figures.footprint * finding.figures.visible


def _taken(layer: Layer, others: Sequence[Layer]) -> bool:
    reach = layer.part.spread * layer.place.scale / 2
    return any(abs(layer.place.centre - other.place.centre) < reach for other in others)


def _add_twins(own: Finding, parts: Sequence[Part], stack: list[Layer], windows: Windows) -> None:
    """Two parts with one picture could be swapped, whatever covers either."""
    part = own.layer.part
    for twin in _twins(part, parts):
        own.twins.append(twin.name)
        for index, layer in enumerate(stack):
            if layer.part is not twin or len(own.alternates) == MAX_ALTERNATES:
                continue
            log_scale = layer.place.log_scale + log(twin.area / part.area) / 2
            place = layer.place._replace(log_scale=log_scale)
            known = any(part.same_place(place, each.layer.place) for each in own.alternates)
            if windows.limits[0, 3] <= log_scale <= windows.limits[1, 3] and not known:
                own.alternates.append(_behind(Layer(part, place, layer.frame), stack[:index], True))
    own.alternates.sort(key=lambda each: each.figures.visible_residual)


def _twins(part: Part, parts: Sequence[Part]) -> Iterator[Part]:
    def aspect(each: Part) -> float:
        return log(each.visible_box[2] / each.visible_box[3])

    def thumbnail(each: Part) -> np.ndarray:
        return cv2.resize(each.cropped, THUMBNAIL, interpolation=cv2.INTER_AREA)

    for other in parts:
        alike = other is not part and abs(aspect(other) - aspect(part)) < AMBIGUITY["absolute"]
        if alike and np.abs(thumbnail(other) - thumbnail(part)).mean() < AMBIGUITY["absolute"]:
            yield other


def _last_guess(hunt: Hunt, frame: Frame, windows: Windows) -> Layer:
    if hunt.guesses:
        return hunt.guesses[0].layer
    height, width = frame.material.shape
    upright = np.clip((width / 2, height / 2, 0, 0), *windows.limits)
    return Layer(hunt.part, Placement(*upright.tolist()), frame)

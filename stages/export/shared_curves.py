"""Keys whose channels share one easing curve, as before Spine 4.0."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rigc.runtime.tracks import Curve

from ..spine.rig import Spec

Row = tuple[float, list[float], Spec]  # a key's time, its values, and its curve's fields

_INSTANT = 1e-4  # s
_SAME = 1e-4  # in a channel's units, or seconds
_STEEPEST = 20  # a handle's height, in rises of its span
_DECIMALS = 4


def shared_keys(curves: list[Curve], longest: float | None = None) -> list[Row]:
    """Return keys that play as the curves do, none more than `longest` in value from the last.

    Spine follows a Bezier along chords. So where channels disagree, a key at each corner is exact.
    """
    times = sorted({time for curve in curves for time in curve.times})
    rows = [row for span in pairwise(times) for row in _span(curves, *span, longest or math.inf)]
    rows.append(_row(curves, times[-1], {}))
    return list({row[0]: row for row in rows}.values())


def handle_fields(handles: Sequence[float], times: Sequence[float], ends: Sequence[float]) -> Spec:
    """Return a span's absolute handles as shares of its duration and of its rise."""
    shares = [
        (number - low) / (high - low)
        for number, (low, high) in zip(handles, (times, ends, times, ends), strict=True)
    ]
    return dict(zip(("curve", "c2", "c3", "c4"), shares, strict=True))


def _row(curves: list[Curve], time: float, fields: Spec) -> Row:
    return round(time, 6), [round(curve.at(time), _DECIMALS) for curve in curves], fields


def _span(curves: list[Curve], start: float, end: float, longest: float) -> Iterator[Row]:
    if fields := _shared(curves, start, end, longest):
        yield _row(curves, start, fields)
        return
    corners = sorted({start, end, *(t for curve in curves for t in curve.corners(start, end))})
    if jumps := any(curve.jumps_at(end) for curve in curves):
        corners[-1] = max(end - _INSTANT, corners[-2])
    for early, late in pairwise(corners):
        rise = max(abs(curve.at(late) - curve.at(early)) for curve in curves)
        pieces = int(rise // longest) + 1
        yield from (_row(curves, early + (late - early) * i / pieces, {}) for i in range(pieces))
    if jumps:
        yield _row(curves, corners[-1], {"curve": "stepped"})


def _shared(curves: list[Curve], start: float, end: float, longest: float) -> Spec | None:
    """Return the one curve that every keyed channel follows over this span, if there is one."""
    keyed = [curve for curve in curves if curve.times]
    if any(curve.times is not keyed[0].times for curve in keyed):
        return None
    span = keyed[0].span_at(start)
    if span in keyed[0].held:
        return {"curve": "stepped"}
    lead = max(keyed, key=lambda curve: abs(curve.values[span + 1] - curve.values[span]))
    low, high = lead.values[span : span + 2]
    if span not in lead.handles or not 0 < abs(high - low) < longest:
        return None
    fields = handle_fields(lead.handles[span], (start, end), (low, high))
    for curve in keyed:
        low, high = curve.values[span : span + 2]
        ends = ((start, end), (low, high)) * 2
        wanted = [a + (b - a) * share for (a, b), share in zip(ends, fields.values(), strict=True)]
        if math.dist(wanted, curve.handles[span]) > _SAME:
            return None
    return fields if max(map(abs, fields.values())) < _STEEPEST else None

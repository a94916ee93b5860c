"""What the encoded film sounds like: its peak, and each cue's level and onset."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats
from ..plumbing.files import read_json
from .recordings import read_sound
from .settings import BEDS
from .signals import RATE

WINDOWS_A_SECOND = 100
SILENCE = 1e-12
SEARCH_SECONDS = 0.25  # on either side of where an onset should be
ONSET_RISE = 4  # in power over what came before: 6 dB


def measure_sound(film: Path, cues_path: Path) -> dict[str, Any]:
    """Levels are dB RMS of the whole mix while the cue sounds; for a bed, while only beds do."""
    power, peak, clipped = _listen(film)
    cues = read_json(cues_path)
    sounding = [_during(cue.pop("spans"), len(power)) for cue in cues]
    foreground = np.zeros(len(power), bool)
    for cue, during in zip(cues, sounding, strict=True):
        foreground |= during & (cue["kind"] not in BEDS)
    for cue, during in zip(cues, sounding, strict=True):
        bed = cue["kind"] in BEDS
        alone = during & ~foreground
        heard = power[alone if bed and alone.any() else during]
        cue["measured"] = _decibels(heard.mean()) if heard.size else None
        cue["onset"] = None if bed or not heard.size else _onset(power, int(during.argmax()))
    return {"peak": _decibels(peak**2), "clipped": clipped, "cues": cues}


def _listen(film: Path) -> tuple[Floats, float, int]:
    window = RATE // WINDOWS_A_SECOND
    power: list[float] = []
    left_over = np.zeros(0)
    peak, clipped = 0.0, 0
    for block in read_sound(film):
        peak = max(peak, float(np.abs(block).max()))
        clipped += int(np.sum(np.abs(block) >= 1))
        squares = np.concatenate([left_over, np.mean(block**2, axis=1)])
        whole, left_over = np.split(squares, [len(squares) // window * window])
        power += whole.reshape(-1, window).mean(axis=1).tolist()
    return np.array(power), peak, clipped


def _during(spans: list[list[float]], count: int) -> NDArray[np.bool_]:
    during = np.zeros(count, bool)
    for start, end in spans:
        during[round(start * WINDOWS_A_SECOND) : round(end * WINDOWS_A_SECOND)] = True
    return during


def _onset(power: Floats, expected: int) -> float | None:
    """The first clear rise near the expected window, or None if nothing stands out there."""
    reach = round(SEARCH_SECONDS * WINDOWS_A_SECOND)
    first = max(expected - reach, 0)
    before, near = power[max(first - reach, 0) : first], power[first : expected + reach]
    floor = before.mean() if before.size else 0
    risen = np.flatnonzero(near > max(ONSET_RISE * floor, near.max() / 10, SILENCE))
    return (first + int(risen[0])) / WINDOWS_A_SECOND if risen.size else None


def _decibels(power: float) -> float:
    return round(10 * float(np.log10(max(power, SILENCE))), 1)

"""Wordless voices: harmonics of a wandering pitch, shaped by the formants of gliding vowels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..geometry.arrays import Floats
from .signals import RATE, clock, drift, noise, resonance, rms

TOP_HERTZ = 5000
FORMANT_WIDTHS = (110, 130, 190)
FORMANT_GAINS = (1.0, 0.7, 0.35)


@dataclass(frozen=True)
class Delivery:
    pitch: float
    tilt: float  # harmonic k is weaker by k to this power
    breath: float  # noise, against the voiced part
    drive: float  # saturation, which lets a call be loud without high peaks
    attack: float  # seconds
    contour: tuple[float, ...]  # of pitch, over the whole utterance
    vowels: tuple[tuple[float, float, float], ...]  # formants that each syllable glides through


MANNERS = {
    "pressed": Delivery(
        230, 0.5, 0.06, 0.7, 0.025, (0.9, 1.2, 1.15, 0.8),
        ((720, 1350, 2600), (600, 1850, 2650), (380, 2250, 2900)),
    ),
    "breathy": Delivery(
        200, 1.7, 0.55, 0.2, 0.07, (1.05, 1.12, 0.92, 0.98),
        ((380, 900, 2400), (520, 1000, 2500), (340, 820, 2350)),
    ),
}  # fmt: skip


def voice(rng: Generator, seconds: float, manner: Delivery, syllables: int, pitch: float) -> Floats:
    t = clock(seconds)
    within = (t / seconds * syllables) % 1
    formants = [_through(within, track) for track in zip(*manner.vowels, strict=True)]
    wobble = 1 + 0.012 * np.sin(2 * np.pi * 5.5 * t) + 0.008 * drift(len(t), rng, 25)
    hertz = pitch * _through(t / seconds, manner.contour) * wobble
    phase = 2 * np.pi * np.cumsum(hertz) / RATE

    voiced = np.zeros(len(t))
    for k in range(1, int(TOP_HERTZ / pitch) + 1):
        gain = _tract(k * hertz, formants) / k**manner.tilt
        voiced += gain * np.sin(k * phase + rng.uniform(0, 2 * np.pi))
    middle = [float(np.mean(formant)) for formant in formants]
    air = noise(len(t), rng, lambda f: _tract(f, middle) / (1 + (f / TOP_HERTZ) ** 4))
    sound = voiced / rms(voiced) + manner.breath * air * (1 + 0.5 * np.sin(phase))

    length = seconds / syllables
    rise = np.minimum(within * length / manner.attack, 1)
    fall = np.minimum((1 - within) / 0.3, 1)
    return np.tanh(manner.drive * sound) * np.sin(np.pi / 2 * rise * fall) ** 2


def _through(progress: Floats, values: tuple[float, ...]) -> Floats:
    return np.interp(progress, np.linspace(0, 1, len(values)), values)


def _tract(hertz: Floats, formants: Sequence[Floats | float]) -> Floats:
    peaks = zip(formants, FORMANT_WIDTHS, FORMANT_GAINS, strict=True)
    return np.sum([gain * resonance(hertz, at, width) for at, width, gain in peaks], axis=0)

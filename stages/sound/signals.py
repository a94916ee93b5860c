"""What the synthesised sounds are made of. A signal is (samples,) at RATE, of any loudness."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ..geometry.arrays import Floats

RATE = 48_000


def clock(seconds: float) -> Floats:
    return np.arange(round(seconds * RATE)) / RATE


def rms(signal: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(signal)))) if signal.size else 0.0


def filtered(signal: Floats, gain: Callable[[Floats], Floats]) -> Floats:
    """Apply a gain by frequency in Hz, and scale to an RMS of 1. The result loops seamlessly."""
    spectrum = np.fft.rfft(signal) * gain(np.fft.rfftfreq(len(signal), 1 / RATE).astype(float))
    result = np.fft.irfft(spectrum, len(signal))
    return result / rms(result)


def noise(count: int, rng: Generator, gain: Callable[[Floats], Floats]) -> Floats:
    return filtered(rng.standard_normal(count), gain)


def resonance(hertz: Floats, centre: float | Floats, width: float) -> Floats:
    return 1 / np.sqrt(1 + (2 * (hertz - centre) / width) ** 2)


def drift(count: int, rng: Generator, hertz: float) -> Floats:
    """A slow random wander, with an RMS of 1."""
    return noise(count, rng, lambda f: 1 / (1 + (f / hertz) ** 4))


def knock(seconds: float, rng: Generator, modes: list[tuple[float, float]]) -> Floats:
    """A struck object with these (frequency, decay time) modes."""
    t = clock(seconds)
    tones = [np.sin(2 * np.pi * f * rng.uniform(0.95, 1.05) * t) * np.exp(-t / d) for f, d in modes]
    return np.sum(tones, axis=0) + 0.5 * rng.standard_normal(len(t)) * np.exp(-t / 0.002)


def add_looped(loop: Floats, sound: Floats, seconds: float) -> None:
    loop[(round(seconds * RATE) + np.arange(len(sound))) % len(loop)] += sound

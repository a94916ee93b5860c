"""Synthesised surroundings and things. The steady ones return a loop."""

import numpy as np
from numpy.random import Generator

from ..geometry.arrays import Floats
from .signals import RATE, add_looped, clock, drift, filtered, knock, noise, resonance

LOOP_SECONDS = 12
LOOP = LOOP_SECONDS * RATE
SHUTTER_HERTZ = 18
STEP_SECONDS = 0.12


def room(rng: Generator) -> Floats:
    air = noise(LOOP, rng, lambda f: f / (f + 50) / (1 + f / 220))
    return air * (1 + 0.1 * drift(LOOP, rng, 0.3))


def crickets(rng: Generator) -> Floats:
    loop = np.zeros(LOOP)
    pulses = clock(0.1)
    for loudness in (1.0, 0.55, 0.3, 0.2):
        carrier = np.sin(2 * np.pi * rng.uniform(3900, 5000) * pulses)
        chirp = loudness * carrier * np.sin(np.pi * 30 * pulses) ** 4
        count = rng.integers(20, 32)
        for start in (np.arange(count) + rng.random()) * LOOP_SECONDS / count:
            add_looped(loop, chirp * rng.uniform(0.7, 1), start + rng.normal(0, 0.01))
    return loop


def projector(rng: Generator) -> Floats:
    loop = 0.12 * noise(LOOP, rng, lambda f: resonance(f, 700, 900)) + 0.1 * hum(rng, 108)
    for frame in range(LOOP_SECONDS * SHUTTER_HERTZ):
        claw = knock(0.03, rng, [(420, 0.006), (1350, 0.004), (2900, 0.002)])
        add_looped(loop, claw * rng.uniform(0.5, 0.7), frame / SHUTTER_HERTZ)
    return loop


def hum(rng: Generator, pitch: float = 100) -> Floats:
    whole_cycles = round(pitch * LOOP_SECONDS) / LOOP_SECONDS
    phase = 2 * np.pi * whole_cycles * clock(LOOP_SECONDS)
    tone = sum(np.sin(k * phase + rng.uniform(0, 6)) / k**1.6 for k in range(1, 7))
    return tone * (1 + 0.08 * drift(LOOP, rng, 0.7))


def paw(rng: Generator) -> Floats:
    """A pad on wood, and then a claw."""
    step = knock(STEP_SECONDS, rng, [(110, 0.022), (230, 0.015), (470, 0.008)])
    add_looped(step, 0.2 * knock(0.02, rng, [(3200, 0.002)]), rng.uniform(0.015, 0.03))
    return step


def latch(rng: Generator) -> Floats:
    """The bar lifts, and drops."""
    sound = np.zeros(len(clock(0.28)))
    add_looped(sound, 0.7 * knock(0.12, rng, [(1900, 0.012), (3400, 0.01), (620, 0.015)]), 0)
    add_looped(sound, knock(0.16, rng, [(1500, 0.025), (2700, 0.015), (240, 0.03)]), 0.11)
    return sound


def creak(rng: Generator, seconds: float, pitch: float = 70) -> Floats:
    """A hinge sticks and slips at a wandering rate, and the door rings."""
    t = clock(seconds)
    swell = np.sin(np.pi * t / seconds)
    rate = pitch * (0.6 + 0.9 * swell) * np.exp(0.15 * drift(len(t), rng, 7))
    slips = np.diff(np.floor(np.cumsum(rate) / RATE), prepend=-1) * rng.uniform(0.6, 1, len(t))
    modes = [(480, 50), (930, 70), (1420, 90), (2350, 160)]
    door = filtered(slips, lambda f: np.sum([resonance(f, *mode) ** 2 for mode in modes], axis=0))
    return np.tanh(door / 2) * swell**0.4

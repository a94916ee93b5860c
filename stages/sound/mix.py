"""Cues as sounds placed in time, and their sum, a block at a time."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO

import numpy as np
from numpy.random import Generator

from ..geometry.arrays import Floats
from . import effects
from .recordings import read_part
from .settings import BEDS, SoundCue
from .signals import RATE
from .tape import TapedSound
from .voice import MANNERS, voice

KNEE, CEILING = 0.6, 0.8  # AAC overshoots, so the limiter leaves it room
CLICK_FADE = 0.002  # seconds; the least at each end
PAW_VARIANTS = 6


@dataclass(frozen=True)
class Placed:
    sound: TapedSound  # repeated if it is shorter than the span
    start: int
    end: int
    gains: Floats  # (2,) left and right
    fade: float  # samples

    def add_to(self, block: Floats, first: int) -> None:
        start, end = max(self.start, first), min(self.end, first + len(block))
        sound = self.sound.read(start - self.start, end - start)
        if min(start - self.start, self.end - end) < self.fade:
            at = np.arange(start, end)[:, None]
            sound *= np.minimum(np.minimum(at - self.start, self.end - 1 - at) / self.fade, 1)
        for side, gain in enumerate(self.gains):
            block[start - first : end - first, side] += gain * sound[:, side % sound.shape[1]]


def place(
    cue: SoundCue, duration: float, footfalls: Mapping[str, Sequence[float]], tape: IO[bytes]
) -> list[Placed]:
    """Seeded by what the cue is, so that adding or moving one cue changes no other."""
    rng = np.random.default_rng(zlib.crc32(f"{cue.kind} {cue.name}".encode()))
    end = min(cue.until or duration, duration)
    if end - cue.at < 1 / RATE:
        return []
    if cue.kind == "paws":
        steps = [TapedSound.of([effects.paw(rng)], tape) for _ in range(PAW_VARIANTS)]
        times = sorted(t for a, times in footfalls.items() if cue.actor in (a, None) for t in times)
        return [
            _placed(cue, steps[rng.integers(PAW_VARIANTS)], t, t + effects.STEP_SECONDS, 0)
            for t in times
            if cue.at <= t < end
        ]
    blocks = read_part(cue.file, cue.start, end - cue.at) if cue.file else [_synthesised(cue, rng)]
    sound = TapedSound.of(blocks, tape)
    if cue.kind not in BEDS and not cue.loop:
        end = min(end, cue.at + sound.length / RATE)
    return [_placed(cue, sound, cue.at, end, cue.fade)]


def mix(sounds: Sequence[Placed], duration: float) -> Iterator[Floats]:
    """Blocks of (samples, 2), one second each, not yet limited."""
    total = round(duration * RATE)
    for first in range(0, total, RATE):
        block = np.zeros((min(RATE, total - first), 2))
        for sound in sounds:
            if sound.start < first + RATE and sound.end > first:
                sound.add_to(block, first)
        yield block


def limit(block: Floats) -> Floats:
    """Leave what is under the knee alone, and bend the rest towards the ceiling."""
    over = np.maximum(np.abs(block) - KNEE, 0)
    room = CEILING - KNEE
    return block + np.sign(block) * (room * np.tanh(over / room) - over)


def _synthesised(cue: SoundCue, rng: Generator) -> Floats:
    length = cue.until - cue.at if cue.until else None
    pitch = [cue.pitch] if cue.pitch else []
    if cue.kind == "voice":
        manner = MANNERS[cue.voice]
        length = length or 0.2 + 0.3 * cue.syllables
        return voice(rng, length, manner, cue.syllables, cue.pitch or manner.pitch)
    if cue.kind == "creak":
        return effects.creak(rng, length or 1.2, *pitch)
    sound: Floats = getattr(effects, cue.kind)(rng, *pitch)
    return sound


def _placed(cue: SoundCue, sound: TapedSound, start: float, end: float, fade: float) -> Placed:
    angle = (cue.pan + 1) * np.pi / 4
    gains = np.sqrt(2) * np.array([np.cos(angle), np.sin(angle)])  # of constant power
    return Placed(
        sound=sound,
        start=round(start * RATE),
        end=round(end * RATE),
        gains=gains * 10 ** (cue.scored_level / 20) / sound.rms,
        fade=max(fade, CLICK_FADE) * RATE,
    )

"""Sounds kept in a scratch file, so that neither many nor long ones fill the memory."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO

import numpy as np

from ..geometry.arrays import Floats


@dataclass(frozen=True)
class TapedSound:
    """One sound on a tape."""

    tape: IO[bytes]
    offset: int
    length: int  # samples
    channels: int
    rms: float

    @staticmethod
    def of(blocks: Iterable[Floats], tape: IO[bytes]) -> "TapedSound":
        """Append blocks of (samples,) or (samples, channels) to the tape."""
        offset, length, size, energy = tape.seek(0, os.SEEK_END), 0, 0, 0.0
        for block in blocks:
            tape.write(block.astype(np.float32).tobytes())
            length, size = length + len(block), size + block.size
            energy += float(np.square(block).sum())
        return TapedSound(tape, offset, length, size // length, (energy / size) ** 0.5)

    def read(self, first: int, count: int) -> Floats:
        """Return (count, channels). The sound repeats after its end."""
        first %= self.length
        head = self._part(first, min(count, self.length - first))
        if not (rest := count - len(head)):
            return head
        again = np.resize(self._part(0, min(rest, self.length)), (rest, self.channels))
        return np.concatenate([head, again])

    def _part(self, first: int, count: int) -> Floats:
        stride = 4 * self.channels
        self.tape.seek(self.offset + first * stride)
        samples = np.frombuffer(self.tape.read(count * stride), np.float32)
        return samples.reshape(-1, self.channels).astype(float)

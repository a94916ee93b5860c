"""Placing parts one at a time, clearest first, each on the pixels that the others have left."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf

import numpy as np

from .evidence import explained, fits_loosely, line_agreement
from .field import Field
from .frame import Frame
from .layers import Layer, overlap
from .part import Part
from .placement import Placement, Windows
from .polish import polish_alone
from .search import STAGES, Places, judge, refine, search

# A guess must reach both figures of a bar: its merit, and the agreement of its lines.
CLEAR = (0.6, 0.85)
PLAUSIBLE = (0.33, 0.55)
WORTH_POLISHING = 0.3  # of its lines
RIVAL_MERIT = 0.75  # of the best guess's
SPILL = 3
DOUBT = 0.04  # Open pixels are judged as if this share of the part had mismatched as well.
STALE = 0.85  # Look again once the open area is down to this share of what it was.
THOROUGH = 0.97  # The same, before giving up on a part.
IMPROVED = 0.02
CONSENSUS_PARTS = 3
CONSENSUS = 0.06  # in the logarithm of scale


@dataclass
class Guess:
    layer: Layer
    merit: float  # the share that matches, of what is not hidden
    lines: float | None = None


@dataclass
class Hunt:
    """The search for one part so far."""

    part: Part
    guesses: list[Guess] = field(default_factory=list)
    open_then: float = inf  # the open area when it was last looked for
    open_then_in_full: float = inf
    sought_on_top: bool = False

    @property
    def merit(self) -> float:
        return self.guesses[0].merit if self.guesses else 0.0

    @property
    def places(self) -> Places:
        return np.array([guess.layer.place for guess in self.guesses]).reshape(-1, 4)


class Peeler:
    def __init__(self, parts: Sequence[Part], frame: Frame, windows: Windows) -> None:
        self._frame, self._windows, self._field = frame, windows, Field(frame)
        self._free = np.ones_like(frame.material)
        self._open_area = float(frame.material.sum())
        self.placed: list[Layer] = []
        self.rivals: dict[Part, list[Layer]] = {}
        # Large parts are quick to find, and leave less of the frame to scan for small ones.
        self.pending = [Hunt(part) for part in sorted(parts, key=lambda part: -part.area)]

    def run(self) -> None:
        while self.pending and self._step():
            pass

    def _step(self) -> bool:
        """Place a part or look for one, whichever is safer. Return False when neither is left."""
        stale = [hunt for hunt in self.pending if self._open_area < STALE * hunt.open_then]
        if self._place_best(CLEAR, self._windows, stale):
            return True
        likely = self._likely_windows()
        if stale:
            self._look(max(stale, key=lambda hunt: hunt.open_then), likely, self._field)
            return True
        if self._place_best(PLAUSIBLE, likely):
            return True
        for hunt in self.pending:
            if not hunt.sought_on_top:
                # A part may lie on one of its own colour, which has already taken those pixels.
                hunt.sought_on_top = True
                self._look(hunt, likely, self._whole)
                return True
            if self._open_area < THOROUGH * hunt.open_then_in_full:
                self._look(hunt, self._windows, self._field)
                return True
        return self._place_best(PLAUSIBLE, self._windows) or self._place_loosely()

    @cached_property
    def _whole(self) -> Field:
        return Field(self._frame)

    def _likely_windows(self) -> Windows:
        """The parts of one figure mostly share a scale. Try that one first."""
        scales = np.array([layer.place.log_scale for layer in self.placed])
        if len(scales) < CONSENSUS_PARTS:
            return self._windows
        middle = np.median(scales)
        if np.quantile(np.abs(scales - middle), 0.75, method="higher") > CONSENSUS:
            return self._windows
        low, high = np.clip(np.exp([middle - CONSENSUS, middle + CONSENSUS]), *self._windows.scale)
        return replace(self._windows, scale=(float(low), float(high)))

    def _look(self, hunt: Hunt, within: Windows, where: Field) -> None:
        found = search(hunt.part, where, self._windows, within, hunt.places[:1])
        if where is not self._field:
            self._rank(hunt, np.concatenate([found, hunt.places]))
            return
        self._rank(hunt, found)
        hunt.open_then = self._open_area
        if within == self._windows:
            hunt.open_then_in_full = self._open_area

    def _rank(self, hunt: Hunt, places: Places) -> None:
        guesses = []
        for place in places:
            fit = judge(hunt.part, self._field, place)
            layer = Layer(hunt.part, Placement(*place.tolist()), self._frame)
            guesses.append(Guess(layer, fit.matched / (fit.open + SPILL * fit.spilt + DOUBT)))
        hunt.guesses = sorted(guesses, key=lambda guess: -guess.merit) or hunt.guesses

    def _lines(self, guess: Guess) -> float:
        """Polish a guess, unless it is hopeless, and return how well its lines then agree."""
        if guess.lines is None:
            layer = guess.layer
            guess.lines = line_agreement(layer, self._free[layer.box])
            if guess.lines >= WORTH_POLISHING:
                layer = guess.layer = polish_alone(layer, self._free[layer.box], self._windows)
                guess.lines = line_agreement(layer, self._free[layer.box])
        return guess.lines

    def _place_best(
        self, bar: tuple[float, float], within: Windows, stale: Sequence[Hunt] = ()
    ) -> bool:
        low, high = within.limits[:, 3]
        for hunt in sorted(self.pending, key=lambda hunt: -hunt.merit):
            # A near twin that has not been looked for may have the better right to the place.
            if any(other is not hunt and hunt.part.resembles(other.part) for other in stale):
                continue
            good = [
                guess
                for guess in hunt.guesses
                if guess.merit >= max(bar[0], RIVAL_MERIT * hunt.merit)
                and low <= guess.layer.place.log_scale <= high
                and self._lines(guess) >= bar[1]
            ]
            if good:
                best = max(good, key=lambda guess: guess.merit + self._lines(guess))
                self._place(hunt, best.layer, [guess.layer for guess in good if guess is not best])
                return True
        return False

    def _place_loosely(self) -> bool:
        """A mesh that is bent in the frame has no exact place, but it has a best one."""
        for hunt in sorted(self.pending, key=lambda hunt: -hunt.merit):
            for guess in hunt.guesses:
                if fits_loosely(guess.layer, self._free[guess.layer.box]):
                    self._place(hunt, guess.layer, [], loosely=True)
                    return True
        return False

    def _place(self, found: Hunt, layer: Layer, rivals: list[Layer], loosely: bool = False) -> None:
        self.pending.remove(found)
        self.rivals[found.part] = rivals
        self.placed.append(layer)
        taken = self._free[layer.box] * explained(layer, loosely)
        self._open_area -= float((taken * self._frame.material[layer.box]).sum())
        self._free[layer.box] -= taken
        self._field.set_open(layer.box, self._free[layer.box])
        for hunt in self.pending:
            if any(overlap(guess.layer.box, layer.box) for guess in hunt.guesses):
                before = hunt.merit
                self._rank(hunt, hunt.places)
                if hunt.merit > before + IMPROVED:  # Its cover no longer misleads it.
                    best = refine(
                        hunt.part, self._field, self._windows, hunt.places[:1], STAGES[-1]
                    )
                    self._rank(hunt, np.concatenate([best, hunt.places[1:]]))

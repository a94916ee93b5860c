"""Weighing named measurements, where no single one decides.

The weights are in cues.json. tests/benchmarks/handles_cues.py fits them and tests them held out.
"""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..geometry.arrays import Floats

WEIGHTS_PATH = Path(__file__).with_name("cues.json")

Cues = Mapping[str, Any]  # each is a number, or an array with one for each candidate


@cache
def weights() -> dict[str, dict[str, float]]:
    return json.loads(WEIGHTS_PATH.read_bytes())


def probability(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def weigh(question: str, cues: Cues) -> Floats:
    """Return each candidate's log odds, up to a constant."""
    return np.asarray(sum(weights()[question][name] * value for name, value in cues.items()))

"""The trained heads: a small transformer over the backbone's features, in NumPy.

`training/network.py` is the same network in torch.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..geometry.arrays import Indices
from .crop import CELLS, GRID, KEPT, PATCH, Patches
from .names import BODIES, FACINGS, JOINTS, PARTS
from .operations import Tensor, attend, gelu, linear, split_heads, standardise

SHIPPED = Path(__file__).with_name("heads.npz")
HEAD_WIDTH = 32  # of one attention head
NAMINGS = 2  # of sides: as seen from the side, and from the front
SUMMARY_SIZES = (len(BODIES), len(FACINGS), NAMINGS * len(JOINTS))


@dataclass(frozen=True)
class Logits:
    bodies: Tensor
    facings: Tensor
    visible: Tensor  # (NAMINGS, joints)
    joints: Tensor  # (NAMINGS, joints, patches * CELLS²)
    parts: Tensor  # (NAMINGS, parts, patches * CELLS²)


class Heads:
    def __init__(self, path: Path = SHIPPED) -> None:
        with np.load(path) as stored:
            self.taps = stored["taps"].tolist()
            self.weights = {name: stored[name].astype(np.float32) for name in stored.files}
        self.depth = sum(name.endswith(".local") for name in self.weights)

    def logits(self, features: Tensor | None, patches: Patches) -> Logits:
        """The heads were also trained with the features withheld, to read the outline alone."""
        weights = self.weights
        if features is None:
            features = np.zeros((1 + KEPT, weights["features.weight"].shape[1]), np.float32)
        tokens = linear(features, weights, "features")
        tokens[1:] += linear(outline_features(patches), weights, "outline")
        around, angles = neighbours(patches.places), rotary_angles(patches.places)
        for index in range(self.depth):
            tokens = self._block(tokens, around, angles, f"blocks.{index}")
        tokens = standardise(tokens)
        pooled = np.concatenate([tokens[0], tokens[1:].mean(axis=0)])
        bodies, facings, visible = np.split(
            linear(pooled, weights, "summary"), np.cumsum(SUMMARY_SIZES[:-1])
        )
        cells = gelu(linear(tokens[1:], weights, "cells")).reshape(len(around) * CELLS**2, -1)
        return Logits(
            bodies,
            facings,
            visible.reshape(NAMINGS, -1),
            (weights["joints"] @ cells.T).reshape(NAMINGS, len(JOINTS), -1),
            linear(cells, weights, "parts").T.reshape(NAMINGS, len(PARTS), -1),
        )

    def _block(self, tokens: Tensor, around: Indices, angles: Tensor, name: str) -> Tensor:
        """A depthwise 3 x 3 convolution, attention with rotary positions, and a perceptron."""
        weights = self.weights
        padded = np.vstack([standardise(tokens[1:]), np.zeros_like(tokens[:1])])
        tokens[1:] += np.einsum("nkc,kc->nc", padded[around], weights[f"{name}.local"])
        queries, keys, values = (
            split_heads(each, tokens.shape[1] // HEAD_WIDTH)
            for each in np.hsplit(linear(standardise(tokens), weights, f"{name}.project"), 3)
        )
        mixed = attend(_rotate(queries, angles), _rotate(keys, angles), values)
        tokens = tokens + linear(mixed, weights, f"{name}.merge")
        hidden = gelu(linear(standardise(tokens), weights, f"{name}.widen"))
        return tokens + linear(hidden, weights, f"{name}.narrow")


def outline_features(patches: Patches) -> Tensor:
    """Return each patch's mask at half size, and its place in the subject's box: (n, 63)."""
    half = PATCH // 2
    cover = patches.cover.reshape(-1, half, 2, half, 2).mean(axis=(2, 4)).reshape(-1, half**2) / 255
    centred = patches.places - (GRID - 1) / 2
    place = centred / np.abs(centred[cover.any(axis=1)]).max(axis=0, initial=0.5)
    waves = [wave(np.pi * rate * place) for rate in (0.5, 1, 2) for wave in (np.sin, np.cos)]
    return np.hstack([2 * cover - 1, centred / 8, *waves]).astype(np.float32)


def neighbours(places: Indices) -> Indices:
    """Return the indices of each patch's 3 x 3 neighbourhood, with n for none: (n, 9)."""
    grid = np.full((GRID + 2, GRID + 2), len(places))
    columns, rows = places.T
    grid[rows + 1, columns + 1] = np.arange(len(places))
    down, across = np.divmod(np.arange(9), 3)
    return grid[rows[:, None] + down, columns[:, None] + across]


def rotary_angles(places: Indices) -> Tensor:
    """Return the angles of 2D rotary position embedding, class token first: (1 + n, 16)."""
    rates = np.geomspace(1.2, 0.02, HEAD_WIDTH // 4)
    centred = np.vstack([[0, 0], places - (GRID - 1) / 2])
    return (centred[:, :, None] * rates).reshape(len(centred), -1).astype(np.float32)


def _rotate(vectors: Tensor, angles: Tensor) -> Tensor:
    """Turn each pair of numbers by its angle."""
    pairs = np.ascontiguousarray(vectors).view(np.complex64)
    return (pairs * np.exp(1j * angles)).view(np.float32)

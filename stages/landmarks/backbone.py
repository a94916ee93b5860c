"""DINOv2-small (Oquab et al., 2023) in NumPy, on any subset of a square's patches."""

import json
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from ..plumbing.errors import InputError
from .crop import GRID, Patches
from .operations import Tensor, attend, gelu, linear, split_heads, standardise
from .source import FILE, REPOSITORY

WIDTH = 384
HEADS = 6
TRAINED_GRID = 37
MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
DEVIATION = np.array([0.229, 0.224, 0.225], np.float32) * 255


class Backbone:
    def __init__(self, path: Path) -> None:
        self.weights = weights = _read(path)
        stored = weights["embeddings.position_embeddings"][0]
        self.summary = weights["embeddings.cls_token"][0] + stored[:1]
        planes = stored[1:].T.reshape(WIDTH, TRAINED_GRID, TRAINED_GRID)
        self.positions = np.dstack(
            [cv2.resize(plane, (GRID, GRID), interpolation=cv2.INTER_CUBIC) for plane in planes]
        )

    def features(self, patches: Patches, taps: Sequence[int]) -> Tensor:
        """Return the standardised outputs of the layers `taps`, counted from 1, side by side.

        The shape is (1 + patches, taps * WIDTH): the class token comes first.
        """
        pixels = ((patches.pixels - MEAN) / DEVIATION).transpose(0, 3, 1, 2)
        name = "embeddings.patch_embeddings.projection"
        tokens = (
            pixels.reshape(len(pixels), -1) @ self.weights[f"{name}.weight"].reshape(WIDTH, -1).T
        )
        tokens += self.weights[f"{name}.bias"]
        tokens += self.positions[patches.places[:, 1], patches.places[:, 0]]
        tokens = np.vstack([self.summary, tokens])
        tapped = []
        for layer in range(max(taps)):
            tokens = self._block(tokens, f"encoder.layer.{layer}")
            if layer + 1 in taps:
                tapped.append(standardise(tokens))
        return np.hstack(tapped)

    def _block(self, tokens: Tensor, name: str) -> Tensor:
        weights = self.weights
        normal = self._normalise(tokens, f"{name}.norm1")
        queries, keys, values = (
            split_heads(linear(normal, weights, f"{name}.attention.attention.{each}"), HEADS)
            for each in ("query", "key", "value")
        )
        mixed = linear(attend(queries, keys, values), weights, f"{name}.attention.output.dense")
        tokens = tokens + mixed * weights[f"{name}.layer_scale1.lambda1"]
        hidden = gelu(linear(self._normalise(tokens, f"{name}.norm2"), weights, f"{name}.mlp.fc1"))
        change = linear(hidden, weights, f"{name}.mlp.fc2")
        return tokens + change * weights[f"{name}.layer_scale2.lambda1"]

    def _normalise(self, tokens: Tensor, name: str) -> Tensor:
        return standardise(tokens) * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]


def _read(path: Path) -> dict[str, Tensor]:
    """Map a safetensors file into memory, which the library's own reader would copy."""
    try:
        data = np.asarray(np.memmap(path, np.uint8, "r"))
        start = 8 + int(data[:8].view("<u8")[0])
        entries = json.loads(data[8:start].tobytes())
        entries.pop("__metadata__", None)
        weights = {
            name: data[start:][slice(*entry["data_offsets"])].view("<f4").reshape(entry["shape"])
            for name, entry in entries.items()
        }
        if weights["embeddings.position_embeddings"].shape != (1, 1 + TRAINED_GRID**2, WIDTH):
            raise ValueError("another model")
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(
            f"{path}: this is not the {FILE} of {REPOSITORY}, or it is damaged.\n"
            "  Delete it, and download it again."
        ) from None
    # A misaligned matrix would be multiplied without BLAS.
    return {name: np.require(each, requirements="A") for name, each in weights.items()}

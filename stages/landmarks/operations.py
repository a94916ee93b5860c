"""The operations of a transformer, on float32 tokens of shape (n, width)."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Tensor = NDArray[np.float32]
Tensors = Mapping[str, Tensor]


def linear(tokens: Tensor, weights: Tensors, name: str) -> Tensor:
    result = tokens @ weights[f"{name}.weight"].T
    result += weights[f"{name}.bias"]
    return result


def standardise(tokens: Tensor) -> Tensor:
    """Return each token with mean 0 and variance 1: layer normalisation without its gain."""
    centred = tokens - tokens.mean(axis=-1, keepdims=True)
    variance = np.einsum("...i,...i", centred, centred)[..., None] / tokens.shape[-1]
    centred /= np.sqrt(variance + 1e-6)
    return centred


def gelu(values: Tensor) -> Tensor:
    """Return GELU by its tanh approximation, which is within 0.0005 and far quicker than erf."""
    result = values * values
    result *= 0.0356774081
    result += 0.7978845608
    result *= values
    np.tanh(result, out=result)
    result += 1
    result *= values
    result *= 0.5
    return result


def softmax(logits: Tensor, axis: int = -1) -> Tensor:
    result = logits - logits.max(axis=axis, keepdims=True)
    np.maximum(result, -60, out=result)  # subnormal numbers are slow to multiply
    np.exp(result, out=result)
    result /= result.sum(axis=axis, keepdims=True)
    return result


def split_heads(tokens: Tensor, heads: int) -> Tensor:
    """Return (heads, n, width / heads)."""
    return tokens.reshape(len(tokens), heads, -1).swapaxes(0, 1)


def attend(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """Return scaled dot-product attention over (heads, n, d), with the heads joined again."""
    scale = queries.shape[-1] ** -0.5
    return np.hstack(
        [softmax((q * scale) @ k.T) @ v for q, k, v in zip(queries, keys, values, strict=True)]
    )

"""The frozen backbone's features of many samples, from transformers' own layers."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
import torch
from foundrig.landmarks.backbone import DEVIATION, MEAN, WIDTH
from foundrig.landmarks.crop import GRID, PATCH, SIDE
from torch import Tensor
from torch.nn import functional
from transformers import Dinov2Model

from .samples import Sample

Pool = dict[str, Tensor]  # a sample's arrays, stacked


@torch.no_grad()
def backbone_features(
    model: Dinov2Model, pixels: Tensor, places: Tensor, taps: Sequence[int]
) -> Tensor:
    """Return what `Backbone.features` does, for a batch."""
    embeddings = model.embeddings
    colours = (pixels - torch.tensor(MEAN).to(pixels.device)) / torch.tensor(DEVIATION).to(
        pixels.device
    )
    patches = colours.permute(0, 1, 4, 2, 3).reshape(-1, 3 * PATCH**2)
    projection = embeddings.patch_embeddings.projection
    tokens = functional.linear(patches, projection.weight.flatten(1), projection.bias)
    positions = embeddings.interpolate_pos_encoding(torch.empty(1, 1 + GRID**2, WIDTH), SIDE, SIDE)[
        0
    ]
    tokens = (
        tokens.view(len(pixels), -1, WIDTH)
        + positions[1 + places[..., 1].long() * GRID + places[..., 0]]
    )
    tokens = torch.cat(
        [(embeddings.cls_token + positions[0]).expand(len(pixels), 1, -1), tokens], 1
    )
    tapped = []
    for number, layer in enumerate(model.encoder.layer[: max(taps)], 1):
        tokens = layer(tokens)
        if number in taps:
            tapped.append(functional.layer_norm(tokens, (WIDTH,), eps=1e-6))
    return torch.cat(tapped, -1)


def gather(model: Dinov2Model, samples: Iterable[Sample], count: int, taps: Sequence[int]) -> Pool:
    """Return `count` samples on the model's device, with features in place of their pixels."""
    pool: Pool = {}
    samples, size = iter(samples), 8 if model.device.type == "cpu" else 128
    for start in range(0, count, size):
        chunk = list(islice(samples, min(size, count - start)))
        batch = {
            key: torch.tensor(np.stack([each[key] for each in chunk])).to(model.device)
            for key in chunk[0]
        }
        batch["features"] = backbone_features(
            model, batch.pop("pixels"), batch["places"], taps
        ).half()
        for key, values in batch.items():
            if key not in pool:
                pool[key] = values.new_empty(count, *values.shape[1:])
            pool[key][start : start + size] = values
    return pool

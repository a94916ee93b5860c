"""The heads in torch. `stages/landmarks/heads.py` runs the same weights in NumPy."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from foundrig.landmarks.backbone import WIDTH
from foundrig.landmarks.crop import CELLS
from foundrig.landmarks.heads import HEAD_WIDTH, NAMINGS, SUMMARY_SIZES
from foundrig.landmarks.names import JOINTS, PARTS
from torch import Tensor, nn
from torch.nn import functional

OUTLINE_FEATURES = 63
CELL_WIDTH = 32


def standardise(tokens: Tensor) -> Tensor:
    return functional.layer_norm(tokens, tokens.shape[-1:], eps=1e-6)


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.local = nn.Parameter(0.05 * torch.randn(9, width))
        self.project, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.widen, self.narrow = nn.Linear(width, 2 * width), nn.Linear(2 * width, width)

    def forward(self, tokens: Tensor, around: Tensor, turns: Tensor) -> Tensor:
        """`around` indexes the rows of the whole batch, each sample's patches then a zero."""
        batch, count, width = tokens.shape
        padded = functional.pad(standardise(tokens[:, 1:]), (0, 0, 0, 1)).view(-1, width)
        local = (padded.index_select(0, around).view(batch, -1, 9, width) * self.local).sum(2)
        tokens = tokens + functional.pad(local, (0, 0, 1, 0))
        vectors = self.project(standardise(tokens)).view(batch, count, 3, -1, HEAD_WIDTH)
        *plain, values = vectors.unbind(2)
        queries, keys = (
            torch.view_as_real(torch.view_as_complex(each.unflatten(-1, (-1, 2))) * turns).flatten(
                3
            )
            for each in plain
        )
        queries, keys, values = (each.transpose(1, 2) for each in (queries, keys, values))
        mixed = functional.scaled_dot_product_attention(queries, keys, values)
        tokens = tokens + self.merge(mixed.transpose(1, 2).flatten(2))
        return tokens + self.narrow(functional.gelu(self.widen(standardise(tokens))))


class HeadNetwork(nn.Module):
    def __init__(self, taps: Sequence[int], width: int, depth: int) -> None:
        super().__init__()
        self.taps = taps
        self.features = nn.Linear(WIDTH * len(taps), width)
        self.outline = nn.Linear(OUTLINE_FEATURES, width)
        self.blocks = nn.ModuleList(Block(width) for _ in range(depth))
        self.summary = nn.Linear(2 * width, sum(SUMMARY_SIZES))
        self.cells = nn.Linear(width, CELLS**2 * CELL_WIDTH)
        with torch.no_grad():  # a patch's cells start alike, or its maps would be chequered
            for each in self.cells.parameters():
                each.copy_(torch.cat([each[:CELL_WIDTH]] * CELLS**2))
        self.joints = nn.Parameter(0.1 * torch.randn(NAMINGS * len(JOINTS), CELL_WIDTH))
        self.parts = nn.Linear(CELL_WIDTH, NAMINGS * len(PARTS))

    def forward(
        self, features: Tensor, outline: Tensor, around: Tensor, angles: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the summary's logits, and each cell's vector, which `joints` and `parts` read."""
        batch, count, _ = features.shape
        tokens = self.features(features) + functional.pad(self.outline(outline), (0, 0, 1, 0))
        rows = around + count * torch.arange(batch, device=around.device)[:, None, None]
        turns = torch.complex(angles.cos(), angles.sin())[:, :, None]
        for block in self.blocks:
            tokens = block(tokens, rows.flatten(), turns)
        tokens = standardise(tokens)
        summary = self.summary(torch.cat([tokens[:, 0], tokens[:, 1:].mean(1)], -1))
        return summary, functional.gelu(self.cells(tokens[:, 1:])).view(batch, -1, CELL_WIDTH)

    def save(self, path: Path) -> None:
        weights = {name: each.cpu().half().numpy() for name, each in self.state_dict().items()}
        np.savez(path, taps=np.array(self.taps), **weights)

"""SAM's two costly parts, rearranged to do less arithmetic on a processor."""

import functools
import math

import torch
from torch import Tensor, nn
from torch.nn import functional


def streamline(encoder: nn.Module) -> None:
    """Make an image encoder quicker, in place. Its results change only by rounding."""
    backbone = encoder.backbone
    backbone.blocks = nn.ModuleList(map(LeanBlock, backbone.blocks))
    backbone._get_pos_embed = functools.cache(backbone._get_pos_embed)


class LeanBlock(nn.Module):
    """A Hiera block on a square grid, which projects no padding and attends only once."""

    def __init__(self, block: nn.Module) -> None:
        super().__init__()
        self.block = block

    def forward(self, grid: Tensor, **_: object) -> Tensor:
        block = self.block
        normal = block.layer_norm1(grid)
        if block.dim != block.dim_out:
            grid = self._pool(block.proj(normal))
        side = grid.shape[1]
        grid = block.attn.proj(self._attend(normal)[:, :side, :side]).add_(grid)
        return block.mlp(block.layer_norm2(grid)).add_(grid)

    def _attend(self, normal: Tensor) -> Tensor:
        attention, side = self.block.attn, normal.shape[1]
        window = self.block.window_size or side
        count = math.ceil(side / window)
        projected = attention.qkv(normal)
        if side % window:
            # The model pads with zeros, whose projection is the bias.
            padded = attention.qkv.bias.repeat(1, count * window, count * window, 1)
            padded[:, :side, :side] = projected
            projected = padded
        windows = projected.reshape(count, window, count, window, -1).transpose(1, 2).flatten(0, 1)
        queries, keys, values = windows.chunk(3, dim=-1)
        queries = self._pool(queries)
        heads = (
            each.flatten(1, 2).unflatten(2, (attention.num_attention_heads, -1)).transpose(1, 2)
            for each in (queries, keys, values)
        )
        mixed = functional.scaled_dot_product_attention(*heads).transpose(1, 2)
        window = queries.shape[1]
        rows = mixed.reshape(count, count, window, window, -1).transpose(1, 2)
        return rows.reshape(1, count * window, count * window, -1)

    def _pool(self, grids: Tensor) -> Tensor:
        if not (stride := self.block.query_stride):
            return grids
        return functional.max_pool2d(grids.permute(0, 3, 1, 2), stride).permute(0, 2, 3, 1)


class PooledAttention(nn.Module):
    """Attention to remembered frames, whose cells are averaged in squares of four.

    Neighbouring cells of a memory are much alike. Values are projected after they are mixed, as
    they are a quarter as wide before. There must be one head.
    """

    def __init__(self, attention: nn.Module) -> None:
        super().__init__()
        self.attention = attention

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        position_embeddings: tuple[Tensor, Tensor],
        num_k_exclude_rope: int,
    ) -> tuple[Tensor, None]:
        attention, cells = self.attention, query.shape[2]
        turns = torch.complex(*(each[0, :, ::2] for each in position_embeddings))
        split = key.shape[2] - num_k_exclude_rope, num_k_exclude_rope
        keys, pointer_keys = attention.k_proj(key[0, 0]).split(split)
        values, pointers = value[0, 0].split(split)
        keys = torch.cat([_pooled(_rotated(keys, turns), cells), pointer_keys])
        values = torch.cat([_pooled(values, cells), pointers])
        queries = _rotated(attention.q_proj(query[0, 0]), turns)
        counts = torch.ones(len(keys))
        counts[: -len(pointers)] = 4
        scores = torch.addmm(counts.log(), queries, keys.T, alpha=attention.scaling)
        return attention.o_proj(attention.v_proj(scores.softmax(dim=1) @ values))[None, None], None


def _rotated(tokens: Tensor, turns: Tensor) -> Tensor:
    """Apply rotary positions (cells, width / 2) to the tokens of one or more frames."""
    pairs = torch.view_as_complex(tokens.view(-1, *turns.shape, 2))
    return torch.view_as_real(pairs * turns).view(tokens.shape)


def _pooled(tokens: Tensor, cells: int) -> Tensor:
    side = math.isqrt(cells)
    grids = tokens.reshape(-1, side, side, tokens.shape[1]).permute(0, 3, 1, 2)
    return functional.avg_pool2d(grids, 2).permute(0, 2, 3, 1).flatten(0, 2)

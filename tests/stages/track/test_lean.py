"""The quicker arithmetic, against the modules that it stands in for, with random weights."""

import pytest


@pytest.fixture
def torch(sam):
    import torch

    torch.manual_seed(0)
    with torch.inference_mode():
        yield torch


@pytest.mark.parametrize(
    ("stage", "block", "index"),
    [(0, 0, 0), (1, 0, 1), (2, 1, 4), (2, 2, 5), (3, 0, 10)],
    ids=["windows", "pooling", "padded", "global", "padded and pooling"],
)
def test_a_lean_block_equals_the_model_s_own(torch, stage, block, index):
    from foundrig.track.lean import LeanBlock
    from transformers.models.sam2.modeling_sam2 import Sam2HieraDetConfig, Sam2MultiScaleBlock

    own = Sam2MultiScaleBlock(Sam2HieraDetConfig(attn_implementation="eager"), stage, block, index)
    grid = torch.randn(1, 16, 16, own.dim)
    torch.testing.assert_close(LeanBlock(own)(grid), own(grid), atol=1e-4, rtol=0)


def test_pooling_changes_nothing_where_a_square_s_cells_are_alike(torch):
    from foundrig.track.lean import PooledAttention
    from transformers.models.sam2_video import modeling_sam2_video as video

    config = video.Sam2VideoConfig(attn_implementation="eager")
    own = video.Sam2VideoRoPEAttention(config, kv_in_dim=64, rope_k_repeat=True).eval()

    def doubled(grids):
        return grids.repeat_interleave(2, 1).repeat_interleave(2, 2).flatten(0, 2)

    angles = doubled(torch.randn(1, 2, 2, 128)).repeat_interleave(2, -1)[None]
    memory = torch.cat([doubled(torch.randn(3, 2, 2, 64)), torch.randn(4, 64)])[None, None]
    inputs = 5 * torch.randn(1, 1, 16, 256), memory + 1, memory, (angles.cos(), angles.sin()), 4
    torch.testing.assert_close(PooledAttention(own)(*inputs)[0], own(*inputs)[0], atol=1e-4, rtol=0)


@pytest.mark.parametrize("offset", [0, 3, -3])
def test_an_int8_layer_is_within_two_percent(torch, offset):
    from foundrig.track.int8 import Int8Linear, has_int8

    if not has_int8():
        pytest.skip("needs a processor with VNNI")
    layer, values = torch.nn.Linear(128, 32), torch.randn(1, 9, 9, 128) + offset
    assert (Int8Linear(layer)(values) - layer(values)).norm() < 0.02 * layer(values).norm()

import numpy as np
import pytest
from foundrig.landmarks.backbone import DEVIATION, MEAN, Backbone
from foundrig.landmarks.crop import GRID, PATCH, SIDE, Patches
from foundrig.landmarks.operations import standardise
from foundrig.plumbing.errors import InputError


def test_features_are_those_of_transformers(backbone, sam):
    import torch
    from foundrig.landmarks.source import REPOSITORY, REVISION
    from transformers import Dinov2Model

    rng = np.random.default_rng(0)
    square = rng.integers(0, 256, (SIDE // 4, SIDE // 4, 3), np.uint8).repeat(4, 0).repeat(4, 1)
    kept = np.sort(rng.choice(GRID**2, 100, replace=False))
    tiles = square.reshape(GRID, PATCH, GRID, PATCH, 3).swapaxes(1, 2).reshape(-1, PATCH, PATCH, 3)
    patches = Patches(tiles[kept], None, np.column_stack([kept % GRID, kept // GRID]))
    model = Dinov2Model.from_pretrained(REPOSITORY, revision=REVISION).eval()
    with torch.no_grad():
        pixels = torch.tensor((square - MEAN) / DEVIATION).permute(2, 0, 1)[None]
        tokens = model.embeddings(pixels)[:, [0, *(kept + 1)]]
        for layer in model.encoder.layer:
            tokens = layer(tokens)
    errors = np.abs(Backbone(backbone).features(patches, [12]) - standardise(tokens[0].numpy()))
    assert errors.mean() < 0.003
    assert errors.max() < 0.05


@pytest.mark.parametrize("content", [b"", b"<html>Log in</html>", b"\2\0\0\0\0\0\0\0{}", None])
def test_a_wrong_or_cut_file_is_named(backbone, tmp_path, content):
    path = tmp_path / "model.safetensors"
    with backbone.open("rb") as whole:
        path.write_bytes(whole.read(100_000) if content is None else content)
    with pytest.raises(InputError, match=r"model\.safetensors: this is not"):
        Backbone(path)

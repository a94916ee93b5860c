"""Linear layers in 8-bit integers, which a processor with VNNI multiplies three times as fast."""

import torch
from torch import Tensor, nn

MIN_WIDTH = 128  # a narrower layer gains less than quantising its input costs


def has_int8() -> bool:
    return any(torch.cpu.get_capabilities().get(name) for name in ("avx512_vnni", "avx_vnni"))


def quantise(module: nn.Module) -> None:
    """Replace the wide linear layers under a module, in place."""
    for name, child in module.named_children():
        if not isinstance(child, nn.Linear):
            quantise(child)
        elif child.in_features >= MIN_WIDTH:
            setattr(module, name, Int8Linear(child))


class Int8Linear(nn.Module):
    """Dynamic quantisation: a scale for each output's weights, and one for the whole input."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weights, self.bias = layer.weight.detach(), layer.bias.detach()
        self.scales = weights.abs().amax(dim=1).clamp(min=1e-12) / 127
        self.zeros = torch.zeros(len(weights), dtype=torch.long)
        levels = (weights / self.scales[:, None]).round().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(levels, None)

    def forward(self, values: Tensor) -> Tensor:
        least, most = (float(each) for each in torch.aminmax(values))
        # One level to spare, as the zero point is rounded.
        scale = max(max(most, 0) - min(least, 0), 1e-12) / 254
        zero = round(-min(least, 0) / scale)
        levels = torch.add(torch.tensor(zero + 0.5), values, alpha=1 / scale).to(torch.uint8)
        weights = self.packed, self.scales, self.zeros, self.bias
        plain_floats: tuple[object, ...] = 1.0, 0, torch.float32, "none", [], ""
        return torch.ops.onednn.qlinear_pointwise(levels, scale, zero, *weights, *plain_floats)

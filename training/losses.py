"""Cross-entropies of the heads' outputs against a batch's labels. Unknown labels cost nothing."""

import torch
from foundrig.landmarks.crop import CELLS
from foundrig.landmarks.heads import NAMINGS, SUMMARY_SIZES
from foundrig.landmarks.names import JOINTS
from torch import Tensor
from torch.nn import functional

from .example import UNLABELLED
from .features import Pool
from .network import HeadNetwork

SPREAD = 1.2  # of a joint's Gaussian target, in cells


def batch_loss(network: HeadNetwork, batch: Pool, features: Tensor) -> Tensor:
    summary, cells = network(features, batch["outline"].float(), batch["around"], batch["angles"])
    bodies, facings, visible = summary.split(SUMMARY_SIZES, -1)
    naming = batch["naming"]
    visible = torch.where(naming[:, None] == 0, *visible.chunk(NAMINGS, -1))
    known = batch["visible"].isfinite()
    hiding = functional.binary_cross_entropy_with_logits(
        visible, batch["visible"].nan_to_num(), reduction="none"
    )
    weights, biases = (
        each.unflatten(0, (NAMINGS, -1))[naming] for each in network.parts.parameters()
    )
    parts = torch.baddbmm(biases[..., None], weights, cells.mT)
    return (
        _joint_loss(joint_logits(network, batch, cells), batch)
        + 0.7 * functional.cross_entropy(parts, batch["parts"].long(), ignore_index=UNLABELLED)
        + 0.3 * (hiding * known).sum() / known.sum()
        + 0.2 * functional.cross_entropy(bodies, batch["body"], label_smoothing=0.01)
        + 0.3 * functional.cross_entropy(facings, batch["facing"])
    )


def joint_logits(network: HeadNetwork, batch: Pool, cells: Tensor) -> Tensor:
    """Return the maps of each sample's named joints: (batch, joints, cells)."""
    return network.joints[batch["named"] + len(JOINTS) * batch["naming"][:, None]] @ cells.mT


def _joint_loss(logits: Tensor, batch: Pool) -> Tensor:
    known = batch["joints"][..., 0].isfinite()
    along = batch["places"][..., None] * CELLS + torch.arange(CELLS, device=logits.device)
    offsets = along[:, None] - batch["joints"].nan_to_num()[:, :, None, :, None]
    across, down = (-0.5 * (offsets / SPREAD) ** 2).clamp(min=-30).exp().unbind(-2)
    target = (down[..., :, None] * across[..., None, :]).flatten(2)
    losses = -(target * logits.log_softmax(-1)).sum(-1) / target.sum(-1)
    return (losses * known).sum() / known.sum()

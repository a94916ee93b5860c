"""Scores heads on held-out samples, by each map's highest cell and with no body plan fitted."""

from collections.abc import Sequence

import torch
from foundrig.landmarks.crop import CELLS, PATCH
from foundrig.landmarks.heads import SUMMARY_SIZES
from foundrig.landmarks.names import JOINT_TWINS, JOINTS

from .features import Pool
from .losses import joint_logits
from .network import HeadNetwork
from .photographs import Photograph
from .samples import Sample, to_sample

REACH = 0.15  # of the square root of the mask's area
# Joints that the photographs' labels place, and this project does not derive.
PLACED = ("_elbow", "_stifle", "_knee", "_wrist", "front_near_foot", "front_far_foot")
PLACED += ("hind_near_foot", "hind_far_foot", "leg_near_ankle", "leg_far_ankle")


def held_out_samples(photographs: Sequence[Photograph]) -> dict[str, list[Sample]]:
    samples: dict[str, list[Sample]] = {"sheep": [], "people": []}
    for photo in photographs:
        if photo.held_out:
            example = photo.example()
            sample = to_sample(example, frontal=example.facing[2] > 0.5)
            samples["people" if photo.is_person else "sheep"].append(sample)
    return samples


@torch.no_grad()
def measure(network: HeadNetwork, pool: Pool, *, blind: bool = False) -> dict[str, float]:
    """Return the shares of limb joints, noses, bodies and facings that are right."""
    features = pool["features"].float() * (not blind)
    summary, cells = network(features, pool["outline"].float(), pool["around"], pool["angles"])
    bodies, facings, _ = summary.split(SUMMARY_SIZES, -1)
    best = joint_logits(network, pool, cells).argmax(-1)
    corners = pool["places"].gather(1, (best // CELLS**2)[..., None].expand(-1, -1, 2)) * CELLS
    peaks = corners + torch.stack([best % CELLS, best // CELLS % CELLS], -1)
    areas = (pool["outline"][..., : (PATCH // 2) ** 2].float().mean(-1) + 1).sum(-1) / 2 * CELLS**2
    close = (
        torch.cdist(pool["joints"].nan_to_num(-1e3), peaks.float())
        < REACH * areas.sqrt()[:, None, None]
    )
    named, known = pool["named"], pool["joints"][..., 0].isfinite()
    twins = named.new_tensor(JOINT_TWINS)[named][:, :, None] == named[:, None]
    limbs = known & named.new_tensor([name.endswith(PLACED) for name in JOINTS]).bool()[named]
    hits = close.diagonal(dim1=1, dim2=2)
    right = {
        "limbs": hits[limbs],
        "either side": (hits | (close & twins).any(-1))[limbs],
        "nose": hits[known & (named == JOINTS.index("nose"))],
        "body": bodies.argmax(-1) == pool["body"],
        "facing": pool["facing"].gather(1, facings.argmax(-1, keepdim=True)) > 0.1,
    }
    return {name: round(each.float().mean().item(), 3) for name, each in right.items() if len(each)}

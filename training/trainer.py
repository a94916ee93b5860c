"""Fits the heads to a pool of samples: Muon (Jordan et al., 2024) for matrices, else AdamW."""

from collections import defaultdict

import torch
from torch import Tensor

from .features import Pool
from .losses import batch_loss
from .network import HeadNetwork
from .recipe import Recipe

MOMENTUM = 0.92
WARM_UP = 0.02  # of the steps


class Trainer:
    def __init__(self, recipe: Recipe, pool: Pool) -> None:
        torch.manual_seed(recipe.seed)
        self.recipe, self.pool, device = recipe, pool, pool["features"].device
        self.network = HeadNetwork(recipe.taps, recipe.width, recipe.depth).to(device)
        self.matrices, others = defaultdict(list), []
        for name, each in self.network.named_parameters():
            inner = name.startswith(("blocks", "features", "cells")) and name.endswith("weight")
            (self.matrices[each.shape] if inner else others).append(each)
        self.momenta = [
            torch.zeros(len(group), *shape, device=device) for shape, group in self.matrices.items()
        ]
        self.rate = torch.zeros((), device=device)
        self.adam = torch.optim.AdamW(
            others, self.rate, (0.9, 0.98), weight_decay=0.01, capturable=device.type == "cuda"
        )

    def schedule(self, step: int) -> None:
        """Set the learning rate, which rises quickly and falls linearly."""
        done = (step + 1) / self.recipe.steps
        self.rate.fill_(self.recipe.rate * min(done / WARM_UP, 1.01 - done))

    def step(self) -> Tensor:
        rows = torch.randint(len(self.pool["body"]), (self.recipe.batch,), device=self.rate.device)
        batch = {key: values[rows] for key, values in self.pool.items()}
        loss = batch_loss(self.network, batch, self._thinned(batch["features"].float()))
        self.network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2)
        self.adam.step()
        self._muon()
        return loss.detach()

    def _thinned(self, features: Tensor) -> Tensor:
        """Drop channels, patches, and all of some samples, which teaches the outline alone."""
        (batch, count, width), recipe = features.shape, self.recipe

        def kept(chance: float, *shape: int) -> Tensor:
            return torch.rand(shape, device=features.device) >= chance

        features *= kept(recipe.dropout, batch, 1, width) / (1 - recipe.dropout)
        features *= kept(recipe.dropout / 3, batch, count, 1) & kept(recipe.blind, batch, 1, 1)
        return features

    @torch.no_grad()
    def _muon(self) -> None:
        for (shape, group), momentum in zip(self.matrices.items(), self.momenta, strict=True):
            gradients = torch.stack([each.grad for each in group])
            momentum.mul_(MOMENTUM).add_(gradients)
            updates = _orthogonalised(gradients + MOMENTUM * momentum) * 0.2 * max(shape) ** 0.5
            for each, update in zip(group, updates, strict=True):
                each -= self.rate * (update + self.recipe.decay * each)


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Return the matrices with singular values near 1, by Newton and Schulz's iteration."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT).mT
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-9)
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = 3.4445 * matrices + (2.0315 * gram @ gram - 4.775 * gram) @ matrices
    return matrices

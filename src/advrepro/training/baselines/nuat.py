"""Sriramanan et al.'s NuAT: clean training, with a nuclear-norm penalty on the attack's effect."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from advrepro.attacks.ball import Ball
from advrepro.training.baselines.steps import (
    Criterion,
    Trained,
    ascend,
    corner,
    gradient_of,
    within,
)


def nuclear(change: Tensor) -> Tensor:
    # The SVD raises on a NaN, which is to end the run with a flag.
    return torch.linalg.matrix_norm(change.nan_to_num(0.0, 0.0, 0.0), "nuc") / len(change)


@dataclass
class NuAT:
    step: float
    noise: float  # in radii
    weight: float  # at the end of training; it rises from 0
    batches: int = 0

    def __call__(
        self,
        model: nn.Module,
        images: Tensor,
        labels: Tensor,
        radius: float,
        ball: Ball,
        criterion: Criterion,
        progress: float,
    ) -> Trained:
        weight, clean = self.weight * progress, model(images)
        start = within(ball, images, self.noise * corner(ball, images)).requires_grad_()
        noisy = model(start)
        ascended = cross_entropy(noisy, labels)
        if self.batches % 2:
            ascended = ascended + weight * nuclear(noisy - clean.detach())
        self.batches += 1
        adversarial = ascend(ball, images, start, gradient_of(ascended, start), self.step)
        return adversarial, criterion(clean, labels) + weight * nuclear(model(adversarial) - clean)

"""Andriushchenko and Flammarion's GradAlign: FGSM, with gradients that agree across the ball."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, cross_entropy

from advrepro.attacks.ball import Ball
from advrepro.training.baselines.steps import (
    Criterion,
    Trained,
    ascend,
    gradient_of,
    within,
)


@dataclass
class GradAlign:
    step: float
    weight: float

    def __call__(
        self,
        model: nn.Module,
        images: Tensor,
        labels: Tensor,
        radius: float,
        ball: Ball,
        criterion: Criterion,
    ) -> Trained:
        clean = images.clone().requires_grad_()
        gradient = gradient_of(cross_entropy(model(clean), labels), clean)
        adversarial = ascend(ball, images, images, gradient, self.step)
        loss = criterion(model(adversarial), labels)

        noise = ball.scaled(2 * torch.rand_like(images) - 1)
        nearby = within(ball, images, noise).requires_grad_()
        other = gradient_of(cross_entropy(model(nearby), labels), nearby, create_graph=True)
        agreement = cosine_similarity(gradient.flatten(1), other.flatten(1), eps=1e-20).mean()
        return adversarial, loss + self.weight * (1 - agreement)

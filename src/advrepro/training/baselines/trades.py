"""Zhang et al.'s TRADES: clean training, with answers that diverge little across the ball."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import kl_div

from advrepro.attacks.ball import Ball
from advrepro.training.baselines.steps import (
    Criterion,
    Trained,
    ascend,
    gradient_of,
    within,
)


def divergence(clean: Tensor, attacked: Tensor) -> Tensor:
    """KL(p(clean) || p(attacked))."""
    return kl_div(
        attacked.log_softmax(1), clean.log_softmax(1), reduction="batchmean", log_target=True
    )


@dataclass
class TRADES:
    steps: int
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
        model.eval()
        with torch.no_grad():
            clean = model(images)
        adversarial = within(ball, images, 0.001 * torch.randn_like(images))
        for _ in range(self.steps):
            point = adversarial.requires_grad_()
            gradient = gradient_of(divergence(clean, model(point)), point)
            adversarial = ascend(ball, images, point, gradient, self.step)
        model.train()
        clean = model(images)
        return adversarial, criterion(clean, labels) + self.weight * divergence(
            clean, model(adversarial)
        )

"""Shafahi et al.'s free training: one backward pass steps both the weights and the perturbation."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from advrepro.attacks.ball import Ball
from advrepro.training.baselines.steps import (
    Criterion,
    ascend,
    within,
)


@dataclass
class Free:
    step: float
    delta: Tensor | None = None  # carried between replays, and on to the next batch

    def __call__(
        self,
        model: nn.Module,
        images: Tensor,
        labels: Tensor,
        radius: float,
        ball: Ball,
        criterion: Criterion,
        learn: Callable[[Tensor], None],
    ) -> Tensor:
        if self.delta is None:
            self.delta = torch.zeros_like(images)
        delta = self.delta[: len(images)]
        adversarial = within(ball, images, delta).requires_grad_()
        learn(criterion(model(adversarial), labels))
        assert adversarial.grad is not None
        delta.copy_(ascend(ball, images, adversarial, adversarial.grad, self.step) - images)
        return adversarial

"""Zheng et al.'s ATTA: each image's attack carries on from where it ended in the last epoch."""

from dataclasses import dataclass

from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from advrepro.attacks.ball import Ball
from advrepro.training.baselines.steps import (
    ascend,
    gradient_of,
    within,
)
from advrepro.training.batches import Crop


@dataclass
class ATTA:
    step: float
    reset_every: float  # epochs
    deltas: Tensor | None = None  # one for each image, as it is before its crop and flip

    def __call__(
        self,
        model: nn.Module,
        images: Tensor,
        labels: Tensor,
        radius: float,
        ball: Ball,
        indices: Tensor,
        count: int,
        crop: Crop,
        epoch: int,
    ) -> Tensor:
        if self.deltas is None:
            self.deltas = images.new_zeros(count, *images.shape[1:])
        if epoch % self.reset_every == 0:
            self.deltas[indices] = 0
        stored = self.deltas[indices]
        start = within(ball, images, crop.apply(stored)).requires_grad_()
        gradient = gradient_of(cross_entropy(model(start), labels), start)
        adversarial = ascend(ball, images, start, gradient, self.step)
        self.deltas[indices] = crop.undo(adversarial - images, stored)
        return adversarial

"""Jia et al.'s FGSM-MEP: each image starts from a perturbation that follows its past gradients."""

from dataclasses import dataclass

from torch import Tensor, nn
from torch.nn.functional import cross_entropy, mse_loss

from advrepro.attacks.ball import Ball
from advrepro.training.baselines.steps import (
    Trained,
    ascend,
    corner,
    gradient_of,
    stride,
    within,
)


@dataclass
class FGSMMEP:
    """As in its authors' code, the attack's labels are smoothed too, and a stored perturbation
    does not follow the image's crop.
    """

    step: float
    weight: float
    decay: float
    true_share: float  # of the smoothed label
    reset_every: float  # epochs
    deltas: Tensor | None = None
    momenta: Tensor | None = None

    def __call__(
        self,
        model: nn.Module,
        images: Tensor,
        labels: Tensor,
        radius: float,
        ball: Ball,
        indices: Tensor,
        count: int,
        epoch: int,
    ) -> Trained:
        if self.deltas is None or self.momenta is None:
            self.deltas, self.momenta = (images.new_zeros(count, *images.shape[1:]) for _ in "dm")
        if epoch % self.reset_every == 0:
            self.deltas[indices], self.momenta[indices] = corner(ball, images), 0
        delta = self.deltas[indices]
        start = within(ball, images, delta).requires_grad_()
        before = model(start)
        gradient = gradient_of(self._smoothed(before, labels), start, retain_graph=True)
        adversarial = ascend(ball, images, images + delta, gradient, self.step)
        after = model(adversarial)

        momentum = self.decay * self.momenta[indices] + gradient / (gradient.abs().sum() + 1e-12)
        self.momenta[indices] = momentum
        self.deltas[indices] = ball.clip(delta + stride(ball, momentum, self.step))
        return adversarial, self._smoothed(after, labels) + self.weight * mse_loss(after, before)

    def _smoothed(self, logits: Tensor, labels: Tensor) -> Tensor:
        classes = logits.shape[1]
        smoothing = (1 - self.true_share) * classes / (classes - 1)  # torch's spreads over them all
        return cross_entropy(logits, labels, label_smoothing=smoothing)

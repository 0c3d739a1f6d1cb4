"""Jordan et al.'s Muon: step a layer's filters along their momentum, made nearly orthogonal.

torch.optim.Muon takes only matrices, and reads its rate on the host, which no CUDA graph can do.
"""

import torch
from torch import Tensor, nn

from advrepro.training.settings import MuonSettings

QUINTIC = 3.4445, -4.7750, 2.0315  # five rounds of it bring a singular value to about 1
ROUNDS = 5


def orthogonalised(matrix: Tensor) -> Tensor:
    """With the same singular vectors, by the Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    linear, cubic, quintic = QUINTIC
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(ROUNDS):
        gram = matrix @ matrix.T
        matrix = linear * matrix + (cubic * gram + quintic * gram @ gram) @ matrix
    return matrix


def hidden_filters(model: nn.Module) -> list[Tensor]:
    """Not those of the first convolution, whose few inputs leave little to make orthogonal."""
    return [layer.weight for layer in model.modules() if isinstance(layer, nn.Conv2d)][1:]


class Muon:
    def __init__(self, filters: list[Tensor], settings: MuonSettings) -> None:
        self.filters, self.settings = filters, settings
        self.momenta = [torch.zeros_like(weight) for weight in filters]

    @torch.no_grad()
    def step(self, level: Tensor) -> None:
        """At `level` times the peak rate."""
        rate, decay = self.settings.rate * level, self.settings.momentum
        for weight, momentum in zip(self.filters, self.momenta, strict=True):
            if weight.grad is None:
                continue
            gradient, weight.grad = weight.grad, None
            momentum.lerp_(gradient, 1 - decay)
            ahead = gradient.lerp(momentum, decay)  # Nesterov's
            direction = orthogonalised(ahead.flatten(1)).view_as(weight)
            weight.sub_(rate * (direction + self.settings.weight_decay * weight))

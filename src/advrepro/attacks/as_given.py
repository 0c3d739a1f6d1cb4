"""A user's model, called so that its habits cannot upset an attack."""

import torch
from torch import Tensor, nn


class AsGiven(nn.Module):
    """The model may change its input in place, view it, and squeeze a batch of one."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, images: Tensor) -> Tensor:
        logits = self.model(images.clone(memory_format=torch.contiguous_format))
        squeezed = len(images) == 1 and isinstance(logits, Tensor) and logits.ndim == 1
        return logits[None] if squeezed else logits

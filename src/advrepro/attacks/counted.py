"""The model as a user's attack gets it: a frozen copy that counts the gradients taken of it."""

from copy import deepcopy
from functools import partial
from typing import Any

import torch
from torch import Tensor

from advrepro.attacks.target import Target
from advrepro.models.logits import AsGiven


class Counted(AsGiven):
    def __init__(self, target: Target) -> None:
        super().__init__(deepcopy(target.model))
        for weight in self.parameters():
            weight.requires_grad_(False)
        self.training = False
        # A function, so that an attack's own copy of this model still counts for the same target.
        self._count = lambda *seen: _count(target, *seen)

    def forward(self, images: Tensor) -> Tensor:
        if not (images.requires_grad and torch.is_grad_enabled()):
            return super().forward(images)
        # A view, because hooks would pile up on a tensor that the attack uses again.
        images = images.view_as(images)
        slopes: list[Tensor] = []
        images.register_hook(partial(self._count, slopes))
        logits = super().forward(images)
        logits.register_hook(slopes.append)
        return logits

    def __getattr__(self, name: str) -> Any:
        """The model's own layers, for attacks on its features."""
        try:
            return super().__getattr__(name)
        except AttributeError:
            if name.startswith("_"):
                raise
            return getattr(super().__getattr__("model"), name)


def _count(target: Target, slopes: list[Tensor], gradient: Tensor) -> None:
    whole = _unbatched(gradient)
    target.passes += whole.numel() // gradient.shape[1:].numel()
    if slopes and whole is gradient:
        target.count_unusable(gradient.detach(), slopes[-1].detach())
    slopes.clear()


def _unbatched(gradient: Tensor) -> Tensor:
    """Under either of PyTorch's vmaps, what looks like one gradient stands for many."""
    if torch._C._functorch.is_legacy_batchedtensor(gradient):  # from is_grads_batched
        return torch._remove_batch_dim(gradient, level=1, batch_size=1, out_dim=0)
    return torch.func.debug_unwrap(gradient)

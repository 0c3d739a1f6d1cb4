"""The memory that a pass takes, which also stands for how long it takes."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn


@contextmanager
def kept_for_backward() -> Iterator[dict[int, int]]:
    """The bytes of each activation that is kept meanwhile, by its address."""
    kept = {}

    def note(tensor: Tensor) -> Tensor:
        # A weight, or its transpose, does not grow with the batch.
        weight = isinstance(tensor, nn.Parameter) or isinstance(tensor._base, nn.Parameter)
        if tensor.requires_grad and not weight:
            kept[tensor.data_ptr()] = tensor.nbytes
        return tensor.detach()

    with torch.autograd.graph.saved_tensors_hooks(note, lambda tensor: tensor):
        yield kept


def activation_bytes(network: nn.Module, image: Tensor) -> int:
    """What a backward pass keeps for one image."""
    with kept_for_backward() as kept:
        network(image[None].clone().requires_grad_())
    return sum(kept.values()) + 4 * image.nbytes

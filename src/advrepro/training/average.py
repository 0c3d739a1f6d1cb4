"""A running average of a network's weights."""

from collections.abc import Iterable
from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import update_bn

DECAY = 0.999


class Average:
    def __init__(self, model: nn.Module) -> None:
        self.model, self.followed = deepcopy(model), model

    @torch.no_grad()
    def update(self, steps_taken: int) -> None:
        """At its full decay from the start, it would stay at chance for many epochs."""
        decay = min(DECAY, (steps_taken + 1) / (steps_taken + 10))
        ours, theirs = (list(each.parameters()) for each in (self.model, self.followed))
        torch._foreach_lerp_(ours, theirs, 1 - decay)  # type: ignore[arg-type]

    def settle(self, batches: Iterable[Tensor]) -> None:
        """Batch norm's statistics belong to the weights, so these weights need their own."""
        for ours, theirs in zip(self.model.buffers(), self.followed.buffers(), strict=True):
            ours.copy_(theirs)
        update_bn(batches, self.model)

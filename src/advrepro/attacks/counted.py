"""What other people's attacks get: a frozen model that counts its passes, and seeded randomness."""

import random
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from advrepro.attacks.target import Target
from advrepro.models.logits import AsGiven


class Counted(AsGiven):
    def __init__(self, target: Target, copy: nn.Module) -> None:
        super().__init__(copy)
        for weight in self.parameters():
            weight.requires_grad_(False)
        self.training = False
        # Functions, so that an attack's own copy of this model still counts for the same target.
        self._count_forward = lambda rows: target.count(forward=rows)
        self._count = lambda *seen: _count(target, *seen)

    def forward(self, images: Tensor) -> Tensor:
        self._count_forward(len(images))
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
    target.count(backward=whole.numel() // gradient.shape[1:].numel())
    if slopes and whole is gradient:
        target.count_unusable(gradient.detach(), slopes[-1].detach())
    slopes.clear()


def _unbatched(gradient: Tensor) -> Tensor:
    """Under either of PyTorch's vmaps, what looks like one gradient stands for many."""
    if torch._C._functorch.is_legacy_batchedtensor(gradient):  # from is_grads_batched
        return torch._remove_batch_dim(gradient, level=1, batch_size=1, out_dim=0)
    return torch.func.debug_unwrap(gradient)


@contextmanager
def seeded(generator: torch.Generator, device: torch.device) -> Iterator[None]:
    """Seed the global generators that foreign code draws from, and put them back afterwards."""
    seed = int(torch.randint(2**32, (), generator=generator))
    gpus = [device] if device.type == "cuda" else []
    with ExitStack() as stack:
        stack.enter_context(torch.random.fork_rng(gpus))
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())
        random.seed(seed)
        np.random.seed(seed)
        torch.default_generator.manual_seed(seed)
        if gpus:
            torch.cuda.manual_seed(seed)
        yield

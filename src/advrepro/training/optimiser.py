"""An optimiser whose rate and momentum live on the device, so that a CUDA graph can vary them."""

from typing import Any

import torch
from torch import Tensor, nn

from advrepro.models.weights import head_of
from advrepro.training.muon import Muon, hidden_filters
from advrepro.training.settings import Recipe

DROP = 0.1  # the factor of each step down


def schedule(recipe: Recipe, steps: int) -> Tensor:
    """For each step, the share of the peak rate: a triangle, or steps down from one."""
    progress = torch.arange(steps, dtype=torch.float64) / steps
    if recipe.peak_at is None:
        return (DROP ** (progress[:, None] >= progress.new_tensor(recipe.drops_at)).sum(1)).float()
    return torch.minimum(progress / recipe.peak_at, (1 - progress) / (1 - recipe.peak_at)).float()


class Optimiser:
    def __init__(self, model: nn.Module, recipe: Recipe, half: bool) -> None:
        self.recipe = recipe
        self.muon = recipe.muon and Muon(hidden_filters(model), recipe.muon)
        filters = set(self.muon.filters if self.muon else ())
        self.weights = weights = [w for w in model.parameters() if w not in filters]
        device = weights[0].device
        in_head = set(head_of(model).parameters())
        groups = [
            {"params": [w for w in weights if w not in in_head], "peak": recipe.rate},
            {
                "params": [w for w in weights if w in in_head],
                "peak": recipe.head_rate or recipe.rate,
            },
        ]
        for group in groups:
            group["lr"] = torch.zeros((), device=device)
        self.scaler = torch.amp.GradScaler(device.type, init_scale=2.0**10, enabled=half)
        self.velocities = []
        self.inner: torch.optim.Optimizer
        if recipe.optimiser == "adam":
            self.inner = torch.optim.Adam(
                groups,
                betas=(recipe.momentum, 0.999),
                weight_decay=recipe.weight_decay,
                fused=True,
                capturable=device.type == "cuda",
            )
        else:
            # torch takes momentum only as a constant, so it is given 1 and `step` does the decay.
            self.inner = torch.optim.SGD(
                groups, momentum=1.0, weight_decay=recipe.weight_decay, fused=True
            )
            self.velocities = [torch.zeros_like(weight) for weight in weights]
            for weight, velocity in zip(weights, self.velocities, strict=True):
                self.inner.state[weight]["momentum_buffer"] = velocity

    def step(self, loss: Tensor, level: Tensor) -> None:
        """Descend on `loss` at `level` times the peak rate."""
        self.inner.zero_grad()
        self.scaler.scale(loss).backward()
        for group in self.inner.param_groups:
            group["lr"].copy_(group["peak"] * level)
        if self.velocities:
            momentum = self.recipe.momentum - self.recipe.momentum_dip * level
            torch._foreach_mul_(self.velocities, momentum)
        self.scaler.step(self.inner)
        self.scaler.update()
        if self.muon:
            self.muon.step(level)

    def state(self) -> dict[str, Any]:
        """The rates are left out, because each step sets them anew."""
        moments = [self.inner.state[weight] for weight in self.weights]
        return {"moments": moments, "muon": self._momenta(), "scaler": self.scaler.state_dict()}

    def restore(self, state: dict[str, Any]) -> None:
        """In place, unlike torch's `load_state_dict`. Adam has no moments before its first step."""
        for weight, moments in zip(self.weights, state["moments"], strict=True):
            for name, value in moments.items():
                self.inner.state[weight].setdefault(name, value.to(weight.device)).copy_(value)
        for momentum, saved in zip(self._momenta(), state["muon"], strict=True):
            momentum.copy_(saved)
        self.scaler.load_state_dict(state["scaler"])

    def forget(self) -> None:
        """Return to the state before any step, in place."""
        for state in self.inner.state.values():
            for tensor in state.values():
                tensor.zero_()
        for momentum in self._momenta():
            momentum.zero_()

    def _momenta(self) -> list[Tensor]:
        return self.muon.momenta if self.muon else []

"""The inner loop. FGSM, PGD, momentum and MIRP differ only in its settings."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from advrepro.attacks.rows import PIXELS
from advrepro.config.training import Threat


class Carry(NamedTuple):
    """What one batch leaves for the next, slot by slot: slot i goes to an unrelated image."""

    delta: Tensor
    momentum: Tensor


def project(delta: Tensor, images: Tensor, radius: float) -> Tensor:
    """Clip to the ball, then so that the perturbed pixels stay in [0, 1]."""
    return delta.clamp(-radius, radius).clamp(-images, 1 - images)


def begin(threat: Threat, images: Tensor, carried: Carry, noise: Tensor) -> Carry:
    """The inner loop's start. `noise` is uniform on the ball."""
    match threat.method.start:
        case "zero":
            delta = torch.zeros_like(images)
        case "uniform":
            delta = project(noise, images, threat.radius)
        case "carried":
            delta = carried.delta  # as in Wong's code, not yet clipped to this image's box
    keep = threat.method.carry_momentum
    return Carry(delta, carried.momentum if keep else torch.zeros_like(images))


def ascend(
    images: Tensor, state: Carry, gradient: Tensor, decay: Tensor, step: Tensor, radius: float
) -> Carry:
    """One step of Mohandas et al.'s Algorithm 2."""
    gradient = gradient.nan_to_num(0.0, 0.0, 0.0)  # a NaN would stay in the momentum for ever
    momentum = decay * state.momentum + gradient / (gradient.abs().sum(PIXELS, True) + 1e-12)
    return Carry(project(state.delta + step * momentum.sign(), images, radius), momentum)


class Adversary:
    def __init__(self, threat: Threat, device: torch.device, compile: bool = False) -> None:
        self.threat = threat
        # As tensors, so that every method shares one compiled step.
        self.decay = torch.tensor(threat.method.decay, device=device)
        self.step = torch.tensor(threat.method.step * threat.radius, device=device)
        self.ascend = torch.compile(ascend, dynamic=False) if compile else ascend

    def perturb(
        self, gradient_at: Callable[[Tensor], Tensor], images: Tensor, carried: Carry, noise: Tensor
    ) -> Carry:
        state = begin(self.threat, images, carried, noise)
        for _ in range(self.threat.method.steps):
            gradient = gradient_at(images + state.delta)
            state = self.ascend(images, state, gradient, self.decay, self.step, self.threat.radius)
        return state

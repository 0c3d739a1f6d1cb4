"""The inner loop. FGSM, PGD, momentum and MIRP differ only in its settings."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from advrepro.attacks.ball import Ball
from advrepro.attacks.rows import PIXELS
from advrepro.training.settings import Threat


class Carry(NamedTuple):
    """What one batch leaves for the next, slot by slot: slot i goes to an unrelated image."""

    delta: Tensor
    momentum: Tensor


def ball_for(threat: Threat) -> Ball:
    return Ball(threat.radius, threat.norm)


def project(delta: Tensor, images: Tensor, threat: Threat) -> Tensor:
    """Clip to the ball, then so that the perturbed pixels stay in [0, 1]."""
    if threat.method.project:
        delta = ball_for(threat).clip(delta)
    return delta.clamp(-images, 1 - images)


def begin(threat: Threat, images: Tensor, carried: Carry, noise: Tensor) -> Carry:
    """The inner loop's start. `noise` is uniform within the radius, pixel by pixel."""
    match threat.method.start:
        case "zero":
            delta = torch.zeros_like(images)
        case "uniform":
            noise = noise if threat.norm == "linf" else ball_for(threat).scaled(noise)
            delta = project(threat.method.noise * noise, images, threat)
        case "signs":
            delta = project(
                threat.method.noise * ball_for(threat).scaled(noise.sign()), images, threat
            )
        case "carried":
            delta = carried.delta  # as in Wong's code, not yet clipped to this image's box
    keep = threat.method.carry_momentum
    return Carry(delta, carried.momentum if keep else torch.zeros_like(images))


def perturb(
    threat: Threat,
    gradient_at: Callable[[Tensor], Tensor],
    images: Tensor,
    carried: Carry,
    noise: Tensor,
) -> Carry:
    """Mohandas et al.'s Algorithm 2, for one batch."""
    method, ball = threat.method, ball_for(threat)
    delta, momentum = begin(threat, images, carried, noise)
    for _ in range(method.steps):
        # A NaN would stay in the carried momentum for ever.
        gradient = gradient_at(images + delta).nan_to_num(0.0, 0.0, 0.0)
        momentum = method.decay * momentum + gradient / (gradient.abs().sum(PIXELS, True) + 1e-12)
        delta = project(delta + method.step * ball.radius * ball.steepest(momentum), images, threat)
    return Carry(delta, momentum)

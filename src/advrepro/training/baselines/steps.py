"""What the baselines share."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from advrepro.attacks.ball import Ball

Criterion = Callable[[Tensor, Tensor], Tensor]  # the recipe's loss, of logits and labels
Trained = tuple[Tensor, Tensor]  # adversarial images, and the loss to descend


def within(ball: Ball, images: Tensor, delta: Tensor) -> Tensor:
    """The images, moved by as much of `delta` as the ball and [0, 1] allow."""
    return (images + ball.clip(delta.detach())).clamp(0, 1)


def stride(ball: Ball, gradient: Tensor, step: float) -> Tensor:
    """The steepest step of `step` radii."""
    return step * ball.radius * ball.steepest(gradient.nan_to_num(0.0, 0.0, 0.0))


def ascend(ball: Ball, images: Tensor, start: Tensor, gradient: Tensor, step: float) -> Tensor:
    return within(ball, images, start - images + stride(ball, gradient, step))


def corner(ball: Ball, like: Tensor) -> Tensor:
    """A random change of full length: in L-infinity, a sign for each pixel."""
    return ball.radius * ball.steepest(torch.randn_like(like))


def gradient_of(loss: Tensor, images: Tensor, **options: Any) -> Tensor:
    return torch.autograd.grad(loss, images, **options)[0]

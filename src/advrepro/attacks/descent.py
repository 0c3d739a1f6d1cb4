"""The step rules. The same code draws the toy figures and drives the attacks."""

import math
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor

Memory = tuple[Tensor, ...]  # what a rule remembers between steps


def cosine(first: float, last: float, progress: Tensor) -> Tensor:
    """Half a cosine wave, from `first` at progress 0 to `last` at progress 1."""
    return last + (first - last) * (1 + torch.cos(math.pi * progress)) / 2


class Rule(Protocol):
    def step(
        self, point: Tensor, gradient: Tensor, rate: Tensor, memory: Memory
    ) -> tuple[Tensor, Memory]: ...


class GradientDescent:
    def step(
        self, point: Tensor, gradient: Tensor, rate: Tensor, memory: Memory
    ) -> tuple[Tensor, Memory]:
        return point - rate * gradient, memory


@dataclass(frozen=True)
class HeavyBall:
    """Polyak's momentum. Its memory is the velocity."""

    momentum: float

    def step(
        self, point: Tensor, gradient: Tensor, rate: Tensor, memory: Memory
    ) -> tuple[Tensor, Memory]:
        velocity = self.momentum * memory[0] + gradient
        return point - rate * velocity, (velocity,)


class SignDescent:
    """Tan and Pu's equation 3."""

    def step(
        self, point: Tensor, gradient: Tensor, rate: Tensor, memory: Memory
    ) -> tuple[Tensor, Memory]:
        return point - rate * gradient.sign(), memory


@dataclass(frozen=True)
class FractionalDescent:
    """Tan and Pu's equation 7. Its memory is the previous point."""

    order: float
    guard: float = 1e-5  # from their code: two equal iterates would divide by zero

    def step(
        self, point: Tensor, gradient: Tensor, rate: Tensor, memory: Memory
    ) -> tuple[Tensor, Memory]:
        (previous,) = memory
        stride = (point - previous).abs() + self.guard
        scale = ((1 - self.order) * stride.log()).exp()  # stride^(1 - order); pow is slower
        return point - rate * gradient * scale, (point,)


@dataclass(frozen=True)
class Adam:
    """Kingma and Ba's rule, with a step count for each row."""

    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8

    @staticmethod
    def blank(point: Tensor) -> Memory:
        return (
            torch.zeros_like(point),
            torch.zeros_like(point),
            point.new_zeros(len(point), 1, 1, 1),
        )

    def step(
        self, point: Tensor, gradient: Tensor, rate: Tensor, memory: Memory
    ) -> tuple[Tensor, Memory]:
        mean, square, count = memory
        mean = mean.lerp(gradient, 1 - self.beta1)
        square = square.lerp(gradient * gradient, 1 - self.beta2)
        count = count + 1
        spread = (square / (1 - self.beta2**count)).sqrt() + self.epsilon
        return point - rate / (1 - self.beta1**count) * mean / spread, (mean, square, count)

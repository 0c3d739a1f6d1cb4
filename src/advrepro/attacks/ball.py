"""The changes that an attacker may make: a ball around each image, cut to [0, 1]."""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.linalg import vector_norm

from advrepro.attacks.rows import PIXELS, per_image
from advrepro.attacks.settings import Bounded

ORDERS = {"linf": math.inf, "l2": 2, "l1": 1}  # only a user's attack can keep to L1
NOISE_WINDOWS = 2**14
TINY = 1e-30  # keeps a zero length from dividing

Fence = tuple[Tensor, ...]  # what `project` needs of the images, worked out once


def drawn_by_pixels(images: Tensor, choices: int) -> Tensor:
    """A number below `choices` for each image, which the images around it cannot affect."""
    return (255 * images).round().sum(PIXELS, dtype=torch.int64) % choices


def noise_like(images: Tensor, tape: Tensor) -> Tensor:
    """For each image, a window of the tape."""
    count, channels, height, width = images.shape
    windows = tape.to(images).unfold(0, images.shape[1:].numel(), 1)
    picked = windows[drawn_by_pixels(images, NOISE_WINDOWS)]
    return picked.view(count, height, width, channels).permute(0, 3, 1, 2)


class Ball(NamedTuple):
    radius: float
    norm: str = "linf"

    def length(self, change: Tensor) -> Tensor:
        return vector_norm(change, ORDERS[self.norm], PIXELS)

    def steepest(self, gradient: Tensor) -> Tensor:
        """The step of unit length that gains the most along `gradient`."""
        if self.norm == "linf":
            return gradient.sign()
        # Squares underflow long before the gradient does.
        scaled = gradient / gradient.abs().amax(PIXELS, keepdim=True).clamp(min=TINY)
        return scaled / per_image(self.length(scaled).clamp(min=TINY))

    def clip(self, change: Tensor) -> Tensor:
        """The nearest change that is no longer than the radius."""
        if self.norm == "linf":
            return change.clamp(-self.radius, self.radius)
        return change * per_image((self.radius / self.length(change).clamp(min=TINY)).clamp(max=1))

    def around(self, images: Tensor) -> Fence:
        if self.norm == "linf":
            return (images - self.radius).clamp(min=0), (images + self.radius).clamp(max=1)
        return (images,)

    def project(self, points: Tensor, fence: Fence) -> Tensor:
        if self.norm == "linf":
            return points.clamp(*fence)
        # The box goes first, so that none of the radius is spent on pixels that cannot move.
        (images,) = fence
        return (images + self.clip(points.clamp(0, 1) - images)).clamp(0, 1)

    def noise(self, images: Tensor, generator: torch.Generator) -> Tensor:
        """Uniform in the cube or, in L2, on the sphere, where nearly all of that ball lies."""
        size = NOISE_WINDOWS + images.shape[1:].numel()
        if self.norm == "linf":
            return self.scaled(noise_like(images, 2 * torch.rand(size, generator=generator) - 1))
        return self.scaled(noise_like(images, torch.randn(size, generator=generator)))

    def scaled(self, noise: Tensor) -> Tensor:
        """Noise on [-1, 1], stretched to fill the cube or to reach the sphere."""
        return self.radius * (noise if self.norm == "linf" else self.steepest(noise))

    def whole(self, like: Tensor) -> "Ball":
        """The least ball of this norm that holds every image, wherever its centre is."""
        return Ball(float(self.length(torch.ones_like(like[:1]))), self.norm)


def ball_of(attack: Bounded) -> Ball:
    return Ball(attack.radius, attack.norm)

"""Dong et al.'s momentum iterative attack, in an L-infinity ball."""

from typing import NamedTuple

import torch
from torch import Tensor

from advrepro.attacks.losses import log_odds
from advrepro.attacks.rows import PIXELS, per_image
from advrepro.attacks.settings import MIFGSMSettings
from advrepro.attacks.target import Sources, Target


class Walk(NamedTuple):
    point: Tensor
    momentum: Tensor
    low: Tensor
    high: Tensor
    labels: Tensor


class MIFGSM(MIFGSMSettings):
    def __call__(self, target: Target, sources: Sources, generator: torch.Generator) -> Tensor:
        images, labels, _ = sources
        low, high = (images - self.radius).clamp(min=0), (images + self.radius).clamp(max=1)
        walk = Walk(images, torch.zeros_like(images), low, high, labels)
        return target.repeat(self._step, walk, self.steps).point

    def _step(self, target: Target, walk: Walk) -> Walk:
        point, momentum, low, high, labels = walk
        logits, pullback = target.linearise(point)
        gradient = pullback(log_odds(logits, labels)[1])
        momentum = self.decay * momentum + gradient / (gradient.abs().sum(PIXELS, True) + 1e-12)
        stride: Tensor | float = self.step_size
        if self.keep == "first":
            stride = self.step_size * per_image(~target.fooled(logits, labels)).to(point.dtype)
        return Walk(
            (point - stride * momentum.sign()).clamp(low, high), momentum, low, high, labels
        )

"""Dong et al.'s momentum iterative attack, in a ball."""

from typing import ClassVar, NamedTuple

import torch
from torch import Tensor

from advrepro.attacks.ball import Fence, ball_of
from advrepro.attacks.losses import LOSSES
from advrepro.attacks.rows import PIXELS, per_image
from advrepro.attacks.settings import MIFGSMSettings
from advrepro.attacks.target import Sources, Target


class Walk(NamedTuple):
    point: Tensor
    momentum: Tensor
    fence: Fence
    labels: Tensor


class MIFGSM(MIFGSMSettings):
    takes_rough_gradients: ClassVar[bool] = True

    def __call__(self, target: Target, sources: Sources, generator: torch.Generator) -> Tensor:
        images, labels, _ = sources
        walk = Walk(images, torch.zeros_like(images), ball_of(self).around(images), labels)
        return target.repeat(self._step, walk, self.steps).point

    def _step(self, target: Target, walk: Walk) -> Walk:
        point, momentum, fence, labels = walk
        logits, pullback = target.linearise(point)
        gradient = pullback(target.aimed(*LOSSES[self.loss](logits, labels))[1])
        momentum = self.decay * momentum + gradient / (gradient.abs().sum(PIXELS, True) + 1e-12)
        stride: Tensor | float = self.step_size
        if self.keep == "first":
            fooled = target.fooled(logits, labels, in_step=True)
            stride = self.step_size * per_image(~fooled).to(point.dtype)
        ball = ball_of(self)
        point = ball.project(point - stride * ball.steepest(momentum), fence)
        return Walk(point, momentum, fence, labels)

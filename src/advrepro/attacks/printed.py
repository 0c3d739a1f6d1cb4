"""Tan and Pu's Algorithms 1 and 2, read literally. Their code differs, and is what the tables run.

Both show the network w itself, and not T(w). MSELoss is taken to be a mean, as it is in PyTorch.
"""

import torch
from torch import Tensor

from advrepro.attacks.descent import FractionalDescent, Memory, Rule, SignDescent
from advrepro.attacks.penalty import Penalty, Search, squash
from advrepro.attacks.rows import PIXELS, per_image
from advrepro.attacks.settings import Algorithm1Settings, Algorithm2Settings
from advrepro.attacks.target import Sources, Target


class Printed(Penalty):
    def last_w(self, target: Target, sources: Sources) -> Tensor:
        start = self._start(target, sources, sources.images)
        return target.repeat(self._step, start._replace(point=start.w), self.steps).w

    def _advance(self, search: Search, w: Tensor, memory: Memory) -> Search:
        *fixed, taken, checked = search[3:]
        return Search._make((w, w, memory, *fixed, taken + 1, checked))


class Algorithm1(Algorithm1Settings, Printed):
    def rule(self) -> Rule:
        return FractionalDescent(self.order, guard=0.0)

    def begin(self, w: Tensor) -> tuple[Tensor, Memory]:
        return w + self.offset, (w,)

    def __call__(self, target: Target, sources: Sources, generator: torch.Generator) -> Tensor:
        """With no guard, two equal iterates give a NaN. That is no image, so the source stays."""
        w = self.last_w(target, sources)
        return torch.where(per_image(w.isnan().any(PIXELS)), sources.images, squash(w))

    def _move(
        self, target: Target, search: Search, logits: Tensor, loss: Tensor, loss_gradient: Tensor
    ) -> Search:
        gradient = 2 * (search.w - search.images) / search.w[0].numel() + loss_gradient
        rate = per_image(self._rate(search))
        return self._advance(search, *self.rule().step(search.w, gradient, rate, search.memory))


class Algorithm2(Algorithm2Settings, Printed):
    def rule(self) -> Rule:
        return SignDescent()

    def __call__(self, target: Target, sources: Sources, generator: torch.Generator) -> Tensor:
        return self.last_w(target, sources)

    def _move(
        self, target: Target, search: Search, logits: Tensor, loss: Tensor, loss_gradient: Tensor
    ) -> Search:
        w, memory = self.rule().step(search.w, loss_gradient, per_image(self._rate(search)), ())
        return self._advance(search, w.tanh(), memory)

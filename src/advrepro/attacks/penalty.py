"""CW, FOGDM and GSDM: one loop over ||T(w) - x||^2 + c L(T(w)), under three step rules."""

from abc import abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor

from advrepro.attacks import losses
from advrepro.attacks.rows import PIXELS, per_image
from advrepro.attacks.target import Sources, Target
from advrepro.config.attacks import CWSettings, FOGDMSettings, GSDMSettings, PenaltySettings
from advrepro.descent import Adam, FractionalDescent, Memory, Rule, SignDescent


class Closest(NamedTuple):
    """The nearest iterate so far that fools the model."""

    point: Tensor
    distance: Tensor  # squared


class Search(NamedTuple):
    point: Tensor  # T(w)
    w: Tensor
    memory: Memory
    images: Tensor
    own: Tensor  # the class to leave
    runner_up: Tensor
    closest: Closest
    taken: Tensor  # steps so far
    checked: Tensor  # the objective at the last abort check; -inf once aborted


def squash(w: Tensor) -> Tensor:
    """T(w) = (1 + tanh w) / 2, whose derivative is 2 T (1 - T)."""
    return torch.sigmoid(2 * w)


class Penalty(PenaltySettings):
    @abstractmethod
    def rule(self) -> Rule: ...

    def begin(self, w: Tensor) -> tuple[Tensor, Memory]:
        """The first point and the rule's memory, given the start."""
        return w, ()

    def __call__(self, target: Target, sources: Sources, generator: torch.Generator) -> Tensor:
        search = target.repeat(self._step, self._start(target, sources), self.steps)
        if self.keep == "last":
            return search.point
        return self._closest(target, search, target.logits(search.point)).point

    def _start(self, target: Target, sources: Sources) -> Search:
        images, labels, logits = sources
        own = labels if self.away_from == "label" else logits.argmax(1)
        runner_up = losses.rivals_only(logits, own, self.zero_mask).argmax(1)
        match self.start:
            case "image":
                w, memory = self.begin(torch.atanh((2 * images - 1) * (1 - self.shrink)))
            case "grey":
                w, memory = self.begin(torch.zeros_like(images))
            case "raw_pixels":
                w, memory = self.begin(images)
        never = images.new_full((len(images),), torch.inf)
        closest = Closest(images, never.masked_fill(target.fooled(logits, own, self.confidence), 0))
        return Search(
            squash(w), w, memory, images, own, runner_up, closest, torch.zeros_like(own), never
        )

    def _step(self, target: Target, search: Search) -> Search:
        logits, pullback = target.linearise(search.point)
        loss, slope = target.fuse(self._loss)(target, search, logits)
        return target.fuse(self._move)(target, search, logits, loss, pullback(slope))

    def _loss(self, target: Target, search: Search, logits: Tensor) -> tuple[Tensor, Tensor]:
        """c L, and its slope."""
        match self.loss:
            case "margin":
                # The best iterate counts only if it clears rounding error, so aim past that.
                floor = -self.confidence - (target.slack(logits) if self.keep == "best" else 0.0)
                log_p = self.scores == "log_probabilities"
                value, slope = losses.margin(logits, search.own, floor, self.zero_mask, log_p)
            case "log_probability":
                value, slope = losses.log_probability(logits, search.own)
            case "runner_up_cross_entropy":
                value, slope = (-x for x in losses.log_probability(logits, search.runner_up))
        return self.c * value, self.c * slope

    def _move(
        self, target: Target, search: Search, logits: Tensor, loss: Tensor, loss_gradient: Tensor
    ) -> Search:
        point, w, memory, images, own, runner_up, closest, taken, checked = search
        gradient = loss_gradient.add(point - images, alpha=2) * (2 * point * (1 - point))
        rate = torch.full_like(loss, self.rate)
        if self.late:
            rate = rate.masked_fill(taken >= self.late.after, self.late.rate)
        if self.abort_every:
            objective = _squared_distance(search) + loss
            objective = objective.masked_fill(objective > checked, -torch.inf)
            checked = torch.where(taken % self.abort_every == 0, objective, checked)
            rate = rate.masked_fill(checked == -torch.inf, 0)
        if self.keep == "best":
            closest = self._closest(target, search, logits)
        w, memory = self.rule().step(w, gradient, per_image(rate), memory)
        return Search(squash(w), w, memory, images, own, runner_up, closest, taken + 1, checked)

    def _closest(self, target: Target, search: Search, logits: Tensor) -> Closest:
        distance = _squared_distance(search)
        fooled = target.fooled(logits, search.own, self.confidence)
        closer = fooled & (distance < search.closest.distance)
        return Closest(
            torch.where(per_image(closer), search.point, search.closest.point),
            torch.where(closer, distance, search.closest.distance),
        )


def _squared_distance(search: Search) -> Tensor:
    return (search.point - search.images).square().sum(PIXELS)


class CW(CWSettings, Penalty):
    """Carlini and Wagner's L2 attack at a fixed c."""

    def rule(self) -> Rule:
        return Adam()

    def begin(self, w: Tensor) -> tuple[Tensor, Memory]:
        return w, Adam.blank(w)


class FOGDM(FOGDMSettings, Penalty):
    """Tan and Pu's fractional-order gradient descent attack."""

    def rule(self) -> Rule:
        return FractionalDescent(self.order)

    def begin(self, w: Tensor) -> tuple[Tensor, Memory]:
        return w + self.offset, (w,)


class GSDM(GSDMSettings, Penalty):
    """Tan and Pu's gradient-sign descent attack."""

    def rule(self) -> Rule:
        return SignDescent()

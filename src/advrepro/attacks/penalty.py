"""CW, FOGDM and GSDM: one loop over ||T(w) - x||^2 + c L(T(w)), under several step rules."""

from abc import abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor

from advrepro.attacks import losses
from advrepro.attacks.closest import Closest, nearer, squared_distance, unfooled
from advrepro.attacks.descent import (
    Adam,
    FractionalDescent,
    HeavyBall,
    Memory,
    Rule,
    SignDescent,
    cosine,
)
from advrepro.attacks.rows import per_image
from advrepro.attacks.settings import (
    CWSettings,
    DescentSettings,
    FOGDMSettings,
    GSDMSettings,
    PenaltySettings,
)
from advrepro.attacks.target import Sources, Target


class Search(NamedTuple):
    point: Tensor  # T(w)
    w: Tensor
    memory: Memory
    images: Tensor
    own: Tensor  # the class to leave, or to reach
    runner_up: Tensor
    c: Tensor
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
        start = self._start(target, sources, self._first_w(sources.images))
        if self.keep == "last":
            return target.repeat(self._step, start, self.steps).point
        return self._search_over_c(target, start).point

    def _search_over_c(self, target: Target, start: Search) -> Closest:
        """Carlini and Wagner's: multiply an image's c by ten until it succeeds, then bisect."""
        c, best = start.c, start.closest
        low, high = torch.zeros_like(c), torch.full_like(c, torch.inf)
        for _ in range(self.searches):
            search = target.repeat(self._step, start._replace(c=c), self.steps)
            found = self._closest(target, search, target.logits(search.point))
            best, succeeded = nearer(best, found), found.distance.isfinite()
            low, high = torch.where(succeeded, low, c), torch.where(succeeded, c, high)
            c = torch.where(high.isfinite(), (low + high) / 2, 10 * c)
        return best

    def _first_w(self, images: Tensor) -> Tensor:
        match self.start:
            case "image":
                return torch.atanh((2 * images - 1) * (1 - self.shrink))
            case "grey":
                return torch.zeros_like(images)
            case "raw_pixels":
                return images

    def _start(self, target: Target, sources: Sources, w: Tensor) -> Search:
        images, labels, logits = sources
        own = labels if self.away_from == "label" else logits.argmax(1)
        runner_up = losses.rivals_only(logits, own, self.zero_mask).argmax(1)
        if target.targeted:
            own = runner_up = labels
        w, memory = self.begin(w)
        never = images.new_full((len(images),), torch.inf)
        c, taken = torch.full_like(never, self.c), torch.zeros_like(own)
        closest = unfooled(images, already=target.fooled(logits, own, self.confidence))
        return Search(squash(w), w, memory, images, own, runner_up, c, closest, taken, never)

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
                margin = losses.margin(logits, search.own, self.zero_mask, log_p)
                value, slope = losses.hinge(*target.aimed(*margin), floor)
            case "log_probability":
                value, slope = target.aimed(*losses.log_probability(logits, search.own))
            case "runner_up_cross_entropy":
                value, slope = (-x for x in losses.log_probability(logits, search.runner_up))
        return search.c * value, search.c[:, None] * slope

    def _move(
        self, target: Target, search: Search, logits: Tensor, loss: Tensor, loss_gradient: Tensor
    ) -> Search:
        point, w, memory, images, own, runner_up, c, closest, taken, checked = search
        gradient, rate = self._gradient(search, loss_gradient), self._rate(search)
        if self.abort_every:
            objective = squared_distance(point, images) + loss
            objective = objective.masked_fill(objective > checked, -torch.inf)
            checked = torch.where(taken % self.abort_every == 0, objective, checked)
            rate = rate.masked_fill(checked == -torch.inf, 0)
        if self.keep == "best":
            closest = self._closest(target, search, logits)
        w, memory = self.rule().step(w, gradient, per_image(rate), memory)
        return Search(squash(w), w, memory, images, own, runner_up, c, closest, taken + 1, checked)

    def _gradient(self, search: Search, loss_gradient: Tensor) -> Tensor:
        """Of the whole objective, with respect to w."""
        point = search.point
        return loss_gradient.add(point - search.images, alpha=2) * (2 * point * (1 - point))

    def _rate(self, search: Search) -> Tensor:
        rate = torch.full_like(search.c, self.rate)
        if self.late:
            rate = rate.masked_fill(search.taken >= self.late.after, self.late.rate)
        return rate * cosine(1, 0.01, search.taken.to(rate) / self.steps) if self.anneal else rate

    def _closest(self, target: Target, search: Search, logits: Tensor) -> Closest:
        fooled = target.fooled(logits, search.own, self.confidence)
        distance = squared_distance(search.point, search.images).masked_fill(~fooled, torch.inf)
        return nearer(search.closest, Closest(search.point, distance))


class CW(CWSettings, Penalty):
    """Carlini and Wagner's L2 attack."""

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


class Descent(DescentSettings, Penalty):
    """The same objective under gradient descent, with or without momentum."""

    def rule(self) -> Rule:
        return HeavyBall(self.momentum)

    def begin(self, w: Tensor) -> tuple[Tensor, Memory]:
        return w, (torch.zeros_like(w),)

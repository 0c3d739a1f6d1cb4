"""Projected gradient descent in a ball (Madry et al.)."""

from typing import ClassVar, NamedTuple

import torch
from torch import Tensor

from advrepro.attacks.ball import Fence, ball_of
from advrepro.attacks.losses import LOSSES
from advrepro.attacks.rows import PIXELS, per_image
from advrepro.attacks.settings import FGSMSettings, PGDSettings
from advrepro.attacks.target import Sources, Target

ROUND = 4  # steps between looks for images that are fooled or going round in circles


class Walk(NamedTuple):
    point: Tensor
    fallback: Tensor  # the latest iterate that fooled the model; empty unless keep is `any`
    fooled: Tensor  # by any iterate so far
    fence: Fence
    labels: Tensor


class PGD(PGDSettings):
    takes_rough_gradients: ClassVar[bool] = True

    def __call__(self, target: Target, sources: Sources, generator: torch.Generator) -> Tensor:
        images, labels, logits = sources
        if self.keep == "last":
            return target.repeat(
                self._step, self._start(images, labels, generator), self.steps
            ).point

        best = images.clone()
        rows = torch.arange(len(images), device=images.device)
        record = torch.full_like(rows, torch.inf, dtype=images.dtype)
        by_loss, wrong = self.keep == "highest_loss", target.fooled(logits, labels)
        if self.keep == "first":
            rows = rows[~wrong]
        for _ in range(self.restarts):
            if len(rows) == 0:
                break
            own, start = labels[rows], self._start(images[rows], labels[rows], generator)
            if self.keep == "any":
                start = start._replace(fallback=images[rows], fooled=wrong[rows])
            ends, logits = self._climb(target, start)
            standing, _ = target.aimed(*LOSSES[self.loss if by_loss else "margin"](logits, own))
            better = standing <= record[rows]  # later restarts win ties, as in Wong's code
            best[rows[better]], record[rows[better]] = ends[better], standing[better]
            if not by_loss:
                rows = rows[~target.fooled(logits, own)]
        return best

    def _start(self, images: Tensor, labels: Tensor, generator: torch.Generator) -> Walk:
        ball = ball_of(self)
        fence = ball.around(images)
        if self.random_start:
            images = ball.project(images + ball.noise(images, generator), fence)
        fooled = torch.zeros_like(labels, dtype=torch.bool)
        return Walk(images, images[:, :0], fooled, fence, labels)

    def _climb(self, target: Target, walk: Walk) -> tuple[Tensor, Tensor]:
        """The iterate that each image ends with, and its logits."""
        whole, rest = divmod(self.steps, ROUND)
        walk = target.repeat(self._step, walk, rest)
        ends, fallback, fooled = target.repeat_until(
            self._step, walk, [ROUND] * whole, self._finished, fields=3
        )
        final = self.restarts == 1 and self.keep != "first"
        logits = target.last_look(ends) if final else target.logits(ends)
        if self.keep == "any" and (lost := fooled & ~target.fooled(logits, walk.labels)).any():
            ends[lost] = fallback[lost]
            logits[lost] = target.logits(ends[lost])
        return ends, logits

    def _finished(self, before: Walk, now: Walk) -> Tensor:
        """The steps are deterministic and the rounds end with the last step, so an image that a
        round leaves where it was would end exactly there.
        """
        cycling = (now.point == before.point).all(PIXELS)
        return cycling if self.keep == "any" else cycling | now.fooled

    def _step(self, target: Target, walk: Walk) -> Walk:
        logits, pullback = target.linearise(walk.point)
        _, slope = target.aimed(*target.fuse(LOSSES[self.loss])(logits, walk.labels))
        return target.fuse(self._move)(target, walk, logits, pullback(slope))

    def _move(self, target: Target, walk: Walk, logits: Tensor, gradient: Tensor) -> Walk:
        point, fallback, fooled, fence, labels = walk
        stride: Tensor | float = self.step_size
        if self.keep != "last":
            now = target.fooled(logits, labels, in_step=True)
            fooled = fooled | now
            if self.keep == "any":
                fallback = torch.where(per_image(now), point, fallback)
            else:
                stride = self.step_size * per_image(~fooled).to(gradient.dtype)
        ball = ball_of(self)
        point = ball.project(point - stride * ball.steepest(gradient), fence)
        return Walk(point, fallback, fooled, fence, labels)


class FGSM(FGSMSettings):
    """Goodfellow et al.'s fast gradient sign method."""

    takes_rough_gradients: ClassVar[bool] = True

    def __call__(self, target: Target, sources: Sources, generator: torch.Generator) -> Tensor:
        step = self.model_dump(exclude={"kind"}) | {"step_size": self.radius}
        return PGD(**step, steps=1, random_start=False, keep="last")(target, sources, generator)

"""Projected gradient descent in an L-infinity ball (Madry et al.)."""

from typing import NamedTuple

import torch
from torch import Tensor

from advrepro.attacks.losses import lead, log_odds
from advrepro.attacks.rows import PIXELS, per_image
from advrepro.attacks.target import Sources, Target
from advrepro.config.attacks import PGDSettings

ROUND = 4  # steps between looks for images that are fooled or going round in circles
NOISE_WINDOWS = 2**14


class Walk(NamedTuple):
    point: Tensor
    low: Tensor
    high: Tensor
    labels: Tensor
    fooled: Tensor


def uniform_noise(images: Tensor, generator: torch.Generator) -> Tensor:
    """Noise on [-1, 1] that an image picks by its pixels, so its neighbours cannot affect it."""
    count, channels, height, width = images.shape
    size = channels * height * width
    tape = (2 * torch.rand(NOISE_WINDOWS + size, generator=generator) - 1).to(images)
    offsets = (255 * images).round().sum(PIXELS, dtype=torch.int64) % NOISE_WINDOWS
    windows = tape.unfold(0, size, 1)[offsets]
    return windows.view(count, height, width, channels).permute(0, 3, 1, 2)


class PGD(PGDSettings):
    def __call__(self, target: Target, sources: Sources, generator: torch.Generator) -> Tensor:
        images, labels, logits = sources
        if self.keep == "last":
            return target.repeat(
                self._step, self._start(images, labels, generator), self.steps
            ).point

        best = images.clone()
        rows = torch.arange(len(images), device=images.device)
        record = torch.full_like(rows, torch.inf, dtype=images.dtype)
        if self.keep == "any":
            rows = rows[~target.fooled(logits, labels)]
        for _ in range(self.restarts):
            if len(rows) == 0:
                break
            own = labels[rows]
            ends = self._climb(target, self._start(images[rows], own, generator))
            logits = target.logits(ends)
            standing = lead(logits, own) if self.keep == "any" else log_odds(logits, own)[0]
            better = standing <= record[rows]  # later restarts win ties, as in Wong's code
            best[rows[better]], record[rows[better]] = ends[better], standing[better]
            if self.keep == "any":
                rows = rows[~target.fooled(logits, own)]
        return best

    def _start(self, images: Tensor, labels: Tensor, generator: torch.Generator) -> Walk:
        low, high = (images - self.radius).clamp(min=0), (images + self.radius).clamp(max=1)
        if self.random_start:
            images = (images + self.radius * uniform_noise(images, generator)).clamp(low, high)
        return Walk(images, low, high, labels, torch.zeros_like(labels, dtype=torch.bool))

    def _climb(self, target: Target, walk: Walk) -> Tensor:
        """The first iterate that fools the model, or else the last.

        The steps are deterministic and the rounds end with the last step, so an image that a round
        leaves where it was would end exactly there.
        """
        whole, rest = divmod(self.steps, ROUND)
        walk = target.repeat(self._step, walk, rest)
        return target.repeat_until(
            self._step,
            walk,
            rounds=[ROUND] * whole,
            finished=lambda before, now: now.fooled | (now.point == before.point).all(PIXELS),
        )

    def _step(self, target: Target, walk: Walk) -> Walk:
        logits, pullback = target.linearise(walk.point)
        _, slope = target.fuse(log_odds)(logits, walk.labels)
        point, fooled = target.fuse(self._move)(target, walk, logits, pullback(slope))
        return walk._replace(point=point, fooled=fooled)

    def _move(
        self, target: Target, walk: Walk, logits: Tensor, gradient: Tensor
    ) -> tuple[Tensor, Tensor]:
        fooled = walk.fooled
        if self.keep != "last":
            fooled = fooled | target.fooled(logits, walk.labels)
        stride = self.step_size * per_image(~fooled).to(gradient.dtype)
        return (walk.point - stride * gradient.sign()).clamp(walk.low, walk.high), fooled

"""Close an image's margin over some rival classes, by steps with momentum that shrink to nothing.

Nothing here depends on the scale of the logits.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from advrepro.attacks.ball import TINY, Ball, Fence
from advrepro.attacks.closest import Closest, nearer
from advrepro.attacks.descent import cosine
from advrepro.attacks.losses import lead, one_hot
from advrepro.attacks.rows import PIXELS, in_rounds, per_image
from advrepro.attacks.target import Sources, Target

MOMENTUM = 0.5
ROUND = 10  # steps between looks for images that are fooled


class Tries(NamedTuple):
    """An image can have several rows, each against other rivals."""

    image: Tensor  # its place among the sources
    rivals: Tensor  # a mask over the classes


class Climb(NamedTuple):
    best: Closest
    point: Tensor
    momentum: Tensor
    fence: Fence
    labels: Tensor
    tries: Tries
    temperature: Tensor
    stride: Tensor  # of the first step
    progress: Tensor  # the share of the steps that have been taken
    pace: Tensor  # and the share that each is


def margin_over(logits: Tensor, labels: Tensor, rivals: Tensor) -> Tensor:
    return logits.gather(1, labels[:, None])[:, 0] - logits.masked_fill(~rivals, -torch.inf).amax(1)


def standing(
    target: Target, points: Tensor, logits: Tensor, labels: Tensor, rivals: Tensor | None = None
) -> Closest:
    """Points with the margin that they leave, which is minus infinity if any class has won."""
    margin = lead(logits, labels) if rivals is None else margin_over(logits, labels, rivals)
    return Closest(points, margin.masked_fill(target.fooled(logits, labels), -torch.inf))


def temperature_of(logits: Tensor) -> Tensor:
    """A third of the lead over the third class, which on ordinary networks is near 1."""
    top = logits.topk(min(3, logits.shape[1])).values
    return ((top[:, 0] - top[:, -1]) / 3).clamp(min=TINY)


@dataclass(frozen=True)
class Ascent:
    ball: Ball

    def random_start(self, images: Tensor, seed: int) -> Tensor:
        return images + self.ball.noise(images, torch.Generator().manual_seed(seed))

    def __call__(
        self,
        target: Target,
        sources: Sources,
        tries: Tries,
        start: Tensor,
        steps: int,
        step: float,
    ) -> Closest:
        """The best point of each try. `step` is the first one's length, in radii."""
        images, labels, logits = (each[tries.image] for each in sources)
        fence, ones = self.ball.around(images), torch.ones_like(logits[:, 0])
        start = self.ball.project(start, fence)
        climb = Climb(
            Closest(start, torch.inf * ones),
            start,
            torch.zeros_like(start),
            fence,
            labels,
            tries,
            temperature_of(logits),
            stride=step * self.ball.radius * ones,
            progress=0 * ones,
            pace=ones / steps,
        )
        rounds = in_rounds(steps, ROUND)
        best, ends = target.repeat_until(self._step, climb, rounds, _image_is_fooled, fields=2)
        return nearer(best, standing(target, ends, target.logits(ends), labels, tries.rivals))

    def _step(self, target: Target, climb: Climb) -> Climb:
        logits, pullback = target.linearise(climb.point)
        behind = logits - logits.amax(1, keepdim=True)
        scores = (behind / climb.temperature[:, None]).nan_to_num()
        weights = scores.masked_fill(~climb.tries.rivals, -torch.inf).softmax(1)
        slope = one_hot(climb.labels, logits).to(logits) - weights
        return target.fuse(self._move)(target, climb, logits, pullback(slope))

    def _move(self, target: Target, climb: Climb, logits: Tensor, gradient: Tensor) -> Climb:
        best, point, momentum, fence, labels, tries, temperature, stride, progress, pace = climb
        best = nearer(best, standing(target, point, logits, labels, tries.rivals))
        direction = gradient / gradient.abs().sum(PIXELS, keepdim=True).clamp(min=TINY)
        momentum = direction.add(momentum, alpha=MOMENTUM)
        length = per_image(stride * cosine(1, 0, progress))
        point = self.ball.project(point - length * self.ball.steepest(momentum), fence)
        return Climb(
            best, point, momentum, fence, labels, tries, temperature, stride, progress + pace, pace
        )


def _image_is_fooled(before: Climb, now: Climb) -> Tensor:
    return torch.isin(now.tries.image, now.tries.image[now.best.distance == -torch.inf])

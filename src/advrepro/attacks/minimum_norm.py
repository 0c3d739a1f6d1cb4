"""DDN (Rony et al.) and FMN (Pintor et al.) in L2: one loop, with two rules for the radius."""

from abc import abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor

from advrepro.attacks import losses
from advrepro.attacks.closest import Closest, nearer, squared_distance, unfooled
from advrepro.attacks.descent import cosine
from advrepro.attacks.rows import PIXELS, per_image
from advrepro.attacks.settings import DDNSettings, FMNSettings, MinimumNormSettings
from advrepro.attacks.target import Sources, Target

TINY = 1e-12  # keeps a zero norm from dividing


class Walk(NamedTuple):
    point: Tensor
    images: Tensor
    labels: Tensor
    radius: Tensor
    farthest: Tensor  # the distance to the far corner of [0, 1]
    closest: Closest
    progress: Tensor  # the share of the steps that have been taken


def norm(images: Tensor) -> Tensor:
    return images.square().sum(PIXELS).sqrt().clamp(min=TINY)


class MinimumNorm(MinimumNormSettings):
    @abstractmethod
    def loss(self, logits: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        """What to lower, and its slope."""

    @abstractmethod
    def next_radius(self, walk: Walk, fooled: Tensor, gap: Tensor) -> Tensor:
        """`gap` is the distance to the class boundary, were the loss linear."""

    @abstractmethod
    def stretch(self, ratio: Tensor) -> Tensor:
        """The factor for a perturbation, given the radius over its length."""

    def __call__(self, target: Target, sources: Sources, generator: torch.Generator) -> Tensor:
        images, labels, logits = sources
        farthest = norm(torch.maximum(images, 1 - images))
        radius = torch.full_like(farthest, getattr(self, "first_radius", torch.inf))
        closest = unfooled(images, already=target.fooled(logits, labels))
        walk = Walk(images, images, labels, radius, farthest, closest, torch.zeros_like(radius))
        walk = target.repeat(self._step, walk, self.steps)
        return _closest(walk, target.fooled(target.logits(walk.point), labels)).point

    def _step(self, target: Target, walk: Walk) -> Walk:
        logits, pullback = target.linearise(walk.point)
        loss, slope = target.aimed(*target.fuse(self.loss)(logits, walk.labels))
        return target.fuse(self._move)(target, walk, logits, loss, pullback(slope))

    def _move(
        self, target: Target, walk: Walk, logits: Tensor, loss: Tensor, gradient: Tensor
    ) -> Walk:
        point, images, labels, radius, farthest, _, progress = walk
        fooled, steepness = target.fooled(logits, labels), norm(gradient)
        walk = Walk(point, images, labels, radius, farthest, _closest(walk, fooled), progress)
        # Aim past rounding error, or the radius could settle where the verdict is a toss-up.
        gap = (loss + 2 * target.slack(logits)) / steepness
        radius = torch.minimum(self.next_radius(walk, fooled, gap), farthest)
        stride = cosine(self.rate, self.rate / 100, progress)
        delta = point - images - per_image(stride / steepness) * gradient
        point = (images + per_image(self.stretch(radius / norm(delta))) * delta).clamp(0, 1)
        progress = progress + 1 / self.steps
        return Walk(point, images, labels, radius, farthest, walk.closest, progress)


def _closest(walk: Walk, fooled: Tensor) -> Closest:
    distance = squared_distance(walk.point, walk.images)
    # Two iterates can lie on one sphere, and rounding must not choose between them.
    counts = fooled & (distance < (1 - 1e-6) * walk.closest.distance)
    return nearer(walk.closest, Closest(walk.point, distance.masked_fill(~counts, torch.inf)))


class DDN(DDNSettings, MinimumNorm):
    """Each iterate lies on a sphere, which shrinks while it fools the model and else grows."""

    def loss(self, logits: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        return losses.log_odds(logits, labels)

    def next_radius(self, walk: Walk, fooled: Tensor, gap: Tensor) -> Tensor:
        return torch.where(
            fooled, walk.radius * (1 - self.adjustment), walk.radius * (1 + self.adjustment)
        )

    def stretch(self, ratio: Tensor) -> Tensor:
        return ratio


class FMN(FMNSettings, MinimumNorm):
    """Each iterate lies in a ball, which jumps to the estimated boundary until it is crossed."""

    def loss(self, logits: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        return losses.margin(logits, labels)

    def next_radius(self, walk: Walk, fooled: Tensor, gap: Tensor) -> Tensor:
        change = cosine(self.adjustment, 0.001, walk.progress)
        best = walk.closest.distance.sqrt()
        grown, estimate = walk.radius * (1 + change), norm(walk.point - walk.images) + gap
        # Pintor et al. take the estimate alone. Clipping to [0, 1] then undoes each jump, and on
        # MNIST many images stall just short of the boundary, so here the radius always grows.
        estimate = torch.maximum(estimate, grown.nan_to_num(posinf=0.0))
        outside = torch.where(best.isfinite(), grown, estimate)
        return torch.where(fooled, torch.minimum(walk.radius * (1 - change), best), outside)

    def stretch(self, ratio: Tensor) -> Tensor:
        return ratio.clamp(max=1)

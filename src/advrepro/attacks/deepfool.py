"""DeepFool in L2 (Moosavi-Dezfooli et al.)."""

from typing import ClassVar, NamedTuple

import torch
from torch import Tensor

from advrepro.attacks.losses import one_hot, rivals_only
from advrepro.attacks.rows import PIXELS, per_image, take
from advrepro.attacks.settings import DeepFoolSettings
from advrepro.attacks.target import Sources, Target

NUDGE = 1e-4  # added to each step, so that a point on the boundary still crosses it


class Walk(NamedTuple):
    point: Tensor
    images: Tensor
    total: Tensor  # the sum of the steps, before the overshoot
    own: Tensor
    rivals: Tensor
    logits: Tensor  # at the point


class Boundary(NamedTuple):
    distance: Tensor
    normal: Tensor  # of unit length


class DeepFool(DeepFoolSettings):
    # In float16, its perturbations on a ResNet-50 are 5% larger.
    needs_float32: ClassVar[bool] = True
    takes_rough_gradients: ClassVar[bool] = True  # since its gaps are then the model's own

    def __call__(self, target: Target, sources: Sources, generator: torch.Generator) -> Tensor:
        images, labels, logits = sources
        own = labels if self.away_from == "label" else logits.argmax(1)
        count = min(self.rivals, logits.shape[1] - 1)
        rivals = rivals_only(logits, own).topk(count).indices
        rows = (~target.fooled(logits, own)).nonzero()[:, 0]
        adversarial, gradients = images.clone(), target.passes
        adversarial[rows] = target.repeat_until(
            self._step,
            take(Walk(images, images, torch.zeros_like(images), own, rivals, logits), rows),
            rounds=[1] * self.steps,
            finished=lambda _, now: target.fooled(now.logits, now.own),
            gradients=count,
        )[0]
        target.count(forward=(target.passes - gradients) // count)  # each step's second pass
        return adversarial

    def _step(self, target: Target, walk: Walk) -> Walk:
        logits, (_, pullback) = walk.logits, target.linearise(walk.point, reused=True)
        slack = target.slack(logits)
        nearest = Boundary(torch.full_like(slack, torch.inf), torch.zeros_like(walk.point))
        for rival in walk.rivals.unbind(1):
            slope = one_hot(rival, logits).to(logits) - one_hot(walk.own, logits).to(logits)
            gap = slack - (slope * logits).sum(1)
            nearest = target.fuse(_nearer)(nearest, gap, pullback(slope))
        length = (nearest.distance + NUDGE).nan_to_num(0.0, 0.0)  # no gradient, no step
        total = walk.total + per_image(length) * nearest.normal
        point = walk.images + (1 + self.overshoot) * total
        point = point.clamp(0, 1) if self.clip else point
        return walk._replace(point=point, total=total, logits=target.query(point))


def _nearer(nearest: Boundary, gap: Tensor, gradient: Tensor) -> Boundary:
    """The nearer of a known boundary and the plane on which `gradient` closes `gap`."""
    norm = gradient.square().sum(PIXELS).sqrt()
    distance = gap.abs() / norm
    nearer = distance < nearest.distance
    return Boundary(
        torch.where(nearer, distance, nearest.distance),
        torch.where(per_image(nearer), gradient / per_image(norm), nearest.normal),
    )

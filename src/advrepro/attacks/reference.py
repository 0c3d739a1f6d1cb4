"""Croce and Hein's standard AutoAttack suite, and its FAB, from the pyautoattack package."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import ClassVar

import pyautoattack
import torch
from pyautoattack.fab_pt import FABAttack_PT
from torch import Tensor

from advrepro.attacks.ball import TINY, Ball
from advrepro.attacks.closest import Closest, nearer
from advrepro.attacks.counted import Counted, seeded
from advrepro.attacks.losses import lead
from advrepro.attacks.rows import put, take
from advrepro.attacks.settings import AutoAttackSettings
from advrepro.attacks.sift import RIVALS
from advrepro.attacks.target import Sources, Target

MOST_BATCH = 1000
LEAST_CLASSES = 4  # the targeted attack's loss reads the four largest logits

Model = Callable[[Tensor], Tensor]


def _as_float32(target: Target, like: Tensor, unit: Tensor | float = 1.0) -> Model:
    """The package works in float32, whatever the model does."""
    counted = Counted(target, deepcopy(target.network))
    return lambda images: (counted(images.to(like)) / unit).float()


def _padded(model: Model, images: Tensor) -> Tensor:
    """Two or three classes, with others that trail far behind and can never win."""
    logits = model(images)
    behind = logits.detach().amin(1, keepdim=True) - 1000
    return torch.cat([logits, behind.expand(-1, LEAST_CLASSES - logits.shape[1])], 1)


class AutoAttack(AutoAttackSettings):
    needs_float32: ClassVar[bool] = True

    def __call__(self, target: Target, sources: Sources, generator: torch.Generator) -> Tensor:
        images, labels, logits = sources
        model, classes = _as_float32(target, images), logits.shape[1]
        suite = pyautoattack.AutoAttack(
            partial(_padded, model) if classes < LEAST_CLASSES else model,
            eps=self.radius,
            norm=self.norm.capitalize(),
            seed=generator.initial_seed(),
            device=target.device,
        )
        suite.apgd_targeted.n_target_classes = suite.fab.n_target_classes = min(RIVALS, classes - 1)
        size = min(target.batch_size, MOST_BATCH)
        with seeded(generator, target.device):  # it sets the global seed
            found, _ = suite.run_standard_evaluation(
                images.float().contiguous(), labels, batch_size=size
            )
        return found.to(images)


def boundary_points(
    target: Target, ball: Ball, sources: Sources, rivals: int, steps: int, seed: int | None
) -> Tensor:
    """Targeted FAB crosses the class boundary wherever it can, and follows it towards the image.

    Its nearest point is returned, in the ball or not. With a seed, it starts at random.
    """
    images, labels, logits = sources
    unit = lead(logits, labels).abs().max().clamp(min=TINY)  # its guards assume logits near 1
    model, norm = _as_float32(target, images, unit), ball.norm.capitalize()
    fab = FABAttack_PT(model, norm, n_iter=steps, eps=ball.radius, device=target.device)
    nearest = Closest(images.clone(), torch.full_like(logits[:, 0], torch.inf))
    with seeded(torch.Generator().manual_seed(seed or 0), target.device), torch.no_grad():
        for rank in range(min(rivals, logits.shape[1] - 1)):
            fab.target_class = rank + 2
            outside = (nearest.distance > ball.radius).nonzero()[:, 0]
            for rows in filter(len, outside.split(target.batch_size)):
                given = images[rows].float().contiguous()
                points = fab.attack_single_run(given, labels[rows], seed is not None, True)
                length = ball.length(points - given).to(images)
                found = Closest(points.to(images), length.masked_fill(length == 0, torch.inf))
                put(nearest, rows, nearer(take(nearest, rows), found))
    return nearest.point

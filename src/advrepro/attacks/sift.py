"""Cheap searches on every image, and long ones only where they are getting close.

The work is on pairs of an image and a wrong class. A pair goes on to the next round if it has
closed enough of its clean margin.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from advrepro.attacks.ascent import Ascent, Tries, margin_over, standing
from advrepro.attacks.closest import Closest, nearer
from advrepro.attacks.losses import one_hot, rivals_only
from advrepro.attacks.rows import take
from advrepro.attacks.target import Sources, Target

RIVALS = 9  # as in AutoAttack
FIRST_RIVALS = 2  # most images that fall do so to one of these, and are spared the others


class Round(NamedTuple):
    steps: int
    step: float  # the first, in radii
    restart: bool  # from a random point, and not from the best so far
    needed: float = -torch.inf  # the share of the clean margin that a pair must have closed


def sift(
    target: Target, ascent: Ascent, rounds: Sequence[Round], seed: int, sources: Sources
) -> Closest:
    """For each image, the point that leaves the least margin."""
    images, labels, logits = sources
    nearest = standing(target, images, logits, labels)
    rivals = rivals_only(logits, labels).topk(min(RIVALS, logits.shape[1] - 1)).indices
    for group in (rivals[:, :FIRST_RIVALS], rivals[:, FIRST_RIVALS:]):
        image = torch.arange(len(images), device=images.device).repeat_interleave(group.shape[1])
        tries = take(
            Tries(image, one_hot(group.flatten(), logits)), nearest.distance[image].isfinite()
        )
        clean = margin_over(logits[tries.image], labels[tries.image], tries.rivals)
        best = Closest(images[tries.image], clean)
        for number, (steps, step, restart, needed) in enumerate(rounds):
            close = best.distance <= (1 - needed) * clean.abs()
            going = close & nearest.distance[tries.image].isfinite()
            tries, clean, best = take((tries, clean, best), going.nonzero()[:, 0])
            if len(clean) == 0:
                break
            start = (
                ascent.random_start(images[tries.image], seed + number) if restart else best.point
            )
            best = nearer(best, ascent(target, sources, tries, start, steps, step))
            nearest = nearest_of(nearest, tries.image, best)
    return nearest


def nearest_of(known: Closest, image: Tensor, found: Closest) -> Closest:
    """`known` has a row for each image. Each row of `found` is a try at the one in `image`."""
    least = known.distance.scatter_reduce(0, image, found.distance, "amin")
    rows = torch.arange(len(image), device=image.device)
    rows = rows.masked_fill(found.distance != least[image], 0)
    winner = torch.zeros_like(least, dtype=torch.int64).scatter_reduce(0, image, rows, "amax")
    return nearer(known, Closest(found.point[winner], least))

"""Losses on logits. Each gives its value and its slope, so autograd handles only the network."""

from collections.abc import Callable

import torch
from torch import Tensor


def one_hot(classes: Tensor, like: Tensor) -> Tensor:
    return classes[:, None] == torch.arange(like.shape[1], device=like.device)


def rivals_only(scores: Tensor, own: Tensor, zero_mask: bool = False) -> Tensor:
    """The scores without the own class, whose place the authors' code fills with a zero."""
    return scores.masked_fill(one_hot(own, scores), 0.0 if zero_mask else -torch.inf)


def lead(logits: Tensor, own: Tensor) -> Tensor:
    """How far the own class is ahead of its best rival."""
    return logits.gather(1, own[:, None])[:, 0] - rivals_only(logits, own).amax(1)


def log_probability(logits: Tensor, classes: Tensor) -> tuple[Tensor, Tensor]:
    log_p = logits.log_softmax(1)
    slope = one_hot(classes, logits).to(logits.dtype) - log_p.exp()
    return log_p.gather(1, classes[:, None])[:, 0], slope


def log_odds(logits: Tensor, own: Tensor) -> tuple[Tensor, Tensor]:
    """log(p / (1 - p)) of the own class.

    It falls exactly where the cross-entropy rises, and their gradients are parallel, but its slope
    cannot underflow on a confident model.
    """
    rivals = rivals_only(logits, own)
    slope = one_hot(own, logits).to(logits.dtype) - rivals.softmax(1)
    return logits.gather(1, own[:, None])[:, 0] - rivals.logsumexp(1), slope


def margin(
    logits: Tensor, own: Tensor, zero_mask: bool = False, log_probabilities: bool = False
) -> tuple[Tensor, Tensor]:
    """The own score less the best rival's."""
    scores = logits.log_softmax(1) if log_probabilities else logits
    best, rival = rivals_only(scores, own, zero_mask).max(1)
    value = scores.gather(1, own[:, None])[:, 0] - best
    # Where the mask's zero wins, the "rival" is a constant and has no slope.
    real_rival = one_hot(rival, scores) & (rival != own)[:, None]
    slope = one_hot(own, scores).to(scores.dtype) - real_rival.to(scores.dtype)
    if log_probabilities:
        slope = slope - scores.exp() * slope.sum(1, keepdim=True)
    return value, slope


def hinge(value: Tensor, slope: Tensor, floor: Tensor | float) -> tuple[Tensor, Tensor]:
    """Carlini and Wagner's max(margin, floor)."""
    return value.clamp(min=floor), slope * (value > floor)[:, None]


LOSSES: dict[str, Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]] = {
    "cross_entropy": log_odds,
    "margin": margin,
}

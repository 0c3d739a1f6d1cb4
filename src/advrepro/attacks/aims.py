"""The class that a targeted attack seeks for each image."""

import torch
from torch import Tensor

from advrepro.attacks.ball import drawn_by_pixels
from advrepro.attacks.losses import one_hot
from advrepro.attacks.target import Sources
from advrepro.core.errors import InputError
from advrepro.models.logits import MASKED

RULES = ("random", "least_likely")
DRAWS = 2**14


def chosen_targets(rule: str, sources: Sources, seed: int) -> Tensor:
    """`rule` is one of `RULES`, which pass over an image's own class, or a class's number."""
    images, labels, logits = sources
    barred = one_hot(labels, logits) | (logits == MASKED)
    if rule == "least_likely":
        return logits.masked_fill(barred, torch.inf).argmin(1)
    if rule == "random":
        tape = torch.rand(DRAWS, generator=torch.Generator().manual_seed(seed)).to(logits)
        allowed = (~barred).cumsum(1)
        place = (tape[drawn_by_pixels(images, DRAWS)] * allowed[:, -1]).floor()
        return (allowed <= place[:, None]).sum(1)
    if not (rule.isdecimal() and int(rule) < logits.shape[1]):
        raise InputError(
            f"target must be {', '.join(RULES)} or a class from 0 to {logits.shape[1] - 1}, "
            f"not {rule!r}."
        )
    return torch.full_like(labels, int(rule))

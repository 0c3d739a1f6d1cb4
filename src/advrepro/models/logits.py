"""Logits from any model, whatever its habits and however it returns them."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from advrepro.core.errors import InputError

MASKED = -1e9  # stands for minus infinity, from which no margin can be taken
OUT_OF_REACH = 64.0  # a class this far behind has a probability under 1e-27
# How far rounding can move a margin, in units of the largest logit's last place.
ROUNDING_UNITS = {torch.bfloat16: 4, torch.float16: 4, torch.float32: 64, torch.float64: 64}


class AsGiven(nn.Module):
    """The model may change its input in place, view it, and squeeze a batch of one."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, images: Tensor) -> Tensor:
        outputs = self.model(images.clone(memory_format=torch.contiguous_format))
        return as_logits(outputs, len(images), images.dtype)


def as_logits(outputs: Any, images: int, dtype: torch.dtype) -> Tensor:
    """A row for each image, with two or more columns. A single logit is that of class 1."""
    scores = scores_in(outputs, images).reshape(images, -1).to(dtype)
    if scores.shape[1] == 1:
        return torch.cat([torch.zeros_like(scores), scores], 1)
    return scores.clamp(min=MASKED)


def scores_in(outputs: Any, images: int) -> Tensor:
    """The part of a model's outputs that is called logits, or the only one that could be."""
    outputs = getattr(outputs, "logits", outputs)
    if isinstance(outputs, Mapping):
        parts = [outputs["logits"]] if "logits" in outputs else list(outputs.values())
    else:
        parts = list(outputs) if isinstance(outputs, list | tuple) else [outputs]
    found = [part for part in parts if _could_be_logits(part, images)]
    found = [part for part in found if part.ndim] or found  # with one image, a loss could be too
    if len(found) != 1:
        raise InputError(
            f"For {images} images the model returns {_described(outputs)}, in which the logits "
            "cannot be told. Return one tensor with a row for each image and a logit for each "
            "class: alone, as `.logits`, or in a dict under `logits`."
        )
    return found[0]


def magnitude(logits: Tensor) -> Tensor:
    """The size of each image's logits, which rounding follows. A masked class does not count."""
    out_of_reach = logits < logits.amax(1, keepdim=True) - OUT_OF_REACH
    return logits.masked_fill(out_of_reach, 0).abs().amax(1)


def discrepancy(logits: Tensor, expected: Tensor) -> float:
    """The largest gap between two answers to the same images, as a share of the logits' size."""
    floor = expected.amax(1, keepdim=True) - OUT_OF_REACH
    gaps = (logits.clamp(min=floor) - expected.clamp(min=floor)).abs()
    return float(gaps.detach().max() / magnitude(expected.detach()).max().clamp(min=1e-30))


def _could_be_logits(part: object, images: int) -> bool:
    if not (isinstance(part, Tensor) and part.is_floating_point()):
        return False
    squeezed = images == 1 and part.ndim < 2
    return squeezed or (part.shape[:1] == (images,) and part.shape[2:].numel() == 1)


def _described(outputs: object) -> str:
    if isinstance(outputs, Tensor):
        return f"a {outputs.dtype} tensor of shape {tuple(outputs.shape)}"
    if isinstance(outputs, Mapping):
        return f"a dict with the keys {', '.join(map(str, outputs))}"
    if isinstance(outputs, list | tuple):
        return f"a tuple of {' and '.join(map(_described, outputs[:3]))}"
    return f"a {type(outputs).__name__}"

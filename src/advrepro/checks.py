"""Refuse inputs on which an attack would give a wrong number without any sign of it."""

import torch
from torch import Tensor

from advrepro.errors import InputError, NonFiniteModelError


def check_inputs(images: Tensor, labels: Tensor) -> None:
    if not isinstance(images, Tensor) or not isinstance(labels, Tensor):
        raise InputError("images and labels must be torch tensors; convert with torch.as_tensor.")
    if images.ndim != 4 or images.numel() == 0:
        raise InputError(f"images must be a non-empty NCHW batch, not {tuple(images.shape)}.")
    if images.dtype not in (torch.float32, torch.float64):
        raise InputError(
            f"images must be float32 or float64, not {images.dtype}. Divide bytes by 255."
        )
    low, high = (float(end) for end in images.detach().aminmax())
    if not 0 <= low <= high <= 1:
        raise InputError(
            f"images must lie in [0, 1], but these span [{low:.3g}, {high:.3g}]. Pass raw pixels, "
            "and move any normalisation into the model as its first layer."
        )
    if labels.shape != images.shape[:1] or labels.is_floating_point():
        raise InputError(
            f"labels must be {len(images)} class numbers, one per image, not a {labels.dtype} "
            f"tensor of shape {tuple(labels.shape)}."
        )


def check_outputs(logits: object, labels: Tensor) -> None:
    if not isinstance(logits, Tensor) or logits.ndim != 2 or logits.shape[1] < 2:
        raise InputError(
            "The model must return a tensor with a logit for each of 2 or more classes."
        )
    if not logits.isfinite().all():
        raise NonFiniteModelError("The model returns NaN or infinite logits on the clean images.")
    if (logits >= 0).all() and torch.allclose(logits.sum(1), logits.new_ones(()), atol=1e-5):
        raise InputError(
            "The model returns probabilities, whose gradients vanish and would make it look "
            "robust. Remove its last softmax, so that it returns logits."
        )
    if labels.min() < 0 or labels.max() >= logits.shape[1]:
        raise InputError(
            f"labels run from {labels.min()} to {labels.max()}, but the model's classes run from 0 "
            f"to {logits.shape[1] - 1}."
        )

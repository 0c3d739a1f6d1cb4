"""Refuse inputs on which an attack would give a wrong number without any sign of it."""

import torch
from torch import Tensor, nn
from torch.linalg import vector_norm

from advrepro.errors import InputError, NonFiniteModelError

ROUNDING = 3e-7  # how far float32 arithmetic can push a pixel past a limit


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


def check_model(model: nn.Module, images: Tensor, labels: Tensor) -> None:
    """Try the model on a few of the images."""
    types = {weight.dtype for weight in model.parameters() if weight.is_floating_point()}
    if types and images.dtype not in types:
        raise InputError(
            f"The images are {images.dtype} but the model's weights are {types.pop()}. "
            "Call .float() on both."
        )
    with torch.no_grad():
        _check_logits(model(images), labels)
    pixels = images[:1].clone().requires_grad_()
    total = model(pixels).sum()
    if not total.requires_grad or torch.autograd.grad(total, pixels, allow_unused=True)[0] is None:
        raise InputError(
            "No gradient reaches the model's input. Look for .detach(), torch.no_grad() or a "
            "conversion to NumPy in its forward."
        )


def check_finite(logits: Tensor, first: int = 0) -> None:
    if len(broken := (~logits.isfinite().all(1)).nonzero()):
        raise NonFiniteModelError(
            f"The model returns NaN or infinite logits on clean image {first + int(broken[0])}."
        )


def check_found(found: object, sources: Tensor) -> None:
    """The range is not checked: DeepFool, as the authors ran it, leaves [0, 1]."""
    if not (isinstance(found, Tensor) and found.shape == sources.shape and found.isfinite().all()):
        raise InputError("The attack must return finite images, in the shape that it was given.")


def check_returned(attack: str, found: object, sources: Tensor) -> Tensor:
    """The images that a user's attack returned, with any rounding past 0 or 1 taken off."""
    if not (isinstance(found, Tensor) and found.is_floating_point()):
        kind = found.dtype if isinstance(found, Tensor) else type(found).__name__
        raise InputError(f"{attack} must return one float tensor, the images, not {kind}.")
    if found.shape != sources.shape:
        raise InputError(
            f"{attack} was given images of shape {tuple(sources.shape)}, but returned "
            f"{tuple(found.shape)}. It must return every image, fooled or not."
        )
    if not found.isfinite().all():
        raise InputError(
            f"{attack} returned NaN or infinite pixels. Look for a division by a zero gradient."
        )
    low, high = (float(end) for end in found.detach().aminmax())
    if low < -ROUNDING or high > 1 + ROUNDING:
        raise InputError(
            f"{attack} returned pixels from {low:.6g} to {high:.6g}. It must return the images, "
            "not the perturbation, and clamp them to [0, 1]."
        )
    return found.detach().to(sources).clamp(0, 1)


def check_radius(attack: str, change: Tensor, radius: float, order: float) -> None:
    largest = float(vector_norm(change.flatten(1), order, dim=1).max())
    slack = ROUNDING * change[0].numel() ** (1 / order) + 1e-5 * radius
    if largest > radius + slack:
        raise InputError(
            f"{attack} changed an image by {largest:.6g} in the L{order} norm, but its radius is "
            f"{radius:.6g}. Project onto that ball, or state the radius and norm that it keeps to."
        )


def _check_logits(logits: object, labels: Tensor) -> None:
    if not isinstance(logits, Tensor) or logits.ndim != 2 or logits.shape[1] < 2:
        raise InputError(
            "The model must return a tensor with a logit for each of 2 or more classes."
        )
    check_finite(logits)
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

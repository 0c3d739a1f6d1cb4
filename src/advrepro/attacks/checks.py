"""Refuse images, going into an attack or coming out, that would give a wrong number."""

import torch
from torch import Tensor

from advrepro.attacks.ball import ORDERS, Ball
from advrepro.attacks.settings import Aimable
from advrepro.core.errors import InputError

ROUNDING = 3e-7  # how far float32 arithmetic can push a pixel past a limit


def check_inputs(images: Tensor, labels: Tensor) -> None:
    if not isinstance(images, Tensor) or not isinstance(labels, Tensor):
        raise InputError("images and labels must be torch tensors; convert with torch.as_tensor.")
    if images.ndim != 4 or images.numel() == 0:
        raise InputError(f"images must be a non-empty NCHW batch, not {tuple(images.shape)}.")
    if images.shape[1] > 4 and images.shape[3] in (1, 3):
        raise InputError(
            f"images of shape {tuple(images.shape)} have their channels last (NHWC), but must be "
            "NCHW. Pass images.permute(0, 3, 1, 2)."
        )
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


def check_targets(targets: Tensor, labels: Tensor, classes: int, attack: object) -> None:
    if not isinstance(attack, Aimable):
        raise InputError(
            f"{type(attack).__name__} seeks any wrong class, so it takes no targets. PGD, FGSM, "
            "MIFGSM, CW, FOGDM, GSDM, Descent, DDN and FMN do."
        )
    if attack.target is not None:
        raise InputError("Give either the attack a `target` or `evaluate` its `targets`, not both.")
    if (
        not isinstance(targets, Tensor)
        or targets.shape != labels.shape
        or targets.is_floating_point()
    ):
        raise InputError(f"targets must be a tensor of {len(labels)} class numbers, one per image.")
    if targets.min() < 0 or targets.max() >= classes:
        raise InputError(
            f"targets run from {targets.min()} to {targets.max()}, but the model's classes run "
            f"from 0 to {classes - 1}."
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


def check_radius(attack: str, change: Tensor, ball: Ball) -> None:
    largest, radius, order = float(ball.length(change).max()), ball.radius, ORDERS[ball.norm]
    slack = ROUNDING * change[0].numel() ** (1 / order) + 1e-5 * radius
    if largest > radius + slack:
        raise InputError(
            f"{attack} changed an image by {largest:.6g} in the L{order} norm, but its radius is "
            f"{radius:.6g}. Project onto that ball, or state the radius and norm that it keeps to."
        )

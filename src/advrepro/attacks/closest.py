"""Each image's best iterate so far."""

from typing import NamedTuple

import torch
from torch import Tensor

from advrepro.attacks.rows import PIXELS, per_image


class Closest(NamedTuple):
    point: Tensor
    # For a minimum-distance attack, the squared one of an iterate that fools the model, and
    # infinite until there is one. Within a ball, the margin that is left to close.
    distance: Tensor


def squared_distance(points: Tensor, images: Tensor) -> Tensor:
    return (points - images).square().sum(PIXELS)


def unfooled(images: Tensor, already: Tensor) -> Closest:
    """Before the first step, when only images that are `already` misclassified have one."""
    return Closest(images, images.new_full((len(images),), torch.inf).masked_fill(already, 0))


def nearer(known: Closest, new: Closest) -> Closest:
    closer = new.distance < known.distance
    return Closest(
        torch.where(per_image(closer), new.point, known.point),
        torch.where(closer, new.distance, known.distance),
    )

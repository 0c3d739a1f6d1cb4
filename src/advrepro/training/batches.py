"""An epoch's batches, shuffled and augmented on the device."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import torch
from torch import Tensor
from torch.nn.functional import pad

from advrepro.attacks.rows import per_image, take

PADDING = 4
CHUNK_BYTES = 2**28  # of images gathered at once: a few large kernels, in bounded memory


class Crop(NamedTuple):
    """For each image, the window that is cut from it once padded, and whether that is mirrored."""

    top: Tensor
    left: Tensor
    mirrored: Tensor

    @classmethod
    def random(cls, count: int, generator: torch.Generator) -> Self:
        top, left, mirrored = (
            torch.randint(choices, (count,), generator=generator, device=generator.device)
            for choices in (2 * PADDING + 1, 2 * PADDING + 1, 2)
        )
        return cls(top, left, mirrored.bool())

    @classmethod
    def none(cls, rows: Tensor) -> Self:
        centre = torch.full_like(rows, PADDING)
        return cls(centre, centre, torch.zeros_like(rows, dtype=torch.bool))

    def apply(self, whole: Tensor) -> Tensor:
        return self._mirror(_window(whole, self.top, self.left))

    def undo(self, cropped: Tensor, whole: Tensor) -> Tensor:
        """`whole`, with the part that the window shows replaced by `cropped`."""
        back = 2 * PADDING - self.top, 2 * PADDING - self.left
        shown = _window(torch.ones_like(cropped[:, :1], dtype=torch.bool), *back)
        return torch.where(shown, _window(self._mirror(cropped), *back), whole)

    def _mirror(self, images: Tensor) -> Tensor:
        return torch.where(per_image(self.mirrored), images.flip(3), images)


class Drawn(NamedTuple):
    pixels: Tensor
    labels: Tensor
    indices: Tensor  # into the training images
    crop: Crop


def batch_sizes(images: int, batch_size: int) -> list[int]:
    """A last batch of one is left out, because batch norm cannot train on it."""
    whole, rest = divmod(images, batch_size)
    return [batch_size] * whole + [rest] * (rest > 1)


def shuffled_batches(
    images: Tensor, labels: Tensor, batch_size: int, augment: bool, generator: torch.Generator
) -> Iterator[Drawn]:
    order = torch.randperm(len(images), generator=generator, device=images.device)
    order = order[: sum(batch_sizes(len(images), batch_size))]
    for rows in order.split(batch_size * max(1, CHUNK_BYTES // (batch_size * images[0].nbytes))):
        crop = Crop.random(len(rows), generator) if augment else Crop.none(rows)
        pixels = crop.apply(images[rows]) if augment else images[rows]
        chunk = Drawn(
            pixels.contiguous(memory_format=torch.channels_last), labels[rows], rows, crop
        )
        for first in range(0, len(rows), batch_size):
            yield take(chunk, slice(first, first + batch_size))


def _window(images: Tensor, top: Tensor, left: Tensor) -> Tensor:
    """Of the images' own size, from the images padded with zeros."""
    count, _, height, width = images.shape
    windows = pad(images, [PADDING] * 4).unfold(2, height, 1).unfold(3, width, 1)
    return windows[torch.arange(count, device=images.device), :, top, left]

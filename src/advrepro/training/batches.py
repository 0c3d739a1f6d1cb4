"""An epoch's batches, shuffled and augmented on the device."""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn.functional import pad

PADDING = 4
CHUNK_BYTES = 2**28  # of images gathered at once: a few large kernels, in bounded memory


def batch_sizes(images: int, batch_size: int) -> list[int]:
    """A last batch of one is left out, because batch norm cannot train on it."""
    whole, rest = divmod(images, batch_size)
    return [batch_size] * whole + [rest] * (rest > 1)


def crop_and_flip(images: Tensor, generator: torch.Generator) -> Tensor:
    """Pad with zeros, cut a random window of the original size, and mirror half of them."""
    count, _, height, width = images.shape
    draw = {"size": (count,), "generator": generator, "device": images.device}
    top, left = (torch.randint(2 * PADDING + 1, **draw) for _ in range(2))  # type: ignore[call-overload]
    mirrored = torch.randint(2, **draw).bool()  # type: ignore[call-overload]
    windows = pad(images, [PADDING] * 4).unfold(2, height, 1).unfold(3, width, 1)
    crops = windows[torch.arange(count, device=images.device), :, top, left]
    return torch.where(mirrored[:, None, None, None], crops.flip(3), crops)


def shuffled_batches(
    images: Tensor, labels: Tensor, batch_size: int, augment: bool, generator: torch.Generator
) -> Iterator[tuple[Tensor, Tensor]]:
    order = torch.randperm(len(images), generator=generator, device=images.device)
    order = order[: sum(batch_sizes(len(images), batch_size))]
    for rows in order.split(batch_size * max(1, CHUNK_BYTES // (batch_size * images[0].nbytes))):
        chunk = crop_and_flip(images[rows], generator) if augment else images[rows]
        chunk = chunk.contiguous(memory_format=torch.channels_last)
        yield from zip(chunk.split(batch_size), labels[rows].split(batch_size), strict=True)

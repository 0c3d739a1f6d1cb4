"""Images and labels as tensors, from a Dataset or a DataLoader."""

from typing import Any

import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset, SequentialSampler

from advrepro.core.errors import InputError

Images = Tensor | Dataset[Any] | DataLoader[Any]
BATCH = 256


def with_labels(images: Images, labels: Tensor | None) -> tuple[Tensor, Tensor]:
    """A loader is read once, in its own order, and all of its images are held in memory."""
    if not isinstance(images, Dataset | DataLoader):
        if labels is None:
            raise InputError("labels are needed, unless the images are a Dataset or a DataLoader.")
        return images, labels
    if labels is not None:
        raise InputError(
            "A Dataset or DataLoader brings its own labels. Leave them out, and name the argument "
            "after them, as in evaluate(model, loader, attack=...) or "
            "compare(models, loader, attacks=...)."
        )
    # With a generator of its own, the loader leaves the global one as it was.
    if isinstance(images, Dataset):
        images = DataLoader(images, BATCH, generator=torch.Generator())
    try:
        batches = [_pair(batch) for batch in images]
        if not batches:
            raise InputError("The Dataset or DataLoader is empty.")
        pixels, classes = (torch.cat(column) for column in zip(*batches, strict=True))
    except (TypeError, RuntimeError) as error:
        raise InputError(
            "The images could not be stacked. Give the Dataset a transform that makes tensors of "
            f"one size, such as Resize((224, 224)) and then ToTensor(). {error}"
        ) from error
    return pixels, classes


def check_in_order(images: Images) -> None:
    if isinstance(images, DataLoader) and not isinstance(images.sampler, SequentialSampler):
        raise InputError(
            "targets cannot be matched to the images of a DataLoader that shuffles or samples. "
            'Pass its Dataset, or give the attack target="random".'
        )


def _pair(batch: object) -> tuple[Tensor, Tensor]:
    match batch:
        case [Tensor() as pixels, Tensor() as labels]:
            return pixels, labels
    raise InputError("Each item must be a pair of an image and its class number, and nothing else.")

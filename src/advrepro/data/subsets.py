"""Fixed random subsets. They ignore the run's seed, so every seed sees the same dataset."""

import numpy as np
from numpy.typing import NDArray

from advrepro.core.errors import InputError

Integers = NDArray[np.int64]


def check_room(count: int, classes: int) -> None:
    if count < classes:
        raise InputError(
            f"{count} images cannot cover {classes} classes. "
            f"Set train_images and test_images to {classes} or more."
        )


def _one_of_each_class_first(labels: Integers) -> tuple[Integers, Integers]:
    order = np.random.default_rng(0).permutation(len(labels))
    firsts = np.unique(labels[order], return_index=True)[1]
    return order[firsts], np.delete(order, firsts)


def subset(labels: Integers, most: int | None) -> Integers:
    """The sorted indices of up to `most` images, with every class among them."""
    if most is None:
        return np.arange(len(labels))
    firsts, others = _one_of_each_class_first(labels)
    check_room(most, len(firsts))
    return np.sort(np.concatenate([firsts, others])[:most])


def hold_out(labels: Integers, most: int | None) -> tuple[Integers, Integers]:
    """Train and test indices for images that came unsplit. Half or more stay for training."""
    spare = np.sort(_one_of_each_class_first(labels)[1])
    test = spare[subset(labels[spare], min(most, len(labels) // 2))] if most else spare[:0]
    return np.delete(np.arange(len(labels)), test), test

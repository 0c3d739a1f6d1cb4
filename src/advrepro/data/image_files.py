"""Label, split and decode a dataset that is a file per image."""

import logging
import math
import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from advrepro.core.errors import InputError
from advrepro.data.dataset import Split
from advrepro.data.decode import decode_all, refuse, unopenable
from advrepro.data.listing import name_some
from advrepro.data.settings import DataSettings
from advrepro.data.subsets import Integers, hold_out, subset

log = logging.getLogger(__name__)

MOST_CLASSES = 1000
MOST_BYTES = 64 * 10**9  # of decoded images, which training holds in memory


def choose_files(
    data: DataSettings, train: Mapping[Path, str], test: Mapping[Path, str]
) -> tuple[list[str], list[Path], Integers, Integers, Integers]:
    """The classes, all files with their labels, and the indices to train and to test on."""
    classes = sorted(set(train.values()), key=lambda name: (name.casefold(), name))
    if not 2 <= len(classes) <= MOST_CLASSES:
        raise InputError(
            f"A dataset needs 2 to {MOST_CLASSES:,} classes, and this one has {len(classes):,}:"
            f"{name_some(classes, 5)}"
        )
    if unknown := sorted(set(test.values()) - set(classes)):
        raise InputError(f"These classes have test images only:{name_some(unknown)}")

    paths = [*train, *test]
    label_of = {name: label for label, name in enumerate(classes)}
    labels = np.array([label_of[name] for name in (*train.values(), *test.values())], np.int64)
    return classes, paths, labels, *_choose(data, labels, len(train))


def read_files(
    data: DataSettings, train: Mapping[Path, str], test: Mapping[Path, str]
) -> tuple[list[str], Split, Split]:
    """The classes and both splits, given each file's class. Only the chosen files are decoded."""
    assert data.size is not None
    classes, paths, labels, for_training, for_testing = choose_files(data, train, test)
    chosen = np.concatenate([for_training, for_testing])
    if (size := len(chosen) * 3 * data.size**2) > MOST_BYTES:
        raise InputError(
            f"{len(chosen):,} images at {data.size} px would take {size / 1e9:,.0f} GB, and the "
            f"limit is {MOST_BYTES / 1e9:.0f} GB. Lower size, train_images or test_images."
        )
    if own := data.source == "folder":
        _survey(paths, np.unique(chosen))
    threads = int(os.environ.get("OMP_NUM_THREADS", 1))  # Snakemake sets it to the rule's threads
    images = decode_all([paths[index] for index in chosen], data.size, threads, as_shown=own)
    return (
        classes,
        Split(images[: len(for_training)], labels[for_training]),
        Split(images[len(for_training) :], labels[for_testing]),
    )


def _choose(data: DataSettings, labels: Integers, in_train: int) -> tuple[Integers, Integers]:
    """The indices to train and to test on, given that the first `in_train` came for training."""

    def room(limit: int | None) -> int | None:
        """A scale's limits were set without knowing how many classes a user's folder has."""
        return max(limit, labels.max() + 1) if limit and data.source == "folder" else limit

    if in_train < len(labels):
        training = np.arange(in_train)
        testing = in_train + subset(labels[in_train:], room(data.test_images))
    elif data.test_share == 1:  # training images are then needed only to try a model out
        training = subset(labels, 4 * MOST_CLASSES)
        testing = subset(labels, room(data.test_images))
    else:
        held_out = data.test_images or math.ceil(data.test_share * len(labels))
        training, testing = hold_out(labels, room(held_out))
    return training[subset(labels[training], room(data.train_images))], testing


def _survey(paths: list[Path], chosen: Integers) -> None:
    """Read every header first, so that most bad files are named before the slow part."""
    refuse(unopenable(paths[index] for index in chosen))
    if others := [paths[index] for index in np.delete(np.arange(len(paths)), chosen)]:
        counts = f"{len(chosen):,} of {len(paths):,}"
        log.warning("Using %s images. For more, set train_images and test_images to all.", counts)
        if problems := unopenable(others):
            log.warning("Unreadable, but not among the images used:%s", name_some(problems))

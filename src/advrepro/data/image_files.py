"""Label, split and decode a dataset that is a file per image."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from advrepro.config.data import DataSettings
from advrepro.data.dataset import Split
from advrepro.data.decode import decode_all
from advrepro.data.listing import name_some
from advrepro.data.subsets import hold_out, subset
from advrepro.errors import InputError

MOST_CLASSES = 1000
MOST_BYTES = 64 * 10**9  # of decoded images, which training holds in memory


def class_name(name: str, data: DataSettings) -> str:
    """The authors cut names at the first underscore, which joins two pairs of Pets' breeds."""
    return re.split(r"(?<=.)[_ ]", name)[0] if data.merge_breeds else name


def read_files(
    data: DataSettings, train: Mapping[Path, str], test: Mapping[Path, str], threads: int
) -> tuple[list[str], Split, Split]:
    """The classes and both splits, given each file's class. Only the chosen files are decoded."""
    assert data.size is not None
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
    if test:
        for_training = np.arange(len(train))
        for_testing = len(train) + subset(labels[len(train) :], data.test_images)
    else:
        for_training, for_testing = hold_out(labels, data.test_images)
    for_training = for_training[subset(labels[for_training], data.train_images)]

    chosen = np.concatenate([for_training, for_testing])
    if (size := len(chosen) * 3 * data.size**2) > MOST_BYTES:
        raise InputError(
            f"{len(chosen):,} images at {data.size} px would take {size / 1e9:,.0f} GB, and the "
            f"limit is {MOST_BYTES / 1e9:.0f} GB. Lower size, train_images or test_images."
        )
    as_shown = data.source == "folder"
    images = decode_all([paths[index] for index in chosen], data.size, threads, as_shown)
    return (
        classes,
        Split(images[: len(for_training)], labels[for_training]),
        Split(images[len(for_training) :], labels[for_testing]),
    )

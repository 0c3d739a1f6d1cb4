"""MNIST and the two CIFARs, which are published as arrays."""

import gzip
import pickle
from pathlib import Path
from typing import Any

import numpy as np

from advrepro.core.checksums import verify
from advrepro.data import published
from advrepro.data.dataset import Loaded, Split
from advrepro.data.settings import DataSettings
from advrepro.data.subsets import subset

DIGITS = list("0123456789")


def limited(data: DataSettings, train: Split, test: Split) -> tuple[Split, Split]:
    return (
        train.take(subset(train.labels, data.train_images)),
        test.take(subset(test.labels, data.test_images)),
    )


def load_mnist(data: DataSettings, data_dir: Path) -> Loaded:
    verify(data_dir, published.MNIST)
    files = [gzip.decompress((data_dir / name).read_bytes()) for name in published.MNIST]
    train, test = (
        Split(
            np.frombuffer(images, np.uint8, offset=16).reshape(-1, 1, 28, 28),
            np.frombuffer(labels, np.uint8, offset=8).astype(np.int64),
        )
        for images, labels in (files[:2], files[2:])
    )
    total = len(train) + len(test)
    return Loaded(DIGITS, *limited(data, train, test), published.MNIST, total)


def load_cifar(data: DataSettings, data_dir: Path) -> Loaded:
    files = published.CIFAR[data.source]
    verify(data_dir, files)  # a pickle can run code, so only the published ones are ever opened
    *train_batches, test_batch, meta = (
        pickle.loads((data_dir / name).read_bytes(), encoding="latin1") for name in files
    )
    prefix = "" if data.source == "cifar10" else "fine_"

    def join(batches: list[dict[str, Any]]) -> Split:
        return Split(
            np.concatenate([batch["data"] for batch in batches]).reshape(-1, 3, 32, 32),
            np.concatenate([batch[f"{prefix}labels"] for batch in batches], dtype=np.int64),
        )

    train, test = join(train_batches), join([test_batch])
    total = len(train) + len(test)
    return Loaded(meta[f"{prefix}label_names"], *limited(data, train, test), files, total)

"""A prepared dataset: images decoded once, to uint8, with a record of where they came from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file

from advrepro.core.errors import InputError
from advrepro.core.files import atomically
from advrepro.data.record import DataRecord

SplitName = Literal["train", "test"]


@dataclass(frozen=True)
class Split:
    images: NDArray[np.uint8]  # NCHW
    labels: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, indices: NDArray[np.int64]) -> "Split":
        return Split(self.images[indices], self.labels[indices])

    def shuffled(self, seed: int) -> NDArray[np.int64]:
        """Every index in a random order, so that a larger sample contains each smaller one."""
        return np.random.default_rng(seed).permutation(len(self))

    def set_aside(self, count: int, setting: str) -> tuple["Split", "Split"]:
        """What is left of the training images, and `count` of them, the same for every seed."""
        if 2 * count > len(self):
            raise InputError(
                f"{setting}: {count:,} is over half of the {len(self):,} training images."
            )
        aside, left = np.split(self.shuffled(seed=0), [count])
        return self.take(np.sort(left)), self.take(aside)


@dataclass(frozen=True)
class Loaded:
    """What every source returns."""

    classes: list[str]
    train: Split
    test: Split
    checksums: dict[str, str]
    published_images: int | None = None  # the whole dataset's size, if a paper used it


def save_dataset(path: Path, train: Split, test: Split, record: DataRecord) -> None:
    arrays = {
        f"{name}.{part}": np.ascontiguousarray(array)
        for name, split in (("train", train), ("test", test))
        for part, array in vars(split).items()
    }
    with atomically(path) as draft:
        save_file(arrays, draft, metadata={"record": record.model_dump_json()})


def read_split(path: Path, name: SplitName) -> Split:
    with safe_open(path, framework="numpy") as file:
        return Split(file.get_tensor(f"{name}.images"), file.get_tensor(f"{name}.labels"))


def read_record(path: Path) -> DataRecord:
    with safe_open(path, framework="numpy") as file:
        return DataRecord.model_validate_json(file.metadata()["record"])

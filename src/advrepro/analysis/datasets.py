"""Which images may carry a paper's dataset's name and numbers. The Snakefile imports this."""

from collections.abc import Collection

DATASETS = {"pets": "Pets", "mnist": "MNIST", "cifar10": "CIFAR-10", "cifar100": "CIFAR-100"}
STAND_INS = ("digits", "photos")


def is_other_data(source: str, experiment: str, copies: Collection[str] = ()) -> bool:
    """Neither the paper's dataset, nor a stand-in that the demo ships and marks as one.

    `copies` are the experiments whose folder a kept set declares to be a copy of that dataset.
    """
    copied = source == "folder" and experiment in copies
    return not copied and source not in (experiment, *STAND_INS)

"""The images that a job attacks, and the row that it stores for each."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.linalg import vector_norm

from advrepro.attacks.aims import RULES
from advrepro.attacks.evaluation import Outcome
from advrepro.attacks.settings import AttackSettings, runnable
from advrepro.core.errors import InputError
from advrepro.core.text import some_of
from advrepro.data.dataset import Split, SplitName, read_record, read_split
from advrepro.data.record import DataRecord
from advrepro.data.settings import ANY_CLASS

Sampled = tuple[NDArray[np.int64], Split]  # indices into the split, and their images
NO_ANSWER = -1  # the class given by a network whose training diverged


def as_tensors(split: Split) -> tuple[Tensor, Tensor]:
    """Pixels in [0, 1], and labels."""
    return torch.from_numpy(split.images) / 255, torch.from_numpy(split.labels)


def draw(images: Path, split: SplitName, count: int | None, seed: int) -> Sampled:
    """The first `count` images of a seeded shuffle, or all there are."""
    whole = read_split(images, split)
    if len(whole) == 0:
        raise InputError(f"There are no {split} images; set data.test_images to hold some out.")
    indices = whole.shuffled(seed)[:count]
    return indices, whole.take(indices)


def first_of_each(images: Path, split: SplitName, names: tuple[str, ...], seed: int) -> Sampled:
    """For each named class, its first image in the shuffle that `draw` uses.

    Each "*" stands for the next class that is not named, while any is left.
    """
    whole, classes = read_split(images, split), read_record(images).classes
    order = whole.shuffled(seed)
    firsts = {classes[whole.labels[index]]: index for index in order[::-1]}
    unnamed = (name for name in classes if name in firsts and name not in names)
    chosen = [next(unnamed, "") if name == ANY_CLASS else name for name in names]
    if missing := [name for name in chosen if name and name not in firsts]:
        raise InputError(
            f"shown: the {split} images have no class {missing[0]!r}. "
            f"They have: {', '.join(sorted(firsts))}."
        )
    indices = np.array([firsts[name] for name in chosen if name], dtype=np.int64)
    return indices, whole.take(indices)


def runnable_on(attack: AttackSettings, data: DataRecord) -> Any:
    """For `evaluate`, which knows a target class by its number and not by its name."""
    if (name := getattr(attack, "target", None)) in (None, *RULES):
        return runnable(attack)
    if name not in data.classes:
        raise InputError(
            f"target: the images have no class {name!r}. Write {', '.join(RULES)} or one of "
            f"theirs: {some_of(data.classes)}."
        )
    return runnable(attack.changed({"target": data.classes.index(name)}))


def attack_rows(indices: NDArray[np.int64], sources: Tensor, outcome: Outcome) -> pd.DataFrame:
    change = (outcome.adversarial - sources.detach()).flatten(1)
    l2 = vector_norm(change, dim=1)
    columns = {
        "label": outcome.labels,
        "clean": outcome.clean,
        "predicted": outcome.predicted,
        "l2": l2,
        "linf": vector_norm(change, float("inf"), dim=1),
        "relative": l2 / vector_norm(sources.detach().flatten(1), dim=1),
    }
    columns |= {} if outcome.targets is None else {"target": outcome.targets}
    return pd.DataFrame({"image": indices} | {name: x.cpu().numpy() for name, x in columns.items()})


def pictures(sources: Tensor, outcome: Outcome) -> dict[str, Tensor]:
    return {
        "source": sources,
        "adversarial": outcome.adversarial,
        "label": outcome.labels,
        "clean": outcome.clean,
        "predicted": outcome.predicted,
    }

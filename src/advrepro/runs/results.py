"""Reading finished runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from advrepro.runs import layout
from advrepro.analysis.datasets import is_other_data
from advrepro.report.items import AUDIT_ITEMS, Entry, Item, audit_stems_of
from advrepro.data.record import DataRecord
from advrepro.runs.record import Record, read_record


@dataclass(frozen=True)
class Run:
    results: Path  # of one scale
    stem: str

    def file(self, suffix: str) -> Path:
        return self.results / f"{self.stem}.{suffix}"

    @cached_property
    def rows(self) -> pd.DataFrame:
        return pd.read_csv(self.file("csv"))

    @cached_property
    def record(self) -> Record:
        return read_record(self.file("csv"))

    @cached_property
    def pictures(self) -> dict[str, NDArray[Any]]:
        with np.load(self.file("npz")) as arrays:
            return dict(arrays)

    @property
    def data(self) -> DataRecord:
        assert self.record.data, f"{self.stem} used no dataset"
        return self.record.data


def victim_run(results: Path, experiment: str) -> Run:
    return Run(results, layout.VICTIM.format(experiment=experiment))


def attack_run(results: Path, entry: Entry) -> Run:
    return Run(results, layout.ATTACK.format(experiment=entry.experiment, attack=entry.method))


def seed_runs(results: Path, stem: str, entry: Entry, seeds: tuple[int, ...]) -> list[Run]:
    """A method's run for each seed; `stem` is layout.TRAINING or layout.ROBUSTNESS."""
    return [
        Run(results, stem.format(experiment=entry.experiment, method=entry.method, seed=seed))
        for seed in seeds
    ]


def training_runs(results: Path, entries: Iterable[Entry], seeds: tuple[int, ...]) -> list[Run]:
    return [run for entry in entries for run in seed_runs(results, layout.TRAINING, entry, seeds)]


def other_data(item: Item, results: Path) -> str | None:
    """The title of the item's images, if they have nothing to do with the paper's."""
    if not item.entries:
        return None
    if item.name in AUDIT_ITEMS:
        run = Run(results, audit_stems_of(item)[0])
    elif item.name in layout.ATTACK_ITEMS:
        run = attack_run(results, item.entries[0])
    else:
        run = seed_runs(results, layout.TRAINING, item.entries[0], item.seeds)[0]
    return run.data.title if is_other_data(run.data.source, item.experiment, item.copies) else None

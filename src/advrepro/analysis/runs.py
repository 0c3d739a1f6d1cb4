"""Reading finished runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from advrepro import layout
from advrepro.analysis.items import Entry
from advrepro.records import DataRecord, Record, read_record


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

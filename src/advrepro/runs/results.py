"""Reading finished runs."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from advrepro.data.record import DataRecord
from advrepro.runs import layout
from advrepro.runs.record import Facts, Record, read_record


@dataclass(frozen=True)
class Result:
    results: Path  # of one scale
    location: str

    def file(self, suffix: str) -> Path:
        return self.results / f"{self.location}.{suffix}"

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
        assert self.record.data, f"{self.location} used no dataset"
        return self.record.data


class Evaluated(NamedTuple):
    """As much of a `Result` as an attack's numbers need."""

    rows: pd.DataFrame
    record: Facts


def victim_run(results: Path, experiment: str) -> Result:
    return Result(results, layout.VICTIM.format(experiment=experiment))

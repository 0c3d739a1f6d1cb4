"""The runs that a ledger is decided from, and the form in which a quantity is read off them."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pandas as pd

from advrepro.runs import layout
from advrepro.runs.results import Run
from advrepro.papers.departures import Reference

LEAST_SEEDS = 3

# How the values become one number. The first three are over images; `tally` is a mean over seeds
# with no interval.
Kind = Literal["share", "mean", "median", "seeds", "tally", "exact"]


class NotRunError(LookupError):
    """A quantity needs a run that was not planned, or is not finished."""


@dataclass(frozen=True)
class Measure:
    values: "pd.Series[float]"  # indexed by image or by seed
    kind: Kind
    decimals: int | None = None  # to print; none for three significant digits
    doubts: tuple[str, ...] = ()  # why this is not the published experiment
    flags: tuple[str, ...] = ()  # what went wrong in it
    remark: str = ""
    most: float = math.inf  # where an interval is cut
    population: str = ""  # images pair only within one
    timed_on: frozenset[str] = frozenset()

    @classmethod
    def exact(cls, value: float, doubts: Iterable[str] = ()) -> "Measure":
        return cls(pd.Series([float(value)]), "exact", doubts=tuple(doubts))


class Evidence:
    """Only the runs in `stems` exist, whatever else lies in the folder."""

    def __init__(self, results: Path, stems: Iterable[str], reference: Reference) -> None:
        self.runs = {stem: Run(results, stem) for stem in stems}
        self.reference = reference

    def run(self, stem: str) -> Run:
        if stem not in self.runs:
            raise NotRunError(stem)
        return self.runs[stem]

    def victim(self, experiment: str) -> Run:
        return self.run(layout.VICTIM.format(experiment=experiment))

    def by_seed(self, stem: str, experiment: str, method: str) -> dict[int, Run]:
        """Every seed's run; `stem` is a pattern such as layout.TRAINING."""
        before, after = stem.format(experiment=experiment, method=method, seed="*").split("*")
        pattern = re.compile(rf"{re.escape(before)}(\d+){re.escape(after)}")
        found = {int(m[1]): run for key, run in self.runs.items() if (m := pattern.fullmatch(key))}
        if not found:
            raise NotRunError(f"{before}*{after}")
        return dict(sorted(found.items()))


def rows_where(run: Run, column: str, value: object) -> pd.DataFrame:
    rows = run.rows[run.rows[column] == value]
    if rows.empty:
        raise NotRunError(f"{run.stem}, {column} {value}")
    return rows

"""The runs that a ledger is decided from."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from advrepro.claims.measure import NotRunError
from advrepro.papers.departures import Reference
from advrepro.runs import layout
from advrepro.runs.results import Result


class Evidence:
    """Only the runs in `locations` exist, whatever else lies in the folder."""

    def __init__(self, results: Path, locations: Iterable[str], reference: Reference) -> None:
        self.runs = {location: Result(results, location) for location in locations}
        self.reference = reference

    def run(self, location: str) -> Result:
        if location not in self.runs:
            raise NotRunError(location)
        return self.runs[location]

    def victim(self, experiment: str) -> Result:
        return self.run(layout.VICTIM.format(experiment=experiment))

    def by_seed(self, location: str, experiment: str, method: str) -> dict[int, Result]:
        """Every seed's run; `location` is a pattern such as layout.TRAINING."""
        before, after = location.format(experiment=experiment, method=method, seed="*").split("*")
        pattern = re.compile(rf"{re.escape(before)}(\d+){re.escape(after)}")
        found = {int(m[1]): run for key, run in self.runs.items() if (m := pattern.fullmatch(key))}
        if not found:
            raise NotRunError(f"{before}*{after}")
        return dict(sorted(found.items()))


def rows_where(run: Result, column: str, value: object) -> pd.DataFrame:
    rows = run.rows[run.rows[column] == value]
    if rows.empty:
        raise NotRunError(f"{run.location}, {column} {value}")
    return rows

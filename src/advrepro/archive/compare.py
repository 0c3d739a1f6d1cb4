"""A user's own tables beside the kept ones."""

from pathlib import Path

import pandas as pd

from advrepro.analysis.published import Published
from advrepro.analysis.tables import read_table
from advrepro.archive.store import Kept
from advrepro.errors import InputError


def compare(results: Path, sets: list[Kept], published: Published) -> pd.DataFrame:
    """A row for each number with an interval that both sides have at the same scale."""
    pairs = [
        read_table(mine)
        .merge(theirs, on=["method", "metric", "scale"], suffixes=("", "_kept"))
        .assign(table=name, set=kept.folder.name)
        for kept in sets
        for name, theirs in kept.tables(published).items()
        if (mine := results / "tables" / f"{name}.csv").exists()
    ]
    if not any(len(pair) for pair in pairs):
        raise InputError(
            f"{results} has no table that a kept set has at the same scale. Give a folder such as "
            "results/paper or results/small, after making at least one table."
        )
    both = pd.concat(pairs).dropna(subset=["low", "low_kept"])
    both["intervals_overlap"] = (both.low <= both.high_kept) & (both.low_kept <= both.high)
    return both[["table", "set", "method", "metric", "value", "value_kept", "intervals_overlap"]]

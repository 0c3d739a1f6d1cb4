"""A user's own tables and verdicts beside the kept ones."""

from pathlib import Path

import pandas as pd

from advrepro.analysis.published import Published
from advrepro.archive.store import Kept
from advrepro.claims.ledger import KEY, read_ledger
from advrepro.core.errors import InputError
from advrepro.core.text import shortened
from advrepro.report.tables import KEYS
from advrepro.report.tabulate import read_table


def compare(results: Path, sets: list[Kept], published: Published) -> pd.DataFrame:
    """A row for each number with an interval that both sides have at the same scale."""
    pairs = [
        _keyed(read_table(mine))
        .merge(_keyed(theirs), on=["method", "metric", "scale"], suffixes=("", "_kept"))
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


def _keyed(table: pd.DataFrame) -> pd.DataFrame:
    """An audit's table has several rows for a method, such as one for each budget."""
    for key in (key for key in KEYS if key in table):
        table = table.assign(method=table.method + f", {key} " + table[key].astype(str))
    return table


def compare_verdicts(results: Path, kept: pd.DataFrame) -> pd.DataFrame:
    """A row for each claim that the user's run tested, in its whole ledger or in a part's."""
    paths = [*results.glob("claims.csv"), *results.glob("claims/*.csv")]
    if not paths:
        return pd.DataFrame()
    newest_first = sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True)
    mine = pd.concat(map(read_ledger, newest_first))
    tested = mine[mine.verdict != "not tested"].drop_duplicates(KEY).sort_values(KEY)
    both = tested.merge(kept[[*KEY, "verdict", "set"]], on=KEY, suffixes=("", "_kept"))
    both["claim"] = [shortened(claim, 50) for claim in both.claim]
    return both[[*KEY, "claim", "verdict", "verdict_kept", "set"]]

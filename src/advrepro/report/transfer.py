"""The transfer matrix: images made on each row's network, and shown to each column's."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from advrepro.analysis.flags import evaluation_flags
from advrepro.analysis.metrics import estimates
from advrepro.report import captions
from advrepro.report.experiment import describe_attack, runs_of
from advrepro.report.items import Column, Item
from advrepro.report.measures import Measured
from advrepro.report.tables import Display, Row, cells, intervals_of
from advrepro.runs.kinds import Transfer, judge_name
from advrepro.runs.results import Evaluated, Result

CLEAN, ACCURACY = Column("", "clean_accuracy"), Column("", "accuracy")


def measure(item: Item, results: Path) -> Iterator[Measured]:
    names = [judge_name(entry.experiment, entry.method) for entry in item.entries]
    (attack,) = item.attacks
    for entry, source, run in zip(item.entries, names, _runs(item, results), strict=True):
        for name in names:
            rows = run.rows.rename(columns={f"{x} {name}": x for x in ("clean", "predicted")})
            found = estimates(rows, "accuracy", "clean_accuracy")
            found |= estimates(rows, "on_target") if "target" in rows else {}
            flags = evaluation_flags(Evaluated(rows, run.record)) if name == source else []
            line = entry.model_copy(update={"method": attack})
            yield Measured(line, found, flags, run, len(rows), {"network": name, "source": source})


def matrix(item: Item, table: pd.DataFrame) -> Display:
    by_source = [numbers for _, numbers in table.groupby("source", sort=False)]
    own = table[table.source == table.network]
    rows = [_row("Nothing (clean)", own, CLEAN, "")]
    rows += [
        _row(entry.title, numbers, ACCURACY, max(numbers["flags"]))
        for entry, numbers in zip(item.entries, by_source, strict=True)
    ]
    groups = [(entry.title, 1) for entry in item.entries]
    return Display(groups, [""] * len(groups), rows, intervals_of(table, [ACCURACY]), "Made on")


def caption(item: Item, results: Path) -> str:
    run, (title,) = _runs(item, results)[0], item.attacks.values()
    seed = f" The networks are those of training seed {item.seeds[0]}." if item.seeds else ""
    return (
        f"Data: {captions.describe_data(run)}. Sample: {captions.describe_sample(run)}. "
        f"{describe_attack(title, Transfer.of(run.record).attack)}{seed}"
    )


def _runs(item: Item, results: Path) -> list[Result]:
    return [runs_of(item, entry, item.runs[0], results)[0] for entry in item.entries]


def _row(title: str, numbers: pd.DataFrame, column: Column, flags: str) -> Row:
    chosen = numbers[numbers.metric == column.metric].to_dict("records")
    return Row(title, [cells(column, number)[0] for number in chosen], flags)

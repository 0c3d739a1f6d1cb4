"""Tabulate AutoAttack's accuracies beside PGD's on the same images."""

from pathlib import Path

import pandas as pd

from advrepro import layout
from advrepro.analysis.intervals import over_seeds, percentage
from advrepro.analysis.items import Entry
from advrepro.analysis.runs import seed_runs
from advrepro.analysis.tables import write_table
from advrepro.config.experiments import AutoAttackTable
from advrepro.jobs.command import run

COLUMNS = {"clean_accuracy": "clean", "pgd_accuracy": "wong", "accuracy": "predicted"}


def main(table: AutoAttackTable, seeds: tuple[int, ...], results: Path, csv: Path) -> None:
    rows = []
    for method in table.methods:
        entry = Entry(experiment=table.experiment, method=method, title=method)
        suites = seed_runs(results, layout.AUTOATTACK, entry, seeds)
        pgds = seed_runs(results, layout.ROBUSTNESS, entry, seeds)
        joined = [
            suite.rows.merge(pgd.rows[["image", "wong"]])
            for suite, pgd in zip(suites, pgds, strict=True)
        ]
        for metric, column in COLUMNS.items():
            estimate = over_seeds([percentage(x[column] == x.label) for x in joined], most=100)
            number = {"method": method, "metric": metric, "published": None}
            rows.append(number | estimate._asdict() | {"images": len(joined[0])})
    write_table(pd.DataFrame(rows), csv)


if __name__ == "__main__":
    run(main)

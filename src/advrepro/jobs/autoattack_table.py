"""Tabulate AutoAttack's accuracies beside PGD's and Sieve's on the same images."""

from pathlib import Path

import pandas as pd

from advrepro.config.schema import AutoAttackTable
from advrepro.jobs.command import run
from advrepro.papers.audit.training_tables import beside_pgd
from advrepro.report.items import SIEVE, Entry
from advrepro.report.measures import seed_accuracies
from advrepro.report.tabulate import write_table

COLUMNS = {"clean_accuracy": "clean", "pgd_accuracy": "wong", "accuracy": "predicted"}
COLUMNS[SIEVE.metric] = "sieve"


def main(table: AutoAttackTable, seeds: tuple[int, ...], results: Path, csv: Path) -> None:
    rows = []
    for method in table.methods:
        entry = Entry(experiment=table.experiment, method=method, title=method)
        samples = beside_pgd(results, entry, seeds)
        for metric, estimate in seed_accuracies(samples, COLUMNS).items():
            number = {"method": method, "metric": metric, "published": None}
            rows.append(number | estimate._asdict() | {"images": len(samples[0])})
    write_table(pd.DataFrame(rows), csv)


if __name__ == "__main__":
    run(main)

"""Tabulate finished runs beside the published numbers, as CSV and LaTeX."""

from pathlib import Path

from advrepro.analysis.items import Item
from advrepro.analysis.published import read_published
from advrepro.analysis.tables import tabulate, write_table
from advrepro.jobs.command import run
from advrepro.report.captions import describe
from advrepro.report.latex import to_latex
from advrepro.report.tables import display


def main(item: Item, results: Path, published: Path, csv: Path, tex: Path) -> None:
    table = tabulate(item, results, read_published(published))
    write_table(table, csv)
    tex.write_text(to_latex(item, display(item, table), describe(item, results)), encoding="utf-8")


if __name__ == "__main__":
    run(main)

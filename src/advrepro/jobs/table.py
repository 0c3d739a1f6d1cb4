"""Tabulate finished runs beside the published numbers, as CSV, LaTeX and HTML."""

from pathlib import Path

from advrepro.report.items import Item
from advrepro.analysis.published import read_published
from advrepro.runs.results import other_data
from advrepro.report.tabulate import tabulate, write_table
from advrepro.jobs.command import run
from advrepro.papers.audit.captions import describe
from advrepro.report.latex import to_latex
from advrepro.report.tables import display
from advrepro.report.titles import guide_to, title_of
from advrepro.report.web import to_html


def main(
    item: Item, results: Path, published: Path, csv: Path, tex: Path, html: Path | None = None
) -> None:
    table = tabulate(item, results, read_published(published))
    write_table(table, csv)
    other = other_data(item, results)
    title, shown = title_of(item, other), display(item, table)
    caption = f"{guide_to(item, other)} {describe(item, results)}"
    tex.write_text(to_latex(item, shown, title, caption), encoding="utf-8")
    if html:
        html.write_text(to_html(title, shown, caption, item.command), encoding="utf-8")


if __name__ == "__main__":
    run(main)

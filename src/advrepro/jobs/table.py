"""Tabulate finished runs beside any published numbers, as CSV, LaTeX and HTML."""

from pathlib import Path

from advrepro.analysis.published import read_published
from advrepro.jobs.command import run
from advrepro.report.captions import words_of
from advrepro.report.items import Item
from advrepro.report.latex import to_latex
from advrepro.report.tables import display
from advrepro.report.tabulate import tabulate, write_table
from advrepro.report.web import to_html


def main(
    item: Item, results: Path, published: Path, csv: Path, tex: Path, html: Path | None = None
) -> None:
    table = tabulate(item, results, read_published(published))
    write_table(table, csv)
    shown, words = display(item, table), words_of(item, results)
    caption = f"{words.guide} {words.caption}"
    tex.write_text(to_latex(item, shown, words.title, caption), encoding="utf-8")
    if html:
        html.write_text(to_html(words.title, shown, caption, item.command), encoding="utf-8")


if __name__ == "__main__":
    run(main)

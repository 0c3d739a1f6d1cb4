"""Typeset the report from the finished figures, tables, ledger and runs."""

from pathlib import Path

from advrepro.claims.ledger import read_ledger
from advrepro.config.schema import Config
from advrepro.jobs.command import run
from advrepro.papers.facts import gather
from advrepro.report.items import Item
from advrepro.report.typesetting import typeset
from advrepro.report.verdicts import ledger_page


def main(
    config: Config,
    items: list[Item],
    results: Path,
    paper: Path,
    pdf: Path,
    html: Path | None = None,
) -> None:
    ledger = read_ledger(results / "claims.csv")
    facts = gather(config, {item.name: item for item in items}, ledger, results, paper)
    pdf.write_bytes(typeset(paper / "main.typ", facts, items, results))
    if html:
        html.write_text(ledger_page(ledger, config.scale), encoding="utf-8")


if __name__ == "__main__":
    run(main)

"""Typeset the report from the finished figures, tables, ledger and runs."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import typst

from advrepro.report.items import Item
from advrepro.claims.ledger import read_ledger
from advrepro.config.schema import Config
from advrepro.jobs.command import run
from advrepro.papers.facts import gather
from advrepro.core.text import visible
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
    # Typst reads only under one root, and the source and the results can lie anywhere.
    with TemporaryDirectory() as folder:
        root = Path(folder)
        shutil.copytree(paper, root / "paper", ignore=shutil.ignore_patterns("results"))
        shutil.copytree(results / "figures", root / "figures")
        text = visible(json.dumps(facts, ensure_ascii=False))
        (root / "facts.json").write_text(text, encoding="utf-8")
        document, warnings = typst.compile_with_warnings(
            root / "paper" / "main.typ", root=root, ignore_system_fonts=True, timestamp=0
        )
    if warnings:
        raise RuntimeError("\n".join(warning.diagnostic for warning in warnings))
    pdf.write_bytes(document)
    if html:
        html.write_text(ledger_page(ledger, config.scale), encoding="utf-8")


if __name__ == "__main__":
    run(main)

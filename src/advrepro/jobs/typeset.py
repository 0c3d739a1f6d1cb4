"""Typeset the report from the finished figures, tables and runs."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import typst

from advrepro.analysis.items import Item
from advrepro.config.experiments import Config
from advrepro.jobs.command import run
from advrepro.report.facts import gather


def main(config: Config, items: list[Item], results: Path, paper: Path, pdf: Path) -> None:
    facts = gather(config, {item.name: item for item in items}, results, paper)
    # Typst reads only under one root, and the source and the results can lie anywhere.
    with TemporaryDirectory() as folder:
        root = Path(folder)
        shutil.copytree(paper, root / "paper")
        shutil.copytree(results / "figures", root / "figures")
        (root / "facts.json").write_text(json.dumps(facts))
        document, warnings = typst.compile_with_warnings(
            root / "paper" / "main.typ", root=root, ignore_system_fonts=True, timestamp=0
        )
    if warnings:
        raise RuntimeError("\n".join(warning.diagnostic for warning in warnings))
    pdf.write_bytes(document)


if __name__ == "__main__":
    run(main)

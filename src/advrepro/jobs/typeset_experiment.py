"""Typeset one experiment's table and figures as a short PDF."""

from pathlib import Path
from typing import Any

from advrepro.jobs.command import run
from advrepro.report.items import Item
from advrepro.report.listing import listing
from advrepro.report.provenance import provenance
from advrepro.report.typesetting import item_facts, typeset
from advrepro.runs.results import Result


def main(shown: dict[str, Any], items: list[Item], results: Path, paper: Path, pdf: Path) -> None:
    locations = dict.fromkeys(each for item in items for each in item.locations)
    facts = {
        "scale": items[0].scale,
        "items": {item.name: item_facts(item, results) for item in items},
        "config": listing(shown),
        "provenance": provenance([Result(results, each) for each in locations]),
    }
    pdf.write_bytes(typeset(paper / "experiment.typ", facts, items, results))


if __name__ == "__main__":
    run(main)

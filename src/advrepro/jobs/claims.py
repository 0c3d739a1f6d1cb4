"""Decide the papers' claims from finished runs, and write the ledger."""

from pathlib import Path

from advrepro.claims.claim import Part
from advrepro.claims.ledger import write_ledger
from advrepro.jobs.command import run
from advrepro.papers.ledger import ledger


def main(
    locations: list[str], results: Path, paper: Path, csv: Path, part: Part | None = None
) -> None:
    table = ledger(results, locations, paper, part)
    write_ledger(table, csv)
    counts = table.verdict[table.kind == "claim"].value_counts(sort=False)
    print(f"{csv}: " + ", ".join(f"{count} {verdict}" for verdict, count in counts.items()))


if __name__ == "__main__":
    run(main)

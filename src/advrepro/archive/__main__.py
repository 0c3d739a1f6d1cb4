"""Keep a run under paper/results, redraw what is kept, or compare your own run with it."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from advrepro.analysis.published import read_published
from advrepro.archive.compare import compare, compare_verdicts
from advrepro.archive.ledgers import combine
from advrepro.archive.page import page
from advrepro.archive.store import keep, kept_sets
from advrepro.claims.ledger import read_ledger, write_ledger
from advrepro.config.files import read_file
from advrepro.config.load import load
from advrepro.config.schema import PAPERS_EXPERIMENTS
from advrepro.core.errors import InputError
from advrepro.report.tabulate import write_table

PAPER = Path("paper")
KEPT = PAPER / "results"
PUBLISHED = PAPER / "published.csv"
LEDGER = KEPT / "claims.csv"
INTRODUCTION = KEPT / "introduction.md"
PAGE = Path("docs/results.md")


def add(name: str, scale: str, configfile: Path | None, copies: Sequence[str] = ()) -> None:
    files = map(read_file, filter(None, [Path("config.yaml"), configfile]))
    keep(load(next(files), *files, {"scale": scale}), configfile, KEPT / name, copies)
    redraw()


def redraw() -> None:
    sets, published = kept_sets(KEPT), read_published(PUBLISHED)
    tables = {kept: kept.tables(published) for kept in sets}
    ledgers = {kept: kept.ledger(PAPER) for kept in sets}
    for kept in sets:
        write_ledger(ledgers[kept], kept.folder / "claims.csv")
        (kept.folder / "tables").mkdir(exist_ok=True)
        for name, table in tables[kept].items():
            write_table(table, kept.folder / "tables" / f"{name}.csv")
    combined = combine(ledgers)
    write_ledger(combined, LEDGER)
    introduction = INTRODUCTION.read_text(encoding="utf-8")
    PAGE.write_text(page(introduction, combined, tables), encoding="utf-8")
    print(f"Wrote {PAGE}, and the ledgers and tables under {KEPT}")


def show_comparison(results: Path) -> None:
    verdicts = compare_verdicts(results, read_ledger(LEDGER))
    try:
        both = compare(results, kept_sets(KEPT), read_published(PUBLISHED))
        print(both.to_string(index=False, float_format="{:.4g}".format), end="\n\n")
    except InputError:
        if verdicts.empty:
            raise
    if not verdicts.empty:
        print(verdicts.to_string(index=False))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m advrepro.archive", description=__doc__)
    commands = parser.add_subparsers(required=True)
    adding = commands.add_parser("add", help="keep the finished runs of a scale, and redraw")
    adding.add_argument("name")
    adding.add_argument("--scale", required=True)
    adding.add_argument("--configfile", type=Path, help="the one that the run was given")
    adding.add_argument(
        "--copies",
        nargs="+",
        choices=PAPERS_EXPERIMENTS,
        default=(),
        help="the experiments whose folder is a copy of the paper's dataset",
    )
    adding.set_defaults(command=add)
    commands.add_parser("redraw", help=f"rewrite the ledgers, tables and {PAGE}").set_defaults(
        command=redraw
    )
    comparing = commands.add_parser(
        "compare", help="print your numbers and verdicts beside the kept ones"
    )
    comparing.add_argument("results", type=Path, help="such as results/paper")
    comparing.set_defaults(command=show_comparison)
    options = vars(parser.parse_args())
    if not INTRODUCTION.is_file():
        sys.exit(
            f"Error: there is no {INTRODUCTION} here. Run this in the top folder of a checkout."
        )
    try:
        options.pop("command")(**options)
    except (InputError, FileNotFoundError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()

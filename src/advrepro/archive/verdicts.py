"""The combined ledger as a section of the page."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from advrepro.archive.markdown import markdown_table, plain
from advrepro.claims.ledger import number_of
from advrepro.claims.verdicts import VERDICTS

GROUPS = {
    "toy": "Tan and Pu: the toy problem",
    "mnist": "Tan and Pu: MNIST",
    "pets": "Tan and Pu: Pets",
    "training": "Mohandas et al.: training",
}
OPENING = (
    "Each claim has the verdict of the kept set that tested it best, and brackets hold 95% "
    "intervals. [Claims](claims.md) explains the verdicts, and "
    "[claims.csv](../paper/results/claims.csv) has every row in full."
)
HEADINGS = {
    "holds": "Claims that hold",
    "calibrated": "Claims that match with a setting chosen to fit",
    "inconclusive": "Claims that the runs leave open",
    "fails": "Claims that fail",
}

Row = dict[Any, Any]


def section(ledger: pd.DataFrame) -> Iterator[str]:
    yield from ("## The claims", OPENING, _at_a_glance(ledger))
    for verdict, heading in HEADINGS.items():
        if rows := ledger[ledger.verdict == verdict].to_dict("records"):
            yield f"### {heading}"
            yield markdown_table(["Claim", "Published", "Ours", "Rule", "Set"], map(_full, rows))
    untested = ledger[ledger.verdict == "not tested"]
    if len(untested):
        yield "### Claims not tested"
    for command, group in untested.groupby("command", sort=False):
        yield from _untested(str(command), group)


def _untested(command: str, claims: pd.DataFrame) -> Iterator[str]:
    yield f"**To test these, run `{command}`.**"
    measured = claims.scale == "paper"
    if rows := claims[measured].to_dict("records"):
        yield "Runs at `scale=paper` give numbers for some, but fall short of the test:"
        headings = ["Claim", "Published", "Ours so far", "Why it is not decided", "Set"]
        cells = ["published", "measured", "reason", "set"]
        yield markdown_table(headings, ([_named(row), *(row[x] for x in cells)] for row in rows))
    if rows := claims[~measured].to_dict("records"):
        yield "Not run at `scale=paper`:"
        yield "\n".join(f"- Claim {plain(_named(row))}" for row in rows)


def _at_a_glance(ledger: pd.DataFrame) -> str:
    """The claims' numbers, by experiment and verdict."""
    lines = [
        [
            title,
            *(", ".join(number_of(row) for row in rows if row["verdict"] == x) for x in VERDICTS),
        ]
        for group, title in GROUPS.items()
        for rows in [ledger[ledger.group == group].to_dict("records")]
    ]
    counts = [f"{x.capitalize()} ({(ledger.verdict == x).sum()})" for x in VERDICTS]
    return markdown_table(["Claims on", *counts], lines)


def _full(row: Row) -> list[str]:
    claim = f"{_named(row)}\n\n{row['reason']}".strip()
    beside = f"\n\nNot deciding:\n{row['beside']}" if row["beside"] else ""
    return [claim, row["published"], row["measured"] + beside, row["rule"], row["set"]]


def _named(row: Row) -> str:
    return f"{number_of(row)}. {row['claim']}"

"""The combined ledger as a section of the page, with a line for each claim."""

from collections.abc import Iterator

import pandas as pd

from advrepro.archive.markdown import markdown_table
from advrepro.claims.ledger import number_of
from advrepro.report.verdicts import KINDS, in_words

OPENING = (
    "Each line has the verdict of the kept set that tested it best, as [Claims](claims.md) "
    "explains. [The findings](../paper/findings.pdf) and [claims.csv](../paper/results/claims.csv) "
    "have the numbers, rules and reasons."
)


def section(ledger: pd.DataFrame) -> Iterator[str]:
    yield from ("## The claims", OPENING)
    for kind, heading in KINDS.items():
        lines = [
            [
                number_of(row),
                row["claim"],
                in_words(row),
                row["set"] if row["verdict"] != "not tested" or row["so_far"] else "",
            ]
            for row in ledger[ledger.kind == kind].to_dict("records")
        ]
        yield from (f"### {heading}", markdown_table(["", "Statement", "Verdict", "Set"], lines))

"""The ledger as a table, a row per claim."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from advrepro.analysis.published import Published
from advrepro.claims import wording
from advrepro.claims.claim import Claim, Comparison
from advrepro.claims.measure import OTHER_DATA
from advrepro.claims.readings import published_value
from advrepro.claims.verdicts import Reader, findings, overall
from advrepro.core.installation import COMMAND
from advrepro.core.spreadsheets import as_text, as_typed

KEY = ["id", "letter"]
COUNTS = ["id", "comparisons", "comparisons_run", "comparisons_tested"]


def decide(
    claim: Claim, reader: Reader, published: Published, program: str = COMMAND
) -> dict[str, Any]:
    found = [each for check in claim.checks for each in findings(check, reader, published)]
    verdict = overall(found)
    readings = [x.reading for x in found if x.reading and OTHER_DATA not in x.reading.departures]
    flags = dict.fromkeys(flag for reading in readings for flag in reading.flags)

    def unrelated(comparison: Comparison) -> bool:
        """Numbers for two datasets say nothing about each other, so neither is shown."""
        return (reading := reader(comparison)) is not None and OTHER_DATA in reading.departures

    def theirs(comparison: Comparison) -> str | None:
        value = published_value(comparison, published)
        return None if math.isnan(value) or unrelated(comparison) else wording.stated(value)

    def ours(comparison: Comparison) -> str | None:
        if (reading := reader(comparison)) is None or unrelated(comparison):
            return None
        # Under a verdict, a number from another experiment must not pass for one from this.
        unsound = reading.departures and verdict != "not tested"
        return wording.measured(reading) + (" (not the full test)" if unsound else "")

    numbers = wording.lines(claim.checks, theirs) or wording.lines(claim.beside, theirs)
    targets = " ".join(f"audit_{part}" for part in claim.parts)
    return {
        "id": claim.id,
        "letter": claim.letter,
        "paper": claim.paper,
        "group": claim.group,
        "claim": claim.claim,
        "published": "\n".join(filter(None, [claim.published, *numbers])),
        "measured": "\n".join(wording.lines(claim.checks, ours)),
        "rule": wording.rule(claim),
        "verdict": verdict,
        "reason": wording.reason(verdict, found),
        "command": f"{program} {targets} --cores all --config scale=paper",
        "beside": "\n".join([*wording.lines(claim.beside, ours), *(f"† {x}" for x in flags)]),
        "comparisons": len(found),
        "comparisons_run": sum(each.reading is not None for each in found),
        "comparisons_tested": sum(each.verdict != "not tested" for each in found),
    }


def number_of(row: Mapping[Any, Any]) -> str:
    return f"{row['id']}{row['letter']}"


def write_ledger(table: pd.DataFrame, path: Path) -> None:
    guarded = table.astype(str).map(as_text)
    guarded.to_csv(path, index=False, lineterminator="\n", encoding="utf-8")


def read_ledger(path: Path) -> pd.DataFrame:
    """A ledger as it was made: an empty cell is an empty string, and lines are joined by \\n."""
    table = pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8")
    if "letter" not in table:  # as in format 1
        table.insert(1, "letter", "")
    return table.map(as_typed).astype(dict.fromkeys(COUNTS, int))

"""The ledger as a table, a row per claim."""

import json
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from advrepro.analysis.published import Published
from advrepro.claims import wording
from advrepro.claims.claim import Check, Claim, Comparison
from advrepro.claims.measure import OTHER_DATA
from advrepro.claims.readings import published_value
from advrepro.claims.verdicts import NO_VERDICT, Finding, Reader, findings, overall
from advrepro.core.installation import COMMAND
from advrepro.core.spreadsheets import as_text, as_typed

KEY = ["id", "letter"]
COUNTS = ["id", "comparisons", "comparisons_run", "comparisons_tested"]
NOT_IN_FORMAT_1 = dict.fromkeys(["letter", "scope", "so_far", "revised", "earlier_verdict"], "")
NOT_IN_FORMAT_1 |= {"kind": "claim", "numbers": "{}"}


def decide(
    claim: Claim, reader: Reader, published: Published, program: str = COMMAND
) -> dict[str, Any]:
    def judged(checks: Iterable[Check]) -> list[Finding]:
        return [each for check in checks for each in findings(check, reader, published)]

    found, remark = judged(claim.checks), claim.kind == "remark"
    verdict, so_far = overall(x.verdict for x in found), overall(x.so_far for x in found)
    earlier = found if remark else judged(claim.earlier)
    if remark:
        sound = all(each.verdict != "not tested" for each in found)
        verdict, so_far = "holds" if sound else "not tested", "not tested"
    decided = verdict != "not tested"
    parts = (x.reading.part_of_pets for x in found if x.reading and x.verdict != "not tested")
    scope = next(filter(None, parts), "") if decided else ""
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
        unsound = reading.departures and decided and not (scope and reading.only_smaller)
        return wording.measured(reading) + (" (not the full test)" if unsound else "")

    numbers = wording.lines(claim.checks, theirs) or wording.lines(claim.beside, theirs)
    quoted = {
        " ".join(filter(None, comparison)): [*wording.with_interval(reading), theirs(comparison)]
        for shown in (*claim.checks, *claim.beside)
        for comparison in shown.comparisons().values()
        if (reading := reader(comparison)) and reading.only_smaller
    }
    reason = [wording.reason(verdict, found), claim.caveat if decided else ""]
    targets = " ".join(f"audit_{part}" for part in claim.parts)
    return {
        "id": claim.id,
        "letter": claim.letter,
        "kind": claim.kind,
        "paper": claim.paper,
        "group": claim.group,
        "claim": claim.claim,
        "published": "\n".join(filter(None, [claim.published, *numbers])),
        "measured": "\n".join(wording.lines(claim.checks, ours)),
        "rule": wording.rule(claim),
        "verdict": NO_VERDICT if remark and decided else verdict,
        "scope": f"on {scope}" if scope else "",
        "so_far": "" if decided or so_far == "not tested" or claim.kind == "check" else so_far,
        "reason": " ".join(filter(None, reason)),
        "revised": claim.revised,
        "earlier_verdict": overall(x.verdict for x in earlier) if earlier else "",
        "command": f"{program} {targets} --cores all --config scale=paper",
        "beside": "\n".join([*wording.lines(claim.beside, ours), *(f"† {x}" for x in flags)]),
        "comparisons": len(found),
        "comparisons_run": sum(each.reading is not None for each in found),
        "comparisons_tested": sum(each.verdict != "not tested" for each in found),
        "numbers": json.dumps(quoted, ensure_ascii=False),
    }


def number_of(row: Mapping[Any, Any]) -> str:
    return f"{row['id']}{row['letter']}"


def write_ledger(table: pd.DataFrame, path: Path) -> None:
    guarded = table.astype(str).map(as_text)
    guarded.to_csv(path, index=False, lineterminator="\n", encoding="utf-8")


def read_ledger(path: Path) -> pd.DataFrame:
    """A ledger as it was made: an empty cell is an empty string, and lines are joined by \\n."""
    table = pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8")
    table = table.assign(**{name: x for name, x in NOT_IN_FORMAT_1.items() if name not in table})
    return table.map(as_typed).astype(dict.fromkeys(COUNTS, int))

"""The ledger, arranged for reading."""

from typing import Any

import pandas as pd

from advrepro.claims.verdicts import VERDICTS
from advrepro.report.text import listed
from advrepro.report.web import page, row, tag

MEANINGS = {
    "holds": "Our result meets the claim’s rule.",
    "calibrated": "Our result meets the rule, but with a setting that we chose to make it match.",
    "inconclusive": "Our result is too uncertain to say whether the rule is met.",
    "fails": "Our result misses at least one part of the rule.",
    "not tested": "This run cannot decide the claim. Any number beside it is for orientation only.",
}
HEADINGS = {
    "id": "No.",
    "paper": "Paper",
    "claim": "Claim",
    "published": "Published",
    "measured": "Ours",
}
HEADINGS |= {"beside": "Beside it", "rule": "Rule", "verdict": "Verdict", "reason": "Why"}


def arranged(ledger: pd.DataFrame) -> dict[str, Any]:
    """The claims by topic, and by verdict. Untested ones are grouped by why, and what to run."""
    verdicts = []
    for verdict in VERDICTS:
        claims = ledger[ledger.verdict == verdict]
        keys = ["reason", "command"] if verdict == "not tested" else ["verdict"]
        groups = [each.to_dict("records") for _, each in claims.groupby(keys, sort=False)]
        facts = {"name": verdict, "meaning": MEANINGS[verdict], "count": len(claims)}
        verdicts.append(facts | {"groups": groups})
    topics = ledger.groupby("group", sort=False)
    return {
        "count": len(ledger),
        "topics": {name: claims.to_dict("records") for name, claims in topics},
        "verdicts": verdicts,
    }


def ledger_page(ledger: pd.DataFrame, scale: str) -> str:
    names = [*HEADINGS.values(), "Full test"]
    markup = ["<table><thead>", row(tag("th", name) for name in names), "</thead><tbody>"]
    for verdict in VERDICTS:
        claims = ledger.loc[ledger.verdict == verdict, [*HEADINGS, "command"]]
        heading = tag(
            "th", f"{verdict.capitalize()}. {MEANINGS[verdict]}", f'colspan="{len(names)}"'
        )
        markup += [row([heading])] * (not claims.empty)
        markup += [row(tag("td", str(cell)) for cell in claim) for claim in claims.to_numpy()]
    counts = listed(f"{(ledger.verdict == verdict).sum()} {verdict}" for verdict in VERDICTS)
    summary = f"Verdicts on {len(ledger)} claims at the {scale} scale: {counts}."
    notes = [f"{summary} Brackets hold 95% intervals."]
    return page("The ledger of claims", notes, [*markup, "</tbody></table>"])

"""The ledger, arranged for reading."""

from typing import Any

import pandas as pd

from advrepro.claims.ledger import number_of
from advrepro.claims.verdicts import VERDICTS
from advrepro.report.web import page, row, tag

MEANINGS = {
    "holds": "Our result meets the claim’s rule.",
    "calibrated": "Our result meets the rule, but with a setting that we chose to make it match.",
    "inconclusive": "Our result is too uncertain to say whether the rule is met.",
    "fails": "Our result misses at least one part of the rule.",
    "not tested": "This run cannot decide the claim. Any number beside it is for orientation only.",
}
AUTHORS = {"fogdm": "Tan and Pu", "mirp": "Mohandas et al."}
FIELDS = {"published": "Published", "measured": "Ours", "beside": "Beside it", "rule": "Rule"}
FIELDS |= {"verdict": "Verdict", "reason": "Why", "command": "Full test"}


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
        "authors": AUTHORS,
        "topics": {name: claims.to_dict("records") for name, claims in topics},
        "verdicts": verdicts,
    }


def ledger_page(ledger: pd.DataFrame, scale: str) -> str:
    markup = []
    for verdict in VERDICTS:
        if claims := ledger[ledger.verdict == verdict].to_dict("records"):
            markup += [tag("h2", verdict.capitalize()), tag("p", MEANINGS[verdict])]
            markup += ["<table>", *map(_claim, claims), "</table>"]
    counts = "; ".join(f"{verdict}: {(ledger.verdict == verdict).sum()}" for verdict in VERDICTS)
    summary = f"{len(ledger)} claims, at the {scale} scale. {counts.capitalize()}."
    return page("The ledger of claims", [f"{summary} Brackets hold 95% intervals."], markup)


def _claim(claim: dict[Any, Any]) -> str:
    heading = f"{number_of(claim)}. {claim['claim']} ({AUTHORS[claim['paper']]})"
    lines = [[tag("td", name), tag("td", claim[key])] for key, name in FIELDS.items() if claim[key]]
    return "\n".join(map(row, [[tag("th", heading, 'colspan="2"')], *lines]))

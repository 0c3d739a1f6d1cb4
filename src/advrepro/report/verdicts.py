"""The ledger, arranged for reading."""

import json
from collections.abc import Mapping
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
KINDS = {
    "claim": "The authors’ claims",
    "question": "Our own questions",
    "remark": "Remarks",
    "check": "Checks of our own code",
}
# Only a claim of the authors' holds or fails.
WORDS = {
    "question": {"holds": "yes", "fails": "no"},
    "check": {"holds": "passed", "fails": "failed", "calibrated": "true by construction"},
}
AUTHORS = {"fogdm": "Tan and Pu", "mirp": "Mohandas et al."}
FIELDS = {"published": "Published", "measured": "Ours", "beside": "Beside it", "rule": "Rule"}
FIELDS |= {"words": "Verdict", "reason": "Why", "revised": "Revised", "command": "Full test"}


def in_words(claim: Mapping[Any, Any]) -> str:
    words = WORDS.get(claim["kind"], {})
    if so_far := claim["so_far"]:
        return f"not decided; so far: {words.get(so_far, so_far)}"
    return ", ".join(filter(None, [words.get(claim["verdict"], claim["verdict"]), claim["scope"]]))


def _whose(claim: Mapping[Any, Any]) -> str:
    """Only a claim is put down to the authors."""
    return ("" if claim["kind"] == "claim" else "ours, on ") + AUTHORS[claim["paper"]]


def _rows(ledger: pd.DataFrame) -> list[dict[Any, Any]]:
    return [
        claim
        | {
            "words": in_words(claim),
            "whose": _whose(claim),
            "numbers": json.loads(claim["numbers"]),
        }
        for claim in ledger.to_dict("records")
    ]


def _sections(ledger: pd.DataFrame) -> list[dict[str, Any]]:
    """The authors' claims by verdict, with what reproduces first, and then the other kinds."""
    theirs = ledger[ledger.kind == "claim"]
    found = [
        {"name": name, "meaning": MEANINGS[name], "claims": _rows(theirs[theirs.verdict == name])}
        for name in VERDICTS
    ]
    found += [
        {"name": heading, "meaning": "", "claims": _rows(ledger[ledger.kind == kind])}
        for kind, heading in KINDS.items()
        if kind != "claim"
    ]
    return [section for section in found if section["claims"]]


def arranged(ledger: pd.DataFrame) -> dict[str, Any]:
    claims = {number_of(claim): claim for claim in _rows(ledger)}
    return {"claims": claims, "sections": _sections(ledger)}


def ledger_page(ledger: pd.DataFrame, scale: str) -> str:
    markup = []
    for section in _sections(ledger):
        markup += [tag("h2", section["name"].capitalize()), tag("p", section["meaning"])]
        markup += ["<table>", *map(_claim, section["claims"]), "</table>"]
    summary = f"The verdicts of a run at the {scale} scale. Brackets hold 95% intervals."
    return page("The ledger of claims", [summary], markup)


def _claim(claim: dict[Any, Any]) -> str:
    heading = f"{number_of(claim)}. {claim['claim']} ({claim['whose']})"
    lines = [[tag("td", name), tag("td", claim[key])] for key, name in FIELDS.items() if claim[key]]
    return "\n".join(map(row, [[tag("th", heading, 'colspan="2"')], *lines]))

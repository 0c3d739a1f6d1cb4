"""Decide the claims of paper/claims.yaml from finished runs."""

from collections.abc import Callable, Collection, Iterable
from functools import cache, partial
from pathlib import Path

import pandas as pd

from advrepro.analysis.published import read_published
from advrepro.claims.claim import Part, read_claims
from advrepro.claims.ledger import KEY, decide
from advrepro.claims.measure import Measure
from advrepro.claims.readings import read
from advrepro.claims.verdicts import Reader
from advrepro.core.installation import COMMAND
from advrepro.papers.departures import Reference
from advrepro.papers.evidence import Evidence
from advrepro.papers.fogdm import quantities as attacks
from advrepro.papers.fogdm import toy_quantities as toy
from advrepro.papers.mirp import quantities as training

# A quantity is "<metric> <source> <where...>", such as "arr table pets cw".
SOURCES: dict[str, Callable[..., Measure]] = {
    "figure": toy.figure,
    "descents": toy.descents,
    "victim": attacks.victim,
    "table": attacks.table,
    "study": attacks.study,
    "tuned": attacks.tuned,
    "optimised": partial(attacks.tuned, contest="optimisers"),
    "orders": attacks.orders,
    "duel": attacks.duel,
    "trained": training.trained,
}


def reader_of(evidence: Evidence) -> Reader:
    def measure(quantity: str) -> Measure:
        metric, source, *where = quantity.split()
        return SOURCES[source](evidence, metric, *where)

    return cache(partial(read, measure=measure))


def ledger(
    results: Path,
    locations: Iterable[str],
    paper: Path,
    part: Part | None = None,
    copies: Collection[str] = (),
    program: str = COMMAND,
) -> pd.DataFrame:
    """Every claim, or one part's, decided from the runs at `locations` under `results`."""
    reader = reader_of(Evidence(results, locations, Reference(paper / "settings.yaml", copies)))
    published = read_published(paper / "published.csv")
    claims = (x for x in read_claims(paper / "claims.yaml") if part in (None, *x.parts))
    rows = [decide(claim, reader, published, program) for claim in claims]
    return pd.DataFrame(rows).sort_values(KEY, ignore_index=True)

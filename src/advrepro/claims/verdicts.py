"""From numbers to a verdict."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, get_args

from advrepro.analysis.published import Published
from advrepro.claims.claim import Check, Comparison
from advrepro.claims.readings import Reading, published_value

Verdict = Literal["holds", "calibrated", "inconclusive", "fails", "not tested"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)  # in the order shown: what reproduces is first

Reader = Callable[[Comparison], Reading | None]


@dataclass(frozen=True)
class Finding:
    """One number of a check, and what it says alone."""

    check: Check
    name: str
    reading: Reading | None
    verdict: Verdict


def findings(check: Check, read: Reader, published: Published) -> Iterator[Finding]:
    comparisons = check.comparisons()
    if check.rising:
        comparisons = {
            f"{lower} ≤ {upper}": Comparison(b.first, "minus", a.first)
            for (lower, a), (upper, b) in pairwise(comparisons.items())
        }
    for name, comparison in comparisons.items():
        reading = read(comparison)
        verdict = judge(check, reading, published_value(comparison, published))
        yield Finding(check, name, reading, verdict)


def judge(check: Check, reading: Reading | None, published: float) -> Verdict:
    least, most = check.bounds(published)
    if reading is None or reading.departures:
        return "not tested"
    value, low, high, _ = reading.estimate
    if not check.on_interval:
        low = high = value
    if math.isnan(low):
        return "inconclusive"
    if least <= low and high <= most:
        return "calibrated" if check.calibrated else "holds"
    return "fails" if high < least or low > most else "inconclusive"


def overall(found: list[Finding]) -> Verdict:
    """Every part must be met, so one sound failure decides, even if other parts were not run."""
    weightiest: list[Verdict] = ["fails", "not tested", "inconclusive", "calibrated", "holds"]
    return min((each.verdict for each in found), key=weightiest.index)

"""From numbers to a verdict."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, get_args

from advrepro.analysis.published import Published
from advrepro.claims.claim import Check, Comparison
from advrepro.claims.readings import Reading, published_value

Verdict = Literal["holds", "calibrated", "inconclusive", "fails", "not tested"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)  # in the order shown: what reproduces is first
NO_VERDICT = "no verdict"  # on a remark whose numbers are sound

Reader = Callable[[Comparison], Reading | None]


@dataclass(frozen=True)
class Finding:
    """One number of a check, and what it says alone."""

    check: Check
    name: str
    reading: Reading | None
    verdict: Verdict
    so_far: Verdict  # if it were enough to have fewer images or seeds


def findings(check: Check, read: Reader, published: Published) -> Iterator[Finding]:
    comparisons = check.comparisons()
    if check.rising:
        comparisons = {
            f"{lower} ≤ {upper}": Comparison(b.first, "minus", a.first)
            for (lower, a), (upper, b) in pairwise(comparisons.items())
        }
    for name, comparison in comparisons.items():
        reading, theirs = read(comparison), published_value(comparison, published)
        smaller = reading is not None and reading.only_smaller
        so_far = by_the_rule(check, reading, theirs) if reading and smaller else "not tested"
        yield Finding(check, name, reading, judge(check, reading, theirs), so_far)


def judge(check: Check, reading: Reading | None, published: float) -> Verdict:
    check.bounds(published)  # which refuses a rule that lacks its published number
    if reading is None or (reading.departures and not _enough_of_pets(check, reading)):
        return "not tested"
    return by_the_rule(check, reading, published)


def _enough_of_pets(check: Check, reading: Reading) -> bool:
    enough = reading.images >= (check.on_part or math.inf)
    return enough and reading.only_smaller and bool(reading.part_of_pets)


def by_the_rule(check: Check, reading: Reading, published: float) -> Verdict:
    least, most = check.bounds(published)
    value, low, high, _ = reading.estimate
    if not check.on_interval:
        low = high = value
    if least <= low and high <= most:
        return "calibrated" if check.calibrated else "holds"
    excused = check.depends_on_victim and reading.part_of_pets
    return "fails" if (high < least or low > most) and not excused else "inconclusive"


def overall(verdicts: Iterable[Verdict]) -> Verdict:
    """Every part must be met, so one sound failure decides, even if other parts were not run."""
    weightiest: list[Verdict] = ["fails", "not tested", "inconclusive", "calibrated", "holds"]
    return min(verdicts, key=weightiest.index)

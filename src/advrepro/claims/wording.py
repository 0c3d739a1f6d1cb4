"""The ledger's text. A rule is written from the data that decides it, so the two cannot differ."""

import math
from collections.abc import Callable, Iterable

from advrepro.claims.claim import Check, Claim, Comparison, Shown
from advrepro.claims.measure import OTHER_DATA, STAND_IN
from advrepro.claims.readings import Reading
from advrepro.claims.verdicts import Finding, Verdict
from advrepro.core.text import fixed, listed, significant


def number(value: float, decimals: int | None = None) -> str:
    """With no decimals given: three significant digits, or a whole number in full."""
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if decimals is None and not (1e-4 <= abs(value) < 1e6 or value == 0):
        return significant(value, 2).removeprefix("1×")
    if decimals is None:
        decimals = 0 if value == round(value) else _three_digits(value)
    size = fixed(abs(value), decimals)
    return f"−{size}" if value < 0 and size.strip("0.") else size


def _three_digits(value: float) -> int:
    return max(0, 2 - math.floor(math.log10(abs(float(f"{value:.3g}")))))


def stated(value: float) -> str:
    """A threshold or a published number, without trailing zeros."""
    text = number(value, None if abs(value) < 1 or abs(value) >= 1e6 else 2)
    return text.rstrip("0").removesuffix(".") if "." in text and "×" not in text else text


def measured(reading: Reading) -> str:
    value, interval = with_interval(reading)
    return " ".join(filter(None, [value, interval, reading.remark and f"({reading.remark})"]))


def with_interval(reading: Reading) -> tuple[str, str]:
    value, low, high, interval = reading.estimate
    decimals = reading.decimals
    size = max(abs(value), high - low if math.isfinite(high - low) else 0)
    if decimals is None and interval and 1e-4 <= size < 1e6:
        decimals = _three_digits(size)
    ends = f"[{number(low, decimals)}, {number(high, decimals)}]" if interval else ""
    return number(value, decimals), ends


def lines(shown: Iterable[Shown], text: Callable[[Comparison], str | None]) -> list[str]:
    """A line for each label. A number is given once, and one with no text is left out."""
    cells: dict[str, list[tuple[str, str]]] = {}
    seen: set[Comparison] = set()
    for each in shown:
        for name, comparison in each.comparisons().items():
            if comparison not in seen and (cell := text(comparison)):
                cells.setdefault(each.label, []).append((name, cell))
            seen.add(comparison)
    return [
        f"{label}. " + "; ".join(f"{name}: {cell}" for name, cell in found)
        if found[0][0]
        else f"{label}: {found[0][1]}"
        for label, found in cells.items()
    ]


def rule(claim: Claim) -> str:
    if claim.kind == "remark":
        return claim.note
    tests: dict[str, list[Check]] = {}
    for check in claim.checks:
        tests.setdefault(check.label, []).append(check)
    found = [f"{label}: {_tests(checks)}." for label, checks in tests.items()]
    return "\n".join(filter(None, [*found, claim.note]))


def _tests(checks: list[Check]) -> str:
    """The tests under one label. The first is the usual one, and later ones name their entries."""
    usual, *others = checks
    found = [_test(usual)]
    for check in others:
        if (test := _test(check)) not in found:
            found.append(test if check.rising else f"for {listed(check.each)}, {test}")
    return "; ".join(found)


def _test(check: Check) -> str:
    if check.near is not None:
        centre = "the published" if check.near == "published" else stated(check.near)
        if check.within_factor:
            return f"within a factor of {stated(check.within_factor)} of {centre}"
        if check.within_share:
            return f"within {check.within_share:.0%} of {centre}"
        return f"within {stated(check.within)} of {centre}" if check.within else f"exactly {centre}"
    if check.between:
        return f"from {stated(check.between[0])} to {stated(check.between[1])}"
    if check.rising:
        return "in the order " + " ≤ ".join(check.each)
    if check.less_than == math.inf:
        return "finite"
    limits = {
        "at least ": check.at_least,
        "at most ": check.at_most,
        "more than ": check.more_than,
        "less than ": check.less_than,
        "interval above ": check.above,
        "interval below ": check.below,
        "interval within ±": check.equivalent,
    }
    return next(f"{words}{stated(limit)}" for words, limit in limits.items() if limit is not None)


def reason(verdict: Verdict, found: list[Finding]) -> str:
    alike = [each for each in found if each.verdict == verdict]
    met = sum(each.verdict in ("holds", "calibrated") for each in found)
    tally = f"Meets {met} of {len(found)} comparisons. " if met else ""
    match verdict:
        case "holds":
            return ""
        case "calibrated":
            return " ".join(dict.fromkeys(each.check.calibrated or "" for each in alike))
        case "fails":
            return f"{tally}Misses{_named(alike, found) or ' the rule'}."
        case "inconclusive":
            if any(x.check.depends_on_victim and x.reading and x.reading.departures for x in alike):
                return "It misses, but depends on the network, which saw only part of Pets."
            return f"{tally}Too uncertain to decide{_named(alike, found)}."
    return tally + _untested(found)


def _named(some: list[Finding], found: list[Finding]) -> str:
    """Which comparisons these are, unless they are all. A whole label needs no entries."""
    if len(some) == len(found):
        return ""
    entries = dict.fromkeys(each.name for each in some)
    if len(entries) < len(some) == sum(each.name in entries for each in found) and all(entries):
        return f": every comparison for {listed(entries)}"
    parts = []
    for label in dict.fromkeys(each.check.label for each in some):
        names = [each.name for each in some if each.check.label == label]
        whole = len(names) == sum(each.check.label == label for each in found)
        parts.append(label if whole else f"{label}, for {listed(names)}")
    return ": " + "; ".join(parts)


def _untested(found: list[Finding]) -> str:
    readings = [each.reading for each in found if each.reading]
    departures = list(
        dict.fromkeys(departure for reading in readings for departure in reading.departures)
    )
    for data in (OTHER_DATA, STAND_IN):  # beside which nothing else matters
        if data in departures:
            return f"The runs used {data}."
    sentences = [f"The runs used {listed(departures)}."] if departures else []
    if missing := [each for each in found if not each.reading]:
        sentences.append(f"Not run{_named(missing, found)}.")
    return " ".join(sentences)

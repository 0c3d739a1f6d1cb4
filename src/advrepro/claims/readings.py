"""A comparison's number and interval, from our runs and from the papers."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from advrepro.analysis import intervals
from advrepro.analysis.intervals import Estimate
from advrepro.analysis.published import Published
from advrepro.papers.fogdm import quantities as attacks
from advrepro.papers.fogdm import toy_quantities as toy
from advrepro.papers.mirp import quantities as training
from advrepro.claims.claim import Comparison
from advrepro.papers.evidence import LEAST_SEEDS, Evidence, Measure, NotRunError

# A quantity is "<metric> <source> <where...>", such as "arr table pets cw".
SOURCES: dict[str, Callable[..., Measure]] = {
    "figure": toy.figure,
    "descents": toy.descents,
    "victim": attacks.victim,
    "table": attacks.table,
    "study": attacks.study,
    "tuned": attacks.tuned,
    "orders": attacks.orders,
    "duel": attacks.duel,
    "trained": training.trained,
}
OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {"minus": operator.sub, "over": np.divide}
AS_IN_TABLES = {"mnist_all": "mnist", "mnist_singly": "mnist", "pets_singly": "pets"}  # studies


@dataclass(frozen=True)
class Reading:
    estimate: Estimate
    decimals: int | None
    doubts: tuple[str, ...]
    flags: tuple[str, ...]
    remark: str


def read(comparison: Comparison, evidence: Evidence) -> Reading | None:
    """None if a run that it needs is missing."""
    try:
        measures = [_measure(x, evidence) for x in (comparison.first, comparison.second) if x]
    except NotRunError:
        return None
    first, last = measures[0], measures[-1]
    doubts = [doubt for each in measures for doubt in each.doubts]
    samples = [each.values for each in measures]
    paired = first.population == last.population
    if paired:
        samples = [column for _, column in pd.concat(samples, axis=1, join="inner").items()]
    if first.kind in ("seeds", "tally") and len(samples[0]) < LEAST_SEEDS and not first.timed_on:
        doubts.append(f"fewer than {LEAST_SEEDS} seeds")
    if len(first.timed_on | last.timed_on) > 1:
        doubts.append("different hardware")
    with np.errstate(divide="ignore", invalid="ignore"):
        if not all(len(sample) for sample in samples):
            estimate = Estimate(math.nan)
        elif comparison.operation:
            estimate = _compared(first, comparison.operation, samples, paired)
        else:
            estimate = _alone(first)
    return Reading(
        estimate,
        decimals=None if comparison.operation == "over" else first.decimals,
        doubts=tuple(dict.fromkeys(doubts)),
        flags=tuple(dict.fromkeys(first.flags + last.flags)),
        remark=last.remark,
    )


def _measure(quantity: str, evidence: Evidence) -> Measure:
    metric, source, *where = quantity.split()
    return SOURCES[source](evidence, metric, *where)


def _alone(measure: Measure) -> Estimate:
    match measure.kind:
        case "share":
            return intervals.percentage(measure.values > 0)
        case "mean":
            return intervals.mean(measure.values, "t_images", measure.most)
        case "median":
            return intervals.median(measure.values)
        case "seeds":
            return intervals.mean(measure.values.dropna(), "t_seeds", measure.most)
    return Estimate(float(measure.values.mean()))


def _compared(first: Measure, operation: str, samples: list[Any], paired: bool) -> Estimate:
    combine, (a, b) = OPERATIONS[operation], (sample.to_numpy() for sample in samples)
    if first.kind in ("exact", "tally"):
        return Estimate(float(combine(a.mean(), b.mean())))
    if first.kind == "seeds":
        return (
            intervals.difference(a, b) if operation == "minus" else intervals.mean(a / b, "t_seeds")
        )
    summary: Callable[[Any], Any] = np.median if first.kind == "median" else np.mean
    return intervals.bootstrap(lambda a, b: combine(summary(a), summary(b)), a, b, paired=paired)


def published_value(comparison: Comparison, published: Published) -> float:
    """The same comparison of the paper's own numbers, or NaN."""
    first = _published(comparison.first, published)
    if not comparison.operation:
        return first
    second = _published(comparison.second, published)
    return float(OPERATIONS[comparison.operation](first, second))


def _published(quantity: str, published: Published) -> float:
    metric, source, *where = quantity.split()
    if metric == "success":
        return 100 - _published(quantity.replace("success", "accuracy", 1), published)
    match source, where:
        case ("table" | "trained", [experiment, method]):
            pass
        case ("study", [name, method]) if name in AS_IN_TABLES:
            experiment = AS_IN_TABLES[name]
        case ("victim", [experiment]):
            method = ""
        case ("orders", _):
            experiment, method = "pets", "fogdm"
        case _:
            return math.nan
    metric = metric.removesuffix("_uncollapsed")
    of_victim = published.get((experiment, "", metric), math.nan)
    return published.get((experiment, method, metric), of_victim)

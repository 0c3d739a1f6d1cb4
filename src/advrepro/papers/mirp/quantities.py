"""Quantities of adversarial training: each has a value for each seed."""

import math
from collections.abc import Callable

import pandas as pd

from advrepro.analysis.flags import collapse_epoch, evaluation_flags, training_flags
from advrepro.claims.measure import Measure, NotRunError
from advrepro.papers.evidence import Evidence
from advrepro.runs import layout
from advrepro.runs.results import Result

NO_ROBUSTNESS = 1.0  # per cent: what a table prints as 0


def _right(run: Result, column: str) -> float:
    return 100 * (run.rows[column] == run.rows.label).mean()


def _last(run: Result, column: str) -> float:
    return 100 * run.rows[column].iloc[-1]


# The run that each metric is read from, and how.
PER_SEED: dict[str, tuple[str, Callable[[Result], float]]] = {
    "accuracy": (layout.ROBUSTNESS, lambda run: _right(run, "wong")),
    "clean_accuracy": (layout.ROBUSTNESS, lambda run: _right(run, "clean")),
    "seeds_at_zero": (layout.ROBUSTNESS, lambda run: 100 * (_right(run, "wong") < NO_ROBUSTNESS)),
    "sieve": (layout.ROBUSTNESS, lambda run: _right(run, "sieve")),
    "autoattack": (layout.AUTOATTACK, lambda run: _right(run, "predicted")),
    "seconds": (layout.TRAINING, lambda run: run.record.seconds),
    "passes": (layout.TRAINING, lambda run: run.record.passes),
    "seeds_collapsed": (layout.TRAINING, lambda run: 100 * (collapse_epoch(run) is not None)),
    "fall": (
        layout.TRAINING,
        lambda run: 100 * run.rows.robust_accuracy.max() - _last(run, "robust_accuracy"),
    ),
    "gap": (
        layout.TRAINING,
        lambda run: _last(run, "train_accuracy") - _last(run, "robust_accuracy"),
    ),
}
PROBED = {"seeds_collapsed", "fall", "gap"}


def trained(evidence: Evidence, metric: str, experiment: str, method: str) -> Measure:
    location, value = PER_SEED[metric]
    runs, reference = evidence.by_seed(location, experiment, method), evidence.reference
    if metric == "sieve" and not (runs := {k: x for k, x in runs.items() if "sieve" in x.rows}):
        raise NotRunError(f"Sieve on {experiment} {method}")  # runs of format 1 have none
    departures, flags, hardware = [], {}, {}
    for seed, run in runs.items():
        where = {"experiment": experiment, "method": method, "seed": seed}
        training = evidence.run(layout.TRAINING.format(**where))
        departures += reference.training(training, experiment, method)
        departures += reference.probe(training, experiment) if metric in PROBED else []
        departures += (
            reference.robustness(run, experiment, method) if location == layout.ROBUSTNESS else []
        )
        departures += reference.autoattack(run) if location == layout.AUTOATTACK else []
        if location == layout.ROBUSTNESS:
            flags[seed] = training_flags(training) + evaluation_flags(run)
        hardware[seed] = training.record.environment.hardware
    values = pd.Series({seed: value(run) for seed, run in runs.items()}, dtype=float).dropna()
    if metric == "passes":  # which the method sets, and not the seed
        return Measure.exact(values.mean(), departures)
    tally = metric.startswith("seeds_")
    return Measure(
        values,
        "tally" if tally else "seeds",
        0 if tally else 2,
        tuple(departures),
        _summary(f"{experiment} {method}", flags),
        most=math.inf if metric == "seconds" else 100,
        timed_on=frozenset(hardware.items() if metric == "seconds" else ()),
    )


def _summary(name: str, flags: dict[int, list[str]]) -> tuple[str, ...]:
    """One line for a method: the flags of the seed that has the most."""
    flagged = [seed for seed, each in flags.items() if each]
    if not flagged:
        return ()
    worst = max(flagged, key=lambda seed: len(flags[seed]))
    others = f" ({len(flagged)} of {len(flags)} seeds are flagged)" if flagged[1:] else ""
    return (f"{name}, seed {worst}: {'; '.join(flags[worst])}{others}",)

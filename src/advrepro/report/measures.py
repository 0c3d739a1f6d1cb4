"""An item's runs, and what the usual tables measure of an attack or a training method."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

import pandas as pd

from advrepro.analysis.flags import evaluation_flags, training_flags
from advrepro.analysis.intervals import Estimate, difference, over_seeds
from advrepro.analysis.metrics import accuracy, estimate, estimates
from advrepro.data.sources import is_other_data
from advrepro.report.items import SIEVE, Entry, Item
from advrepro.runs import layout
from advrepro.runs.results import Result, victim_run

# For each accuracy of the second paper, the column of predictions that it scores.
PREDICTIONS = {"accuracy": "wong", "accuracy_strict": "strict", "clean_accuracy": "clean"}
PREDICTIONS |= {
    SIEVE.metric: "sieve",
    "best_clean_accuracy": "best_clean",
    "best_accuracy_sieve": "best_sieve",
}


@dataclass(frozen=True)
class Measured:
    """One line of a table."""

    entry: Entry
    estimates: dict[str, Estimate]  # by metric
    flags: list[str]
    run: Result  # one that names the data
    images: int
    key: dict[str, str | int] = field(default_factory=dict)  # if a method has several lines
    seeds: dict[str, int] = field(default_factory=dict)  # of a metric that some seeds lack


def seed_runs(results: Path, pattern: str, entry: Entry, seeds: tuple[int, ...]) -> list[Result]:
    """A method's run for each seed; `pattern` is one of layout's."""
    return [Result(results, pattern.format(**dict(entry), seed=seed)) for seed in seeds]


def training_runs(results: Path, entries: Iterable[Entry], seeds: tuple[int, ...]) -> list[Result]:
    return [run for entry in entries for run in seed_runs(results, layout.TRAINING, entry, seeds)]


def first_runs(item: Item, results: Path, pattern: str) -> list[Result]:
    """Each entry's run, or that of its first seed."""
    return [seed_runs(results, pattern, entry, item.seeds or (0,))[0] for entry in item.entries]


def all_sieved(item: Item, results: Path) -> bool:
    """Runs of format 1 were not."""
    return all("sieve" in Result(results, x).rows for x in item.filled([layout.ROBUSTNESS]))


def other_data(item: Item, results: Path) -> str | None:
    """The title of the item's images, if they have nothing to do with a paper's."""
    if not item.entries:
        return None
    data = Result(results, item.locations[0]).data
    related = item.paper and not is_other_data(data.source, item.experiment, item.copies)
    return None if related else data.title


def seed_accuracies(samples: list[pd.DataFrame], columns: dict[str, str]) -> dict[str, Estimate]:
    """Runs of format 1 have no column for Sieve, and are left out of its mean."""
    each = {
        metric: [accuracy(rows, column) for rows in samples if column in rows]
        for metric, column in columns.items()
    }
    return {metric: over_seeds(found, most=100) for metric, found in each.items() if found}


def paired(
    ours: list[pd.DataFrame], theirs: list[pd.DataFrame], columns: dict[str, str]
) -> dict[str, Estimate]:
    """One method's accuracies less another's, seed by seed, wherever both have the column."""
    found = {}
    for metric, column in columns.items():
        pairs = [x for x in zip(ours, theirs, strict=True) if all(column in rows for rows in x)]
        if values := [[accuracy(rows, column).value for rows in pair] for pair in pairs]:
            found[metric] = difference(*zip(*values, strict=True))
    return found


def attacks(item: Item, results: Path) -> Iterator[Measured]:
    for entry, run in zip(item.entries, first_runs(item, results, layout.ATTACK), strict=True):
        found = estimates(run.rows, "accuracy", "arr") | {
            "seconds": Estimate(run.record.seconds),
            "passes": Estimate(run.record.passes),
            "clean_accuracy": estimate("clean_accuracy", run.rows),
        }
        flags = training_flags(victim_run(results, entry.experiment)) + evaluation_flags(run)
        yield Measured(entry, found, flags, run, len(run.rows))


def trainings(item: Item, results: Path) -> Iterator[Measured]:
    for entry in item.entries:
        trained = seed_runs(results, layout.TRAINING, entry, item.seeds)
        evaluations = seed_runs(results, layout.ROBUSTNESS, entry, item.seeds)
        found = seed_accuracies([run.rows for run in evaluations], PREDICTIONS)
        found["seconds"] = over_seeds([Estimate(run.record.seconds) for run in trained])
        found["passes"] = Estimate(trained[0].record.passes)  # set by the method, not the seed
        if "held_out_accuracy" in trained[0].rows:
            found["best_epoch"] = Estimate(fmean(map(_best_epoch, trained)))
        flags = seed_flags(item.seeds, trained, evaluations)
        first, seeds = evaluations[0], {SIEVE.metric: sum("sieve" in x.rows for x in evaluations)}
        yield Measured(entry, found, flags, first, len(first.rows), seeds=seeds)


def _best_epoch(run: Result) -> int:
    return int(run.rows.held_out_accuracy.fillna(0).argmax()) + 1


def shared(flags: list[str]) -> list[str]:
    """The flags of a study, whose record holds only the worst of its attacks' gradients."""
    return [f"up to {flag}" if "gradients" in flag else flag for flag in flags]


def seed_flags(
    seeds: tuple[int, ...], trained: list[Result], evaluations: list[Result], noun: str = "seed"
) -> list[str]:
    return [
        f"{noun} {seed}, {flag}" if len(seeds) > 1 else flag
        for seed, training, evaluation in zip(seeds, trained, evaluations, strict=True)
        for flag in training_flags(training) + evaluation_flags(evaluation)
    ]

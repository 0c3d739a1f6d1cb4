"""What the papers' tables measure of an attack or a training method."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from advrepro.runs import layout
from advrepro.analysis.flags import evaluation_flags, training_flags
from advrepro.analysis.intervals import Estimate, mean, over_seeds, percentage
from advrepro.report.items import Entry, Item
from advrepro.runs.results import Run, attack_run, seed_runs, victim_run

# For each accuracy of the second paper, the column of predictions that it scores.
PREDICTIONS = {"accuracy": "wong", "accuracy_strict": "strict", "clean_accuracy": "clean"}


@dataclass(frozen=True)
class Measured:
    """One line of a table."""

    entry: Entry
    estimates: dict[str, Estimate]  # by metric
    flags: list[str]
    run: Run  # one that names the data
    images: int
    key: dict[str, str | int] = field(default_factory=dict)  # if a method has several lines


def accuracy(rows: pd.DataFrame, column: str) -> Estimate:
    return percentage(rows[column] == rows.label)


def seed_accuracies(samples: list[pd.DataFrame], columns: dict[str, str]) -> dict[str, Estimate]:
    return {
        metric: over_seeds([accuracy(rows, column) for rows in samples], most=100)
        for metric, column in columns.items()
    }


def attack_estimates(rows: pd.DataFrame) -> dict[str, Estimate]:
    """As the first paper counts: over all images, be they wrong already or never fooled."""
    return {"accuracy": accuracy(rows, "predicted"), "arr": mean(rows.relative, "t_images")}


def attacks(item: Item, results: Path) -> Iterator[Measured]:
    for entry in item.entries:
        run = attack_run(results, entry)
        estimates = attack_estimates(run.rows) | {
            "seconds": Estimate(run.record.seconds),
            "passes": Estimate(run.record.passes),
            "clean_accuracy": accuracy(run.rows, "clean"),
        }
        flags = training_flags(victim_run(results, entry.experiment)) + evaluation_flags(run)
        yield Measured(entry, estimates, flags, run, len(run.rows))


def trainings(item: Item, results: Path) -> Iterator[Measured]:
    for entry in item.entries:
        trained = seed_runs(results, layout.TRAINING, entry, item.seeds)
        evaluations = seed_runs(results, layout.ROBUSTNESS, entry, item.seeds)
        estimates = seed_accuracies([run.rows for run in evaluations], PREDICTIONS)
        estimates["seconds"] = over_seeds([Estimate(run.record.seconds) for run in trained])
        estimates["passes"] = Estimate(trained[0].record.passes)  # set by the method, not the seed
        flags = seed_flags(item.seeds, trained, evaluations)
        yield Measured(entry, estimates, flags, evaluations[0], len(evaluations[0].rows))


def shared(flags: list[str]) -> list[str]:
    """The flags of a study, whose record holds only the worst of its attacks' gradients."""
    return [f"up to {flag}" if "gradients" in flag else flag for flag in flags]


def seed_flags(
    seeds: tuple[int, ...], trained: list[Run], evaluations: list[Run], noun: str = "seed"
) -> list[str]:
    return [
        f"{noun} {seed}, {flag}" if len(seeds) > 1 else flag
        for seed, training, evaluation in zip(seeds, trained, evaluations, strict=True)
        for flag in training_flags(training) + evaluation_flags(evaluation)
    ]

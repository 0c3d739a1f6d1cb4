"""The six tables, each as a row per number."""

import math
from pathlib import Path

import pandas as pd

from advrepro import layout
from advrepro.analysis.flags import evaluation_flags, training_flags
from advrepro.analysis.intervals import Estimate, mean, over_seeds, percentage
from advrepro.analysis.items import Entry, Item
from advrepro.analysis.published import Published
from advrepro.analysis.runs import Run, attack_run, seed_runs, victim_run

# For each accuracy of the second paper, the column of predictions that it scores.
PREDICTIONS = {"accuracy": "wong", "accuracy_strict": "strict", "clean_accuracy": "clean"}

Measured = tuple[dict[str, Estimate], list[str], Run]  # by metric; flags; the evaluation


def tabulate(item: Item, results: Path, published: Published) -> pd.DataFrame:
    rows = []
    for entry in item.entries:
        if item.name in layout.ATTACK_ITEMS:
            estimates, flags, run = _measure_attack(results, entry)
        else:
            estimates, flags, run = _measure_training(results, entry, item.seeds)
        for metric, estimate in estimates.items():
            of_victim = published.get((entry.experiment, "", metric), math.nan)
            rows.append(
                {
                    "method": entry.method,
                    "metric": metric,
                    "published": published.get((entry.experiment, entry.method, metric), of_victim),
                    **estimate._asdict(),
                    "images": len(run.rows),
                    "seeds": len(item.seeds) or 1,
                    "data": run.data.source,
                    "stand_in": run.data.source != entry.experiment,
                    "scale": item.scale,
                    "flags": "; ".join(flags),
                }
            )
    return pd.DataFrame(rows)


def write_table(table: pd.DataFrame, path: Path) -> None:
    table.to_csv(path, index=False, float_format="%.10g", lineterminator="\n")


def read_table(path: Path) -> pd.DataFrame:
    """A table as `tabulate` made it, even if a method is called "nan" or "7"."""
    numbers = {column: ["", "nan"] for column in ("published", "value", "low", "high")}
    return pd.read_csv(path, dtype={"method": str}, keep_default_na=False, na_values=numbers)


def _measure_attack(results: Path, entry: Entry) -> Measured:
    run = attack_run(results, entry)
    estimates = {
        "accuracy": percentage(run.rows.predicted == run.rows.label),
        "arr": mean(run.rows.relative, "t_images"),
        "seconds": Estimate(run.record.seconds),
        "passes": Estimate(run.record.passes),
        "clean_accuracy": percentage(run.rows.clean == run.rows.label),
    }
    flags = training_flags(victim_run(results, entry.experiment)) + evaluation_flags(run)
    return estimates, flags, run


def _measure_training(results: Path, entry: Entry, seeds: tuple[int, ...]) -> Measured:
    trainings = seed_runs(results, layout.TRAINING, entry, seeds)
    evaluations = seed_runs(results, layout.ROBUSTNESS, entry, seeds)
    estimates = {
        metric: over_seeds(
            [percentage(run.rows[column] == run.rows.label) for run in evaluations], most=100
        )
        for metric, column in PREDICTIONS.items()
    }
    estimates["seconds"] = over_seeds([Estimate(run.record.seconds) for run in trainings])
    estimates["passes"] = Estimate(trainings[0].record.passes)  # set by the method, not the seed
    flags = [
        f"seed {seed}, {flag}" if len(seeds) > 1 else flag
        for seed, training, evaluation in zip(seeds, trainings, evaluations, strict=True)
        for flag in training_flags(training) + evaluation_flags(evaluation)
    ]
    return estimates, flags, evaluations[0]

"""What the audit measures of the first paper's attacks."""

import math
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from advrepro.runs import layout
from advrepro.analysis.flags import UNUSABLE_SHARE, evaluation_flags, training_flags
from advrepro.analysis.intervals import Estimate, mean, median, over_seeds, percentage, signed_mean
from advrepro.report.items import Item, contender_stem, victim_of, ways_stem
from advrepro.report.measures import Measured, accuracy, attack_estimates, seed_flags, shared
from advrepro.runs.results import Run, victim_run
from advrepro.papers.audit import plan
from advrepro.config.schema import RETRAINED

Lines = Iterator[Measured]


def correct(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows.clean == rows.label]


def distances(rows: pd.DataFrame, column: str = "l2") -> "pd.Series[float]":
    """For each image that was right to begin with, the change that fooled it, or infinity."""
    kept = correct(rows)
    return kept[column].where(kept.predicted != kept.label, math.inf)


def contender_runs(item: Item, results: Path) -> list[Run]:
    return [Run(results, contender_stem(item, entry)) for entry in item.entries]


def budgets_of(run: Run) -> list[int]:
    return sorted(set(run.rows.budget.tolist()))


def corrected_budget(run: Run) -> int:
    """The largest that does not exceed the papers' largest, or else the least."""
    budgets = budgets_of(run)
    most = plan.protocol()["optimisers_most_budget"]
    return max((budget for budget in budgets if budget <= most), default=budgets[0])


def retrained_runs(item: Item, results: Path) -> tuple[list[Run], list[Run]]:
    """The training of each LeNet, and the attacks on it."""
    names = [f"{RETRAINED}{number}" for number in item.seeds]
    studies = [Run(results, layout.STUDY.format(study=name)) for name in names]
    return [victim_run(results, name) for name in names], studies


def at_equal_budgets(item: Item, results: Path) -> Lines:
    of_victim = training_flags(victim_run(results, victim_of(item)))
    runs = contender_runs(item, results)
    for budget in budgets_of(runs[0]):
        for entry, run in zip(item.entries, runs, strict=True):
            rows = run.rows[run.rows.budget == budget]
            flags = of_victim + _contender_flags(run, budget)
            estimates = _quality(rows) | _costs(rows)
            yield Measured(entry, estimates, flags, run, len(correct(rows)), {"budget": budget})


def _quality(rows: pd.DataFrame) -> dict[str, Estimate]:
    kept = correct(rows)
    fooled = kept[kept.predicted != kept.label]
    shares = {
        metric: percentage(kept[column] != kept.label) if len(kept) else Estimate(math.nan)
        for metric, column in (("success", "predicted"), ("success_rounded", "rounded"))
    }
    return shares | {
        "median_l2": median(distances(rows)),
        "arr_successes": mean(fooled.relative, "t_images"),
        "psnr": signed_mean(fooled.psnr, "t_images"),
        "ssim": signed_mean(fooled.ssim, "t_images"),
    }


def _costs(rows: pd.DataFrame) -> dict[str, Estimate]:
    return {"passes": Estimate(rows.passes.mean())}


def _contender_flags(run: Run, budget: int) -> list[str]:
    flags = evaluation_flags(run)
    if not run.record.settings["contender"]["ranges"]:
        flags.append("not tuned, since no range was given for any of its settings")
    if run.rows.passes[run.rows.budget == budget].mean().round(1) > budget:
        flags.append("takes more passes than the budget allows")
    return flags


def three_ways(item: Item, results: Path) -> Lines:
    of_victim = training_flags(victim_run(results, victim_of(item)))
    study, runs = Run(results, ways_stem(item)), contender_runs(item, results)
    # With few test images, the corrected attacks give some up for tuning.
    common = study.rows[study.rows.image.isin(runs[0].rows.image)]
    for way, suffix in (("coded", ""), ("printed", "_printed")):
        for entry in item.entries:
            rows = common[common.variant == entry.method + suffix]
            if len(rows):  # only FOGDM and GSDM are printed as algorithms
                flags = of_victim + _variant_flags(study, rows)
                yield Measured(entry, _way(rows), flags, study, len(rows), {"way": way})
    for entry, run in zip(item.entries, runs, strict=True):
        budget = corrected_budget(run)
        rows, flags = run.rows[run.rows.budget == budget], of_victim + _contender_flags(run, budget)
        yield Measured(entry, _way(rows), flags, run, len(rows), {"way": "corrected"})


def _variant_flags(study: Run, rows: pd.DataFrame) -> list[str]:
    """Where its rows tell, an attack is spared the flag for another's unusable gradients."""
    sound = "unusable" in rows and rows.unusable.max() <= UNUSABLE_SHARE
    return [flag for flag in shared(evaluation_flags(study)) if not (sound and "gradients" in flag)]


def _way(rows: pd.DataFrame) -> dict[str, Estimate]:
    return attack_estimates(rows) | {"median_l2": median(distances(rows))} | _costs(rows)


def over_lenets(item: Item, results: Path) -> Lines:
    trained, studies = retrained_runs(item, results)
    flags = shared(seed_flags(item.seeds, trained, studies, noun="network"))
    for entry in item.entries:
        samples = [run.rows[run.rows.variant == entry.method] for run in studies]
        each = [attack_estimates(rows) for rows in samples]
        accuracies = [estimates["accuracy"] for estimates in each]
        estimates = {
            "accuracy": over_seeds(accuracies, most=100),
            "accuracy_lowest": Estimate(min(accuracies).value),
            "accuracy_highest": Estimate(max(accuracies).value),
            "arr": over_seeds([estimates["arr"] for estimates in each]),
            "clean_accuracy": over_seeds([accuracy(rows, "clean") for rows in samples], most=100),
        }
        yield Measured(entry, estimates, flags, studies[0], len(samples[0]))

"""What the audit measures of the first paper's attacks."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from advrepro.analysis.flags import UNUSABLE_SHARE, evaluation_flags, training_flags
from advrepro.analysis.intervals import Estimate, over_seeds
from advrepro.analysis.metrics import correct, estimate, estimates
from advrepro.config.schema import RETRAINED
from advrepro.papers.audit import plan
from advrepro.papers.audit.runs import STUDY, TuningRun
from advrepro.report.items import Item
from advrepro.report.measures import Measured, first_runs, seed_flags, shared
from advrepro.runs.results import Result, victim_run

Lines = Iterator[Measured]
QUALITY = ("success", "success_rounded", "median_l2", "arr_successes", "psnr", "ssim")


def tuned_runs(item: Item, results: Path) -> tuple[Result, list[Result]]:
    """The training of the network that is attacked, and each attack's run."""
    victim, tuned, *_ = item.runs
    return Result(results, victim), first_runs(item, results, tuned)


def budgets_of(run: Result) -> list[int]:
    return sorted(set(run.rows.budget.tolist()))


def corrected_budget(run: Result) -> int:
    """The largest that does not exceed the papers' largest, or else the least."""
    budgets = budgets_of(run)
    most = plan.protocol()["optimisers_most_budget"]
    return max((budget for budget in budgets if budget <= most), default=budgets[0])


def retrained_runs(item: Item, results: Path) -> tuple[list[Result], list[Result]]:
    """The training of each LeNet, and the attacks on it."""
    names = [f"{RETRAINED}{number}" for number in item.seeds]
    studies = [Result(results, STUDY.format(study=name)) for name in names]
    return [victim_run(results, name) for name in names], studies


def at_equal_budgets(item: Item, results: Path) -> Lines:
    victim, runs = tuned_runs(item, results)
    of_victim = training_flags(victim)
    for budget in budgets_of(runs[0]):
        for entry, run in zip(item.entries, runs, strict=True):
            rows = run.rows[run.rows.budget == budget]
            flags = of_victim + _tuning_flags(run, budget)
            found = estimates(rows, *QUALITY) | _costs(rows)
            yield Measured(entry, found, flags, run, len(correct(rows)), {"budget": budget})


def _costs(rows: pd.DataFrame) -> dict[str, Estimate]:
    return {"passes": Estimate(rows.passes.mean())}


def _tuning_flags(run: Result, budget: int) -> list[str]:
    flags = evaluation_flags(run)
    if not TuningRun.of(run.record).tuning.ranges:
        flags.append("not tuned, since no range was given for any of its settings")
    if run.rows.passes[run.rows.budget == budget].mean().round(1) > budget:
        flags.append("takes more passes than the budget allows")
    return flags


def three_ways(item: Item, results: Path) -> Lines:
    victim, runs = tuned_runs(item, results)
    of_victim, study = training_flags(victim), Result(results, item.runs[-1])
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
        rows, flags = run.rows[run.rows.budget == budget], of_victim + _tuning_flags(run, budget)
        yield Measured(entry, _way(rows), flags, run, len(rows), {"way": "corrected"})


def _variant_flags(study: Result, rows: pd.DataFrame) -> list[str]:
    """Where its rows tell, an attack is spared the flag for another's unusable gradients."""
    sound = "unusable" in rows and rows.unusable.max() <= UNUSABLE_SHARE
    return [flag for flag in shared(evaluation_flags(study)) if not (sound and "gradients" in flag)]


def _way(rows: pd.DataFrame) -> dict[str, Estimate]:
    return estimates(rows, "accuracy", "arr", "median_l2") | _costs(rows)


def over_lenets(item: Item, results: Path) -> Lines:
    trained, studies = retrained_runs(item, results)
    flags = shared(seed_flags(item.seeds, trained, studies, noun="network"))
    for entry in item.entries:
        samples = [run.rows[run.rows.variant == entry.method] for run in studies]
        accuracies, arrs, cleans = (
            [estimate(metric, rows) for rows in samples]
            for metric in ("accuracy", "arr", "clean_accuracy")
        )
        found = {
            "accuracy": over_seeds(accuracies, most=100),
            "accuracy_lowest": Estimate(min(accuracies).value),
            "accuracy_highest": Estimate(max(accuracies).value),
            "arr": over_seeds(arrs),
            "clean_accuracy": over_seeds(cleans, most=100),
        }
        yield Measured(entry, found, flags, studies[0], len(samples[0]))

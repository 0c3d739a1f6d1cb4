"""Quantities of attacks and their victims: most have a value for each image."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from advrepro.runs import layout
from advrepro.papers.audit.attack_tables import distances
from advrepro.analysis.flags import training_flags
from advrepro.runs.results import Run
from advrepro.papers.audit.plan import HELD_OUT_OF, Dataset
from advrepro.papers.evidence import Evidence, Kind, Measure, rows_where

RIVALS = {"cw": "CW", "pgd": "PGD", "deepfool": "DeepFool", "ddn": "DDN", "fmn": "FMN"}

Values: TypeAlias = "pd.Series[float]"


# Each metric's values, how they are summed up, and its decimals.
PER_IMAGE: dict[str, tuple[Callable[[pd.DataFrame], Values], Kind, int | None]] = {
    "accuracy": (lambda rows: 100.0 * (rows.predicted == rows.label), "share", 1),
    "success": (lambda rows: 100.0 * (rows.predicted != rows.label), "share", 1),
    "success_as_saved": (lambda rows: 100.0 * (rows.rounded != rows.label), "share", 1),
    "clean_accuracy": (lambda rows: 100.0 * (rows.clean == rows.label), "share", 2),
    "arr": (lambda rows: rows.relative, "mean", None),
    "outside": (lambda rows: 100 * rows.outside, "mean", 1),
    "background": (lambda rows: 100 * rows.background, "mean", 1),
    "psnr": (lambda rows: rows.psnr, "median", 1),
    "ssim": (lambda rows: rows.ssim, "median", 3),
    "linf": (lambda rows: rows.linf, "median", None),
    "l2_needed": (distances, "median", None),
    "arr_needed": (lambda rows: distances(rows, "relative"), "median", None),
    "apart_before": (lambda rows: 100 * rows.apart_before, "mean", 1),
    "apart_after": (lambda rows: 100 * rows.apart_after, "mean", 1),
    "control_apart": (lambda rows: 100 * rows.control_apart, "share", 1),
    "apart_by_order": (lambda rows: 100 * rows.apart_after[rows.control_apart == 0], "mean", 1),
    "gradient_norm": (lambda rows: rows.gradient_norm, "median", None),
}
PER_CENT = {"outside", "background", "apart_before", "apart_after", "apart_by_order"}


def _measure(metric: str, run: Run, rows: pd.DataFrame, doubts: list[str]) -> Measure:
    """`rows` has one row for each image."""
    name, _, argument = metric.partition("=")
    if name == "seconds":
        hardware = frozenset([run.record.environment.hardware])
        return replace(Measure.exact(rows.seconds.mean(), doubts), timed_on=hardware)
    if name == "passes":
        return Measure.exact(rows.passes.mean(), doubts)
    if name == "ones_read_as":
        ones = rows[(rows.label == 1) & (rows.clean == 1)]
        return Measure.exact((ones.predicted == int(argument)).sum(), doubts)
    values, kind, decimals = PER_IMAGE[name]
    found = values(rows.set_index("image")).dropna()
    return Measure(found, kind, decimals, tuple(doubts), most=100 if name in PER_CENT else np.inf)


def _on_victim(evidence: Evidence, experiment: str, measure: Measure) -> Measure:
    run = evidence.victim(experiment)
    doubts = (*evidence.reference.victim(run, experiment), *measure.doubts)
    flags = tuple(f"The {experiment} model {flag}" for flag in training_flags(run))
    return replace(measure, doubts=doubts, flags=flags, population=experiment)


def victim(evidence: Evidence, metric: str, experiment: str) -> Measure:
    run = evidence.victim(experiment)
    accuracies = 100 * run.rows.train_accuracy
    facts = {
        "images": run.data.train_images + run.data.test_images,
        "classes": len(run.data.classes),
        "train_accuracy": accuracies.iloc[-1] if len(accuracies) else math.nan,
    }
    exact = replace(Measure.exact(facts[metric]), decimals=2 if "accuracy" in metric else 0)
    return _on_victim(evidence, experiment, exact)


def table(evidence: Evidence, metric: str, experiment: str, attack: str) -> Measure:
    """A row of Table 1 or 2."""
    run = evidence.run(layout.ATTACK.format(experiment=experiment, attack=attack))
    rows = run.rows.assign(seconds=run.record.seconds / len(run.rows), passes=run.record.passes)
    if metric == "psnr":  # 1 over the mean squared change, in decibels
        with np.errstate(divide="ignore"):
            rows["psnr"] = 10 * np.log10(math.prod(run.data.shape) / rows.l2**2)
    doubts = evidence.reference.table(run, experiment, attack)
    return _on_victim(evidence, experiment, _measure(metric, run, rows, doubts))


def study(evidence: Evidence, metric: str, name: str, variant: str) -> Measure:
    run = evidence.run(layout.STUDY.format(study=name))
    rows = rows_where(run, "variant", variant)
    measure = _measure(metric, run, rows, evidence.reference.study(run, name, variant))
    return _on_victim(evidence, run.record.settings["study"]["experiment"], measure)


def tuned(evidence: Evidence, metric: str, dataset: Dataset, attack: str, budget: str) -> Measure:
    """An attack at an equal budget, or at the `largest`. `best_rival` has the lowest median."""
    if attack == "best_rival":
        rivals = {x: tuned(evidence, metric, dataset, key, budget) for key, x in RIVALS.items()}
        best = min(rivals, key=lambda title: rivals[title].values.median())
        of_any = tuple(doubt for rival in rivals.values() for doubt in rival.doubts)
        return replace(rivals[best], doubts=of_any, remark=best)
    run = evidence.run(layout.CONTENDER.format(dataset=dataset, contest="budgets", attack=attack))
    needed = max(evidence.reference.tree["audit"][dataset]["budgets"])
    gradients = run.rows.budget.max() if budget == "largest" else int(budget)
    doubts = evidence.reference.contender(run, dataset)
    if budget == "largest" and gradients < needed:
        doubts.append("a smaller budget than the test needs")
    measure = _measure(metric, run, rows_where(run, "budget", gradients), doubts)
    return _on_victim(evidence, HELD_OUT_OF[dataset], measure)


def orders(evidence: Evidence, metric: str) -> Measure:
    """Figure 7 on many images. A per-image metric is first averaged over the orders."""
    run = evidence.run(layout.ORDER_STUDY)
    doubts, (name, _, argument) = evidence.reference.orders(run), metric.partition("=")
    images = run.rows.groupby("image")
    best = run.rows.sort_values("relative", kind="stable").groupby("image").order.first()
    if name == "best_order":
        commonest = best.mode()
        measure = Measure.exact(commonest.iloc[0] if len(commonest) == 1 else math.nan, doubts)
    elif name == "best_at":
        measure = Measure.exact((best == float(argument)).sum(), doubts)
    elif name == "distinct":
        one_wrong = (images.predicted.nunique() == 1) & (
            images.predicted.first() != images.label.first()
        )
        hits = 100.0 * (one_wrong & (images.twins.max() == 0))
        measure = Measure(hits, "share", 1, tuple(doubts))
    else:
        measure = _measure(metric, run, images.mean(numeric_only=True).reset_index(), doubts)
    return _on_victim(evidence, "pets", measure)


def duel(evidence: Evidence, metric: str, method: str, variant: str) -> Measure:
    """An attack on one fixed network, so that the interval is over images and not seeds."""
    seed, run = min(evidence.by_seed(layout.DUEL, "cifar10", method).items())
    training = evidence.run(layout.TRAINING.format(experiment="cifar10", method=method, seed=seed))
    doubts = evidence.reference.training(training, "cifar10", method)
    doubts += evidence.reference.duel(run)
    measure = _measure(metric, run, rows_where(run, "variant", variant), doubts)
    flags = tuple(f"cifar10 {method} {flag}" for flag in training_flags(training))
    return replace(measure, decimals=2, flags=flags)

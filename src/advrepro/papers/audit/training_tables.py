"""What the audit measures of the second paper's training methods."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from advrepro.analysis.flags import collapse_epoch
from advrepro.analysis.intervals import Estimate, bootstrap
from advrepro.analysis.metrics import accuracy
from advrepro.papers.audit.runs import DUEL
from advrepro.report.items import SIEVE, Entry, Item
from advrepro.report.measures import (
    Measured,
    paired,
    seed_accuracies,
    seed_flags,
    seed_runs,
    shared,
    trainings,
)
from advrepro.runs import layout
from advrepro.runs.results import Result

REFERENCE = "mirp"  # the method that the others are compared with
DUEL_REFERENCE = "pgd"  # and the attack


def over_audit_seeds(item: Item, results: Path) -> Iterator[Measured]:
    samples = {
        entry.method: [run.rows for run in seed_runs(results, layout.ROBUSTNESS, entry, item.seeds)]
        for entry in item.entries
    }
    for line in trainings(item, results):
        trained = seed_runs(results, layout.TRAINING, line.entry, item.seeds)
        collapsed = sum(collapse_epoch(run) is not None for run in trained)
        gap = _less_mirp(samples, line.entry, difference="wong", sieve_difference="sieve")
        yield replace(line, estimates=line.estimates | gap | {"collapsed": Estimate(collapsed)})


def _less_mirp(
    samples: dict[str, list[pd.DataFrame]], entry: Entry, **columns: str
) -> dict[str, Estimate]:
    if entry.method == REFERENCE or REFERENCE not in samples:
        return {}
    return paired(samples[entry.method], samples[REFERENCE], columns)


def beside_pgd(results: Path, entry: Entry, seeds: tuple[int, ...]) -> list[pd.DataFrame]:
    """For each seed, AutoAttack's rows with PGD's and Sieve's answers for the same images."""
    suites = seed_runs(results, layout.AUTOATTACK, entry, seeds)
    pgds = seed_runs(results, layout.ROBUSTNESS, entry, seeds)
    return [
        suite.rows.merge(pgd.rows.filter(["image", "wong", "sieve"]))
        for suite, pgd in zip(suites, pgds, strict=True)
    ]


def under_autoattack(item: Item, results: Path) -> Iterator[Measured]:
    columns = {"clean_accuracy": "clean", "pgd_accuracy": "wong"}
    columns |= {"autoattack_accuracy": "predicted", SIEVE.metric: "sieve"}
    samples = {entry.method: beside_pgd(results, entry, item.seeds) for entry in item.entries}
    for entry in item.entries:
        estimates = seed_accuracies(samples[entry.method], columns)
        estimates |= _less_mirp(
            samples, entry, pgd_difference="wong", autoattack_difference="predicted"
        )
        trained = seed_runs(results, layout.TRAINING, entry, item.seeds)
        checks = seed_runs(results, layout.ROBUSTNESS, entry, item.seeds)
        flags = seed_flags(item.seeds, trained, checks)
        yield Measured(entry, estimates, flags, checks[0], len(samples[entry.method][0]))


def duels(item: Item, results: Path) -> Iterator[Measured]:
    runs = [seed_runs(results, DUEL, entry, item.seeds)[0] for entry in item.entries]
    for attack in runs[0].rows.variant.unique():
        for entry, run in zip(item.entries, runs, strict=True):
            rows = run.rows[run.rows.variant == attack]
            estimates = {"attacked_accuracy": accuracy(rows, "predicted")}
            if attack != DUEL_REFERENCE:
                gaps = _stands(run, attack) - _stands(run, DUEL_REFERENCE)
                estimates["difference"] = bootstrap(np.mean, 100 * gaps)
            estimates["passes"] = Estimate(rows.passes.mean())
            trained = seed_runs(results, layout.TRAINING, entry, item.seeds)
            flags = shared(seed_flags(item.seeds, trained, [run]))
            yield Measured(entry, estimates, flags, run, len(rows), {"attack": attack})


def _stands(run: Result, attack: str) -> "pd.Series[float]":
    rows = run.rows[run.rows.variant == attack].set_index("image")
    return (rows.predicted == rows.label).astype(float)

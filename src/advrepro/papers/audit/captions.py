"""The data and sizes behind any item: the audit's here, and the papers' in captions.py."""

from pathlib import Path

from advrepro.runs import layout
from advrepro.papers.audit.attack_tables import (
    contender_runs,
    correct,
    corrected_budget,
    retrained_runs,
)
from advrepro.report.items import AUDIT_ITEMS, CURVES, Item, victim_of
from advrepro.runs.results import Run, seed_runs, training_runs, victim_run
from advrepro.report import captions
from advrepro.core.text import counted, pixels


def describe(item: Item, results: Path) -> str:
    if item.name not in AUDIT_ITEMS or item.kind in ("training", "cost"):
        return captions.describe(item, results)
    if item.kind == "epochs":
        probes = captions.describe(item.model_copy(update={"name": CURVES}), results)
        return f"{probes} Trained with {counted(len(item.seeds), 'seed')}."
    particular = {"retrained": _retrained, "autoattack": _autoattack, "duel": _duel}
    return particular.get(item.kind, _contest)(item, results)


def _data_and_model(item: Item, training: Run) -> str:
    data = captions.describe_data(training, item.experiment, item.copies)
    return f"Data: {data}. Model: {captions.describe_model(training)}"


def _images(run: Run) -> str:
    return counted(run.rows.image.nunique(), "test image")


def _contest(item: Item, results: Path) -> str:
    run = contender_runs(item, results)[0]
    right = correct(run.rows).image.nunique()
    text = (
        f"{_data_and_model(item, victim_run(results, victim_of(item)))}. "
        f"Sample: {_images(run)}, {right:,} of them classified correctly."
    )
    if item.kind == "ways":
        return f"{text} The corrected attacks may use {counted(corrected_budget(run), 'gradient')}."
    wanted = run.record.settings["contender"]
    noun = "optimiser" if item.kind == "optimisers" else "attack"
    if item.kind == "optimisers":
        text += f" Objective: c = {wanted['attack']['c']:g}."
    spare = run.data.test_images - run.rows.image.nunique()
    return (
        f"{text} Tuning: at most {counted(wanted['trials'], 'trial')} for each {noun} and budget, "
        f"on {counted(min(wanted['tuning_images'], spare), 'other test image')}."
    )


def _retrained(item: Item, results: Path) -> str:
    trained, studies = retrained_runs(item, results)
    split = captions.SPLITS[studies[0].record.settings["split"]]
    return (
        f"{_data_and_model(item, captions.longest(trained))}; {counted(len(trained), 'seed')}. "
        f"Sample: {counted(studies[0].rows.image.nunique(), split)}."
    )


def _trained(item: Item, results: Path) -> str:
    training = captions.longest(training_runs(results, item.entries, item.seeds))
    return f"{_data_and_model(item, training)}; {counted(len(item.seeds), 'seed')}."


def _first_runs(item: Item, results: Path, stem: str) -> list[Run]:
    return [seed_runs(results, stem, entry, item.seeds)[0] for entry in item.entries]


def _radius(radii: set[float]) -> str:
    return f"radius {pixels(*radii)}" if len(radii) == 1 else "each method’s own radius"


def _autoattack(item: Item, results: Path) -> str:
    suites = _first_runs(item, results, layout.AUTOATTACK)
    check = _first_runs(item, results, layout.ROBUSTNESS)[0]
    pgd, count = check.record.settings["attack"], min(len(suites[0].rows), len(check.rows))
    return (
        f"{_trained(item, results)} Attacks: standard AutoAttack and "
        f"PGD-{pgd['steps']}-{pgd['restarts']} on {counted(count, 'test image')}, "
        f"at {_radius({run.record.settings['radius'] for run in suites})}."
    )


def _duel(item: Item, results: Path) -> str:
    runs = _first_runs(item, results, layout.DUEL)
    pgds = [run.record.settings["study"]["attacks"]["pgd"] for run in runs]
    return (
        f"{_trained(item, results)} Attacks: {counted(pgds[0]['steps'], 'step')} each on "
        f"{_images(runs[0])}, at {_radius({pgd['radius'] for pgd in pgds})}."
    )

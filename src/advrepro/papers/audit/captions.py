"""The data and sizes behind the audit's items."""

from pathlib import Path

from advrepro.analysis.metrics import correct
from advrepro.core.text import counted, pixels
from advrepro.papers.audit.attack_tables import corrected_budget, retrained_runs, tuned_runs
from advrepro.papers.audit.runs import DUEL, StudyRun, TuningRun
from advrepro.report.captions import SPLITS, data_and_model, longest, trained
from advrepro.report.items import Item
from advrepro.report.measures import first_runs
from advrepro.runs import layout
from advrepro.runs.kinds import AutoAttack, Robustness
from advrepro.runs.results import Result


def contest(item: Item, results: Path) -> str:
    victim, (run, *_) = tuned_runs(item, results)
    right = correct(run.rows).image.nunique()
    sample = f"{_images(run)}, {right:,} of them classified correctly"
    text = f"{data_and_model(item, victim)}. Sample: {sample}."
    if item.name.endswith("ways"):
        return f"{text} The corrected attacks may use {counted(corrected_budget(run), 'gradient')}."
    tuning, noun = TuningRun.of(run.record).tuning, "attack"
    if item.name.endswith("optimisers"):
        text, noun = f"{text} Objective: c = {dict(tuning.attack)['c']:g}.", "optimiser"
    spare = run.data.test_images - run.rows.image.nunique()
    return (
        f"{text} Tuning: at most {counted(tuning.trials, 'trial')} for each {noun} and budget, "
        f"on {counted(min(tuning.tuning_images, spare), 'other test image')}."
    )


def retrained(item: Item, results: Path) -> str:
    trainings, studies = retrained_runs(item, results)
    split = SPLITS[StudyRun.of(studies[0].record).split]
    return (
        f"{data_and_model(item, longest(trainings))}; {counted(len(trainings), 'seed')}. "
        f"Sample: {counted(studies[0].rows.image.nunique(), split)}."
    )


def autoattack(item: Item, results: Path) -> str:
    suites = first_runs(item, results, layout.AUTOATTACK)
    check = first_runs(item, results, layout.ROBUSTNESS)[0]
    pgd, count = Robustness.of(check.record).attack, min(len(suites[0].rows), len(check.rows))
    return (
        f"{trained(item, results)} Attacks: standard AutoAttack and "
        f"PGD-{pgd.steps}-{pgd.restarts} on {counted(count, 'test image')}, "
        f"at {_radius({AutoAttack.of(run.record).radius for run in suites})}."
    )


def duel(item: Item, results: Path) -> str:
    runs = first_runs(item, results, DUEL)
    pgds = [dict(StudyRun.of(run.record).study.attacks["pgd"]) for run in runs]
    return (
        f"{trained(item, results)} Attacks: {counted(pgds[0]['steps'], 'step')} each on "
        f"{_images(runs[0])}, at {_radius({pgd['radius'] for pgd in pgds})}."
    )


def _images(run: Result) -> str:
    return counted(run.rows.image.nunique(), "test image")


def _radius(radii: set[float]) -> str:
    return f"radius {pixels(*radii)}" if len(radii) == 1 else "each method’s own radius"

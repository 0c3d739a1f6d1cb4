"""Every run and item of a config: the experiments' own, and each paper's. It imports no torch."""

from advrepro.claims.claim import Part
from advrepro.config.schema import Config
from advrepro.papers.audit import items as audit
from advrepro.papers.audit import plan as audit_plan
from advrepro.papers.audit.runs import TOY_STUDY, Duel, OrderStudy, StudyRun, ToyStudy, TuningRun
from advrepro.papers.fogdm import items as fogdm
from advrepro.papers.fogdm import runs as fogdm_runs
from advrepro.papers.mirp import items as mirp
from advrepro.papers.overview import items as overview
from advrepro.report.items import Item
from advrepro.runs.kinds import (
    AdversarialTraining,
    Attack,
    AutoAttack,
    Robustness,
    Transfer,
    Victim,
)
from advrepro.runs.plan import runs_of
from advrepro.runs.run import Run

# A Snakemake rule each.
KINDS: list[type[Run]] = [Victim, AdversarialTraining, Attack, Transfer, Robustness, AutoAttack]
KINDS += [fogdm_runs.Toy, fogdm_runs.OrderSweepRun, ToyStudy, StudyRun, Duel, TuningRun, OrderStudy]
REQUIRED = [*fogdm.DESCENTS, *mirp.TITLES]  # items that a config can remove, but the report needs
PAPERS = {"fogdm": "FOGDM (Tan and Pu)", "mirp": "MIRP (Mohandas et al.)", "audit": "Our audit"}
PAPERS["overview"] = "Overview"


def plan(config: Config) -> dict[str, Run]:
    """Each run that can be asked for, by location. A training comes before its evaluations."""
    runs = [run for name in config.experiments for run in runs_of(config, name)]
    runs += [*fogdm_runs.runs(config), *mirp.runs(config), ToyStudy(location=TOY_STUDY)]
    runs += [run for part in audit_plan.runs(config).values() for run in part]
    runs += audit_plan.suites(config)
    return {run.location: run for run in sorted(runs, key=lambda run: not isinstance(run, Victim))}


def papers_items(config: Config) -> dict[str, Item]:
    items = {item.name: item for paper in (fogdm, mirp, audit) for item in paper.items(config)}
    return items | {item.name: item for item in overview.items(config, items)}


def report_items(config: Config) -> dict[str, Item]:
    return {name: item for name, item in papers_items(config).items() if item.printed}


def ledger_runs(config: Config) -> dict[Part, list[str]]:
    """The locations of the runs that decide each part's claims."""
    items = report_items(config)
    audited = {
        part: [run.location for run in runs] for part, runs in audit_plan.runs(config).items()
    }
    tables = [x for item in items.values() if item.paper == "mirp" for x in item.locations]
    # Two claims set photographs beside digits, at equal budgets.
    digits = items["audit_mnist_budgets"].locations if config.audit.mnist else []
    parts: dict[Part, list[str]] = {
        "mnist": [fogdm_runs.TOY, TOY_STUDY, *audited["mnist"]],
        "pets": [*items["fogdm_table1"].locations, *audited["pets"], *digits],
        "training": [*tables, *audited["training"]],
    }
    return {part: sorted(set(locations)) for part, locations in parts.items()}


def all_ledger_runs(config: Config) -> list[str]:
    return sorted({each for part in ledger_runs(config).values() for each in part})


def report_runs(config: Config) -> list[str]:
    shown = [each for item in report_items(config).values() for each in item.locations]
    return list(dict.fromkeys([*shown, *all_ledger_runs(config)]))

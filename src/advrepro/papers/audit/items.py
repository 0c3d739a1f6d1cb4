"""The audit's tables and figures, each called audit_<dataset>_<kind>."""

from collections.abc import Callable, Iterator
from functools import partial

from advrepro.attacks.settings import TITLES
from advrepro.config.schema import RETRAINED, Config
from advrepro.papers.audit import plan
from advrepro.papers.audit.runs import DUEL, STUDY, TUNED
from advrepro.report.experiment_items import COST, EPOCHS
from advrepro.report.items import (
    ACCURACY,
    ARR,
    CLEAN,
    PASSES,
    SIEVE,
    Column,
    Entry,
    Item,
    attack_entries,
    method_entries,
)
from advrepro.runs import layout

HERE = "advrepro.papers.audit"
MEDIAN = Column("Median L2", "median_l2")
EQUAL = (
    "Only images that the network classifies correctly count. Success is the share that are "
    "fooled, and 8-bit the share after clipping and rounding. The median counts a failure as "
    "infinitely far; arr, PSNR and SSIM are means over the successes."
)
BUDGETS = [
    Column("Success (%)", "success"),
    Column("8-bit (%)", "success_rounded", interval=False),
    MEDIAN,
    Column("arr", "arr_successes", interval=False),
    Column("PSNR (dB)", "psnr", interval=False),
    Column("SSIM", "ssim", interval=False),
    PASSES,
]


def items(config: Config) -> Iterator[Item]:
    """All but those whose part of the audit is switched off."""
    item = partial(Item, paper="audit", scale=config.scale)
    every = [x for dataset in plan.datasets(config) for x in _of_attacks(config, dataset, item)]
    every += _of_retrained(config, item)
    every += [x for dataset in config.audit.training for x in _of_training(config, dataset, item)]
    return (each for each in every if each.entries)


def _of_attacks(config: Config, dataset: plan.Dataset, item: Callable[..., Item]) -> Iterator[Item]:
    def tuned(kind: str, contest: plan.Contest, *more: str, **fields: object) -> Item:
        attacks = {key: x.attack for key, x in plan.tunings(config, dataset, contest).items()}
        victim = layout.VICTIM.format(experiment=plan.HELD_OUT_OF[dataset])
        usual = {
            "runs": [victim, TUNED.replace("{contest}", contest), *more],
            "entries": attack_entries(dataset, attacks),
            "caption": f"{HERE}.captions.contest",
        }
        return item(name=f"audit_{dataset}_{kind}", **usual | fields)

    at_budgets = {"measure": f"{HERE}.attack_tables.at_equal_budgets", "columns": BUDGETS}
    title = "Attacks at equal budgets {}"
    budgets = tuned("budgets", "budgets", title=title, guide=EQUAL, **at_budgets)
    yield budgets
    yield tuned(
        "distances",
        "budgets",
        title="Accuracy against distance {}",
        guide="Of the correctly classified images, the share that an attack has not fooled within "
        "each L2 distance, and then the median distance at each budget. Lower is stronger. A "
        "median is infinite if at least half of the images are never fooled.",
        draw=f"{HERE}.distances.draw_distances",
    )
    yield tuned(
        "optimisers",
        "optimisers",
        title="Five optimisers on one objective {}",
        guide=f"All begin at the same image and minimise the same function. {EQUAL}",
        **at_budgets,
    )
    study = plan.studies(config, dataset).get(f"{dataset}_ways")
    entries = {entry.method: entry for entry in budgets.entries}
    yield tuned(
        "ways",
        "budgets",
        STUDY.format(study=f"{dataset}_ways"),
        title="The attacks three ways {}",
        guide="Accuracy and arr are over all attacked images, as in the paper, so a failure that "
        "leaves an image unchanged lowers arr. The median is over the correctly classified "
        "images, and counts a failure as infinitely far.",
        on_published="The published values, for the authors’ own network and sample, are repeated "
        "beside each way.",
        measure=f"{HERE}.attack_tables.three_ways",
        columns=[ACCURACY, ARR, MEDIAN, PASSES],
        bands={"coded": "As coded", "printed": "As printed", "corrected": "Corrected"},
        entries=[entries[key] for key in (study.attacks if study else ()) if key in entries],
    )


def _of_retrained(config: Config, item: Callable[..., Item]) -> Iterator[Item]:
    study, entries = plan.studies(config, "mnist").get(f"{RETRAINED}1"), []
    for key, attack in (study.attacks if study else {}).items():
        title = TITLES[attack.kind] + ("" if key == attack.kind else f", c = {dict(attack)['c']:g}")
        entries.append(Entry(experiment="mnist", method=key, title=title))
    name = RETRAINED + "{seed}"
    lowest, highest = Column("Lowest", "accuracy_lowest"), Column("Highest", "accuracy_highest")
    yield item(
        name="audit_mnist_retrained",
        title="The attacks on retrained networks {}",
        guide="Means over the networks, with the lowest and highest accuracy.",
        on_published="The published values are for the authors’ one network.",
        runs=[layout.VICTIM.format(experiment=name), STUDY.format(study=name)],
        caption=f"{HERE}.captions.retrained",
        measure=f"{HERE}.attack_tables.over_lenets",
        columns=[CLEAN._replace(interval=False), ACCURACY, lowest, highest, ARR],
        entries=entries,
        seeds=range(1, len(plan.retrained(config)) + 1),
    )


def _of_training(config: Config, dataset: str, item: Callable[..., Item]) -> Iterator[Item]:
    methods = {str(key): each for key, each in config.audit.training.items()}[dataset]
    entries = method_entries(config, dataset, methods)
    item = partial(item, entries=entries, seeds=config.audit.seeds)
    evaluated = [layout.TRAINING, layout.ROBUSTNESS]
    yield item(
        name=f"audit_{dataset}_training",
        title="Training over seeds {}",
        guide="Means over the seeds, collapsed ones included. PGD is judged by Wong’s rule. A "
        "difference from MIRP is in points and paired by seed: below zero, MIRP is the more "
        "robust.",
        runs=evaluated,
        caption="advrepro.report.captions.training",
        measure=f"{HERE}.training_tables.over_audit_seeds",
        columns=[
            CLEAN._replace(interval=False),
            Column("PGD (%)", "accuracy", interval=False),
            Column("Minus MIRP", "difference"),
            SIEVE._replace(interval=False),
            Column("Minus MIRP", "sieve_difference"),
            Column("Collapsed", "collapsed"),
            PASSES,
        ],
    )
    checked = [entry for entry in entries if plan.is_cross_checked(config, dataset, entry.method)]
    yield item(
        name=f"audit_{dataset}_autoattack",
        title="AutoAttack beside PGD and Sieve {}",
        guide="Robust accuracy on the same images, as means over the seeds. A difference from MIRP "
        "is in points and paired by seed: below zero, MIRP is the more robust.",
        runs=[*evaluated, layout.AUTOATTACK],
        caption=f"{HERE}.captions.autoattack",
        measure=f"{HERE}.training_tables.under_autoattack",
        columns=[
            Column("PGD (%)", "pgd_accuracy", interval=False),
            Column("Minus MIRP", "pgd_difference"),
            SIEVE._replace(interval=False),
            Column("AutoAttack (%)", "autoattack_accuracy"),
            Column("Minus MIRP", "autoattack_difference"),
        ],
        entries=checked or (entries if config.audit.autoattack else ()),
        printed=bool(checked),
    )
    yield item(name=f"audit_{dataset}_epochs", **EPOCHS)
    yield item(name=f"audit_{dataset}_cost", **COST)
    yield item(
        name=f"audit_{dataset}_duel",
        title="The momentum attack against PGD {}",
        guide="Each row is a network, named by how it was trained. A difference is in points and "
        "paired by image: below zero, the momentum attack is the stronger.",
        runs=[layout.TRAINING, DUEL],
        caption=f"{HERE}.captions.duel",
        measure=f"{HERE}.training_tables.duels",
        columns=[
            Column("Accuracy (%)", "attacked_accuracy"),
            Column("Minus PGD", "difference"),
            PASSES,
        ],
        bands={
            "pgd": "Attacked by PGD",
            "momentum": "Attacked with momentum, at Dong et al.’s decay",
            "momentum_as_in_mirp": "Attacked with momentum, at MIRP’s step and decay",
        },
        entries=[entry for entry in entries if plan.is_duelled(dataset, entry.method)],
        seeds=config.audit.seeds[:1],
    )

"""The second paper's tables, the probes behind them, and the runs that they need."""

from collections.abc import Iterator
from functools import partial

from advrepro.config.schema import Config
from advrepro.report.items import CLEAN, PASSES, SIEVE, Column, Entry, Item, method_entries
from advrepro.runs import layout
from advrepro.runs.kinds import AdversarialTraining, AutoAttack
from advrepro.runs.plan import beside, robustness, training
from advrepro.runs.run import Run

CURVES = "mirp_curves"  # the per-epoch probes, which the second paper does not show
TITLES = {
    "mirp_table1": "Adversarial training {}",
    "mirp_table2": "Adversarial training {}",
    "mirp_table3": "What is carried between batches",
    "mirp_table4": "The decay of the momentum",
}
COLUMNS = [
    CLEAN,
    Column("Wong’s rule (%)", "accuracy", 2),
    Column("Strict (%)", "accuracy_strict"),
    SIEVE,
    Column("Seconds", "seconds", 0),
    PASSES,
]


def items(config: Config) -> Iterator[Item]:
    item = partial(Item, paper="mirp", scale=config.scale, seeds=config.training_seeds)
    every: dict[Entry, None] = {}
    for name, table in config.tables.items():
        entries = method_entries(config, table.experiment, table.methods)
        every |= dict.fromkeys(entries)
        yield item(
            name=name,
            title=TITLES[name],
            guide="Accuracy on clean images, under PGD by Wong’s rule and by the strict rule, and "
            "under Sieve.",
            runs=[layout.TRAINING, layout.ROBUSTNESS],
            caption="advrepro.report.captions.training",
            measure="advrepro.report.measures.trainings",
            columns=COLUMNS,
            entries=entries,
        )
    if every:
        yield item(
            name=CURVES,
            title="Accuracy on the probe after each epoch",
            guide="This figure is in neither paper.",
            runs=[layout.TRAINING],
            caption="advrepro.report.captions.probes",
            draw="advrepro.papers.mirp.curves.draw_probes",
            entries=tuple(every),
        )


def runs(config: Config) -> Iterator[Run]:
    for table in (*config.tables.values(), config.autoattack):
        for method in table.methods:
            for seed in config.training_seeds:
                yield from with_evaluations(
                    config, training(config, table.experiment, method, seed)
                )


def with_evaluations(config: Config, trained: AdversarialTraining) -> tuple[Run, Run, Run]:
    """A training, PGD on its network, and AutoAttack."""
    assert trained.threat
    fields = trained.evaluated(beside(trained, "autoattack"), config.seed)
    suite = AutoAttack(**fields, radius=trained.threat.radius, count=config.autoattack.images)
    return trained, robustness(config, trained), suite

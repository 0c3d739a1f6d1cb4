"""The table and figures of any experiment of the config. The Snakefile imports this."""

from collections.abc import Iterator

from advrepro.attacks.settings import title_of
from advrepro.config.experiment import Experiment
from advrepro.config.schema import Config, Scale
from advrepro.core.text import counted
from advrepro.report.items import Entry, Item, method_entries
from advrepro.runs import layout
from advrepro.runs.plan import folder_of

HERE = "advrepro.report.experiment"
MEASURE = f"{HERE}.measure"


def experiment_items(config: Config, name: str) -> Iterator[Item]:
    """Its table first."""
    experiment = config.experiment(name)
    if not (entries := tuple(_entries(config, name, config.methods_of(name)))):
        return
    robust = experiment.is_robust
    attacks = {key: title_of(key, each.title) for key, each in experiment.attacks.items()}
    seeds = config.training_seeds if robust else ()
    table = experiment_table(name, experiment.title, config.scale, entries, seeds, attacks)
    yield table
    if repeat := experiment.repeat:
        entries = tuple(_entries(config, name, repeat.methods))
        title = f"{table.title}, over {counted(len(repeat.seeds), 'seed')}"
        yield experiment_table(f"{name}_seeds", title, config.scale, entries, repeat.seeds, attacks)
    if swept := _swept_by_radius(experiment):
        yield table.model_copy(
            update={
                "name": f"{name}_radii",
                "title": "Accuracy against the radius {}",
                "guide": "Each line begins at the clean accuracy. Bands are 95% intervals.",
                "draw": "advrepro.report.radii.draw_radii",
                "per_page": None,
                "attacks": {key: attacks[key] for key in swept},
            }
        )
    if experiment.transfer:
        yield table.model_copy(
            update={
                "name": f"{name}_transfer",
                "title": "Transfer between networks {}",
                "guide": "Per cent of the images that keep their label. A row’s images were made "
                "on that network, and a column’s network classified them.",
                "runs": (layout.TRANSFER_FROM_TRAINED if robust else layout.TRANSFER,),
                "caption": "advrepro.report.transfer.caption",
                "measure": "advrepro.report.transfer.measure",
                "arrange": "advrepro.report.transfer.matrix",
                "seeds": table.seeds[:1],
                "attacks": {experiment.transfer: attacks[experiment.transfer]},
            }
        )
    yield from training_figures(table)


def experiment_table(
    name: str,
    title: str,
    scale: Scale,
    entries: tuple[Entry, ...],
    seeds: tuple[int, ...],
    attacks: dict[str, str],
) -> Item:
    """It has `seeds` if its networks are trained adversarially."""
    trained = (layout.TRAINING, layout.ROBUSTNESS) if seeds else (layout.VICTIM,)
    return Item(
        name=name,
        title=title or "Accuracy under attack {}",
        guide="Per cent of the images that keep their label, before any attack and under each.",
        runs=(*trained, *(attack_location(key, bool(seeds)) for key in attacks)),
        caption=f"{HERE}.caption",
        measure=MEASURE,
        arrange=f"{HERE}.a_row_for_each_network",
        scale=scale,
        entries=entries,
        seeds=seeds,
        attacks=attacks,
    )


def training_figures(table: Item) -> Iterator[Item]:
    if table.seeds:
        yield Item(name=f"{table.name}_epochs", **EPOCHS, **table.model_dump(include=SELECTION))
        yield Item(name=f"{table.name}_cost", **COST, **table.model_dump(include=SELECTION))


SELECTION = {"scale", "entries", "seeds"}
EPOCHS = {
    "title": "Each method, epoch by epoch, {}",
    "guide": "Accuracy on the probe, with a line for each seed. A cross marks catastrophic "
    "overfitting.",
    "runs": (layout.TRAINING,),
    "caption": "advrepro.report.captions.epochs",
    "draw": "advrepro.report.seeds.draw_epochs",
    "per_page": 30,
}
COST = {
    "title": "Robust accuracy against the cost of training {}",
    "guide": "A solid mark is a method’s mean. If there are several seeds, each has a hollow one. "
    "Passes are per image and epoch. Any method that is flagged in the table of these runs has a "
    "dagger. The vertical axis need not begin at zero.",
    "runs": (layout.TRAINING, layout.ROBUSTNESS),
    "caption": "advrepro.report.captions.cost",
    "draw": "advrepro.report.seeds.draw_cost",
    "per_page": 24,
}


def attack_location(key: str, robust: bool) -> str:
    return layout.ATTACK_ON_TRAINED + key if robust else layout.ATTACK.replace("{method}", key)


def _entries(config: Config, name: str, methods: tuple[str, ...]) -> Iterator[Entry]:
    experiment = config.experiment(name)
    for key, network in experiment.each_network.items():
        folder, title = folder_of(name, key), network.title or key
        if not experiment.is_robust:
            yield Entry(experiment=folder, method="", title=title or network.short_name)
        for entry in method_entries(config, folder, methods):
            yield entry.model_copy(update={"title": f"{title}, {entry.title}"}) if key else entry


def _swept_by_radius(experiment: Experiment) -> list[str]:
    """The attacks that differ from another in their radius, and at most in their step too."""
    alike: dict[str, dict[float, str]] = {}
    for key, attack in experiment.attacks.items():
        if (radius := getattr(attack, "radius", None)) is not None:
            rest = attack.model_dump_json(exclude={"radius", "step_size"})
            alike.setdefault(rest, {}).setdefault(radius, key)
    return [key for keys in alike.values() if len(keys) > 1 for key in keys.values()]

"""The slice of the config that one figure or table depends on. The Snakefile imports this."""

from pydantic import BaseModel

from advrepro import layout
from advrepro.config.experiments import Config, Scale

CURVES = "mirp_curves"  # the per-epoch probes, which the second paper does not show
FIGURES = [*(name for name in layout.ITEMS if "figure" in name), CURVES]
TABLES = [name for name in layout.ITEMS if "table" in name]

ATTACK_TITLES = {"cw": "CW", "deepfool": "DeepFool", "pgd": "PGD", "fogdm": "FOGDM", "gsdm": "GSDM"}


class Entry(BaseModel, frozen=True):
    """An attack or a training method, on one dataset."""

    experiment: str
    method: str
    title: str


class Item(BaseModel, frozen=True):
    name: str
    scale: Scale
    entries: tuple[Entry, ...] = ()
    seeds: tuple[int, ...] = ()  # of adversarial training

    @property
    def experiment(self) -> str:
        return self.entries[0].experiment

    @property
    def titles(self) -> dict[str, str]:
        return {entry.method: entry.title for entry in self.entries}

    @property
    def command(self) -> str:
        return f"snakemake {self.name} --cores all --config scale={self.scale}"


def item_of(name: str, config: Config) -> Item:
    if experiment := layout.ATTACK_ITEMS.get(name):
        attacks = (
            Entry(
                experiment=experiment, method=key, title=each.title or ATTACK_TITLES.get(key, key)
            )
            for key, each in getattr(config, experiment).attacks.items()
        )
        return Item(name=name, scale=config.scale, entries=tuple(attacks))
    methods = dict.fromkeys(
        Entry(experiment=table.experiment, method=key, title=config.methods[key].title or key)
        for table_name, table in config.tables.items()
        if name in (table_name, CURVES)
        for key in table.methods
    )
    seeds = config.training_seeds if methods else ()
    return Item(name=name, scale=config.scale, entries=tuple(methods), seeds=seeds)


def files_of(name: str, config: Config) -> list[str]:
    """The files of runs that a figure or table reads, relative to the scale's results."""
    if name == CURVES:
        curves = item_of(name, config)
        stems = [
            layout.TRAINING.format(experiment=entry.experiment, method=entry.method, seed=seed)
            for entry in curves.entries
            for seed in curves.seeds
        ]
    else:
        stems = layout.runs_of(name, config)
    files = [f"{stem}.{suffix}" for stem in stems for suffix in ("csv", "json")]
    pictured = [stem for stem in stems if stem == layout.ORDER_SWEEP or "/attacks/" in stem]
    return files + [f"{stem}.npz" for stem in pictured if name in FIGURES]

"""The slice of the config that one figure or table depends on. The Snakefile imports this."""

from typing import Any, Self, cast

from pydantic import BaseModel, Field

from advrepro.runs import layout
from advrepro.papers.audit import plan
from advrepro.config.schema import RETRAINED, Config, Scale
from advrepro.core.installation import COMMAND

CURVES = "mirp_curves"  # the per-epoch probes, which the second paper does not show
PAPER_FIGURES = [*(name for name in layout.ITEMS if "figure" in name), CURVES]
PAPER_TABLES = [name for name in layout.ITEMS if "table" in name]

# An item of the audit is called audit_<dataset>_<kind>.
AUDIT_KINDS = {
    "mnist": ["budgets", "distances", "optimisers", "ways", "retrained"],
    "pets": ["budgets", "distances", "optimisers", "ways"],
    "cifar10": ["training", "autoattack", "epochs", "cost", "duel"],
    "cifar100": ["training", "autoattack", "epochs", "cost"],
}
AUDIT_ITEMS = {
    f"audit_{dataset}_{kind}": (dataset, kind)
    for dataset, kinds in AUDIT_KINDS.items()
    for kind in kinds
}
DRAWN_KINDS = {"distances", "epochs", "cost"}
CONTEST_OF: dict[str, plan.Contest] = {"optimisers": "optimisers"}
CONTEST_OF |= dict.fromkeys(["budgets", "distances", "ways"], "budgets")
RUNS_OF_A_SEED = {
    "training": [layout.TRAINING, layout.ROBUSTNESS],
    "autoattack": [layout.TRAINING, layout.ROBUSTNESS, layout.AUTOATTACK],
    "epochs": [layout.TRAINING],
    "cost": [layout.TRAINING, layout.ROBUSTNESS],
    "duel": [layout.TRAINING, layout.DUEL],
}

FIGURES = PAPER_FIGURES + [name for name, (_, kind) in AUDIT_ITEMS.items() if kind in DRAWN_KINDS]
TABLES = PAPER_TABLES + [name for name in AUDIT_ITEMS if name not in FIGURES]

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
    seeds: tuple[int, ...] = ()  # of adversarial training, or the numbers of the retrained LeNets
    copies: tuple[str, ...] = Field(default=(), exclude=True)  # from a kept set's manifest

    @property
    def kind(self) -> str:
        """Which of the audit's items this is; for one of the papers', its name."""
        return AUDIT_ITEMS[self.name][1] if self.name in AUDIT_ITEMS else self.name

    @property
    def experiment(self) -> str:
        return self.entries[0].experiment

    @property
    def titles(self) -> dict[str, str]:
        return {entry.method: entry.title for entry in self.entries}

    @property
    def arguments(self) -> str:
        return f"{self.name} --cores all --config scale={self.scale}"

    @property
    def command(self) -> str:
        return f"{COMMAND} {self.arguments}"

    def only(self, *entries: Entry) -> Self:
        return self.model_copy(update={"entries": entries})


def items_of(config: Config) -> dict[str, Item]:
    """The items that exist: all but those whose part of the audit is switched off."""
    items = (item_of(name, config) for name in [*PAPER_FIGURES, *PAPER_TABLES, *AUDIT_ITEMS])
    return {item.name: item for item in items if item.entries or item.name not in AUDIT_ITEMS}


def item_of(name: str, config: Config) -> Item:
    if name in AUDIT_ITEMS:
        return _audit_item(name, config)
    if experiment := layout.ATTACK_ITEMS.get(name):
        return _item(name, config, experiment, _attack_titles(getattr(config, experiment).attacks))
    methods = dict.fromkeys(
        Entry(experiment=table.experiment, method=key, title=config.methods[key].title or key)
        for table_name, table in config.tables.items()
        if name in (table_name, CURVES)
        for key in table.methods
    )
    seeds = config.training_seeds if methods else ()
    return Item(name=name, scale=config.scale, entries=tuple(methods), seeds=seeds)


def _item(
    name: str, config: Config, experiment: str, titles: dict[str, str], seeds: tuple[int, ...] = ()
) -> Item:
    entries = (Entry(experiment=experiment, method=key, title=each) for key, each in titles.items())
    return Item(name=name, scale=config.scale, entries=tuple(entries), seeds=seeds)


def _attack_titles(attacks: dict[str, Any]) -> dict[str, str]:
    return {key: each.title or ATTACK_TITLES.get(key, key) for key, each in attacks.items()}


def _audit_item(name: str, config: Config) -> Item:
    dataset, kind = AUDIT_ITEMS[name]
    if kind in RUNS_OF_A_SEED:
        methods, seeds = dict(config.audit.training).get(cast(Any, dataset), ()), config.audit.seeds
        if kind == "duel":
            methods, seeds = tuple(each["method"] for each in plan.duelled(config)), seeds[:1]
        elif kind == "autoattack" and not config.audit.autoattack:
            methods = ()
        titles = {key: config.methods[key].title or key for key in methods}
        return _item(name, config, dataset, titles, seeds)
    if kind == "retrained":
        numbers = tuple(range(1, len(plan.retrained(config)) + 1))
        return _item(name, config, dataset, _retrained_titles(config), numbers)
    attacked = cast(plan.Dataset, dataset)
    contenders = plan.contenders(config, attacked, CONTEST_OF[kind])
    attacks = {key: each.attack for key, each in contenders.items()}
    if kind == "ways":
        study = plan.studies(config, attacked).get(f"{dataset}_ways")
        attacks = {key: attacks[key] for key in (study.attacks if study else ()) if key in attacks}
    return _item(name, config, dataset, _attack_titles(attacks))


def _retrained_titles(config: Config) -> dict[str, str]:
    study = plan.studies(config, "mnist").get(f"{RETRAINED}1")
    return {
        key: ATTACK_TITLES[attack.kind]
        + ("" if key == attack.kind else f", c = {attack.model_dump()['c']:g}")
        for key, attack in (study.attacks if study else {}).items()
    }


def victim_of(item: Item) -> str:
    """The experiment whose network an audit item's attacks face."""
    return plan.HELD_OUT_OF[cast(plan.Dataset, item.experiment)]


def contender_stem(item: Item, entry: Entry) -> str:
    contest = CONTEST_OF[item.kind]
    return layout.CONTENDER.format(dataset=entry.experiment, contest=contest, attack=entry.method)


def ways_stem(item: Item) -> str:
    return layout.STUDY.format(study=f"{item.experiment}_ways")


def audit_stems_of(item: Item) -> list[str]:
    """The runs that an item of the audit reads."""
    if item.kind == "retrained":
        networks = (f"{RETRAINED}{number}" for number in item.seeds)
        kinds = (layout.VICTIM, layout.STUDY)
        return [kind.format(experiment=name, study=name) for name in networks for kind in kinds]
    if item.kind in RUNS_OF_A_SEED:
        return _seed_stems(item, RUNS_OF_A_SEED[item.kind])
    stems = [layout.VICTIM.format(experiment=victim_of(item))]
    stems += [contender_stem(item, entry) for entry in item.entries]
    return stems + [ways_stem(item)] * (item.kind == "ways")


def _seed_stems(item: Item, kinds: list[str]) -> list[str]:
    return [
        kind.format(experiment=entry.experiment, method=entry.method, seed=seed)
        for entry in item.entries
        for seed in item.seeds
        for kind in kinds
    ]


def files_of(name: str, config: Config) -> list[str]:
    """The files of runs that a figure or table reads, relative to the scale's results."""
    if name in AUDIT_ITEMS:
        item = item_of(name, config)
        stems = audit_stems_of(item) if item.entries else []
    elif name == CURVES:
        stems = _seed_stems(item_of(name, config), [layout.TRAINING])
    else:
        stems = layout.runs_of(name, config)
    files = [f"{stem}.{suffix}" for stem in stems for suffix in ("csv", "json")]
    pictured = [stem for stem in stems if stem == layout.ORDER_SWEEP or "/attacks/" in stem]
    return files + [f"{stem}.npz" for stem in pictured if name in PAPER_FIGURES]

"""The whole configuration: the papers' experiments, and where and how to run them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, ValidationError, model_validator

from advrepro.attacks.settings import FOGDMSettings
from advrepro.config.audit import Audit, Range
from advrepro.config.experiment import Experiment
from advrepro.core.fields import (
    Count,
    Device,
    Folder,
    Name,
    Order,
    Positive,
    Precision,
    Seed,
    Seeds,
    Settings,
    Steps,
)
from advrepro.training.settings import Method

HELD_OUT = "pets_held_out"  # the audit's Pets model, which has a test split
RETRAINED = "mnist_retrained"  # and its LeNets, numbered from 1
# The experiments that the papers' items need, and whether each is trained adversarially.
PAPERS_EXPERIMENTS = {"pets": False, "mnist": False, "cifar10": True, "cifar100": True}
PUBLISHED_ATTACKS = ("cw", "pgd", "deepfool", "fogdm", "gsdm")


def dataset_of(experiment: str) -> str:
    """The paper's dataset that one of its experiments, or of the audit's, is for."""
    return (
        "pets"
        if experiment == HELD_OUT
        else "mnist"
        if experiment.startswith(RETRAINED)
        else experiment
    )


class Panel(Settings):
    """One descent on the toy problem."""

    rule: Literal["gd", "gsdm", "fogdm"]
    rate: Positive
    steps: Steps
    order: Order = 1.0
    # FOGDM's second start point: the origin before the start, or Algorithm 1's start + 0.01 after.
    second_point: Literal["origin", "offset"] = "origin"


class OrderSweep(Settings):
    """Figures 7 and 8: the Pets table's FOGDM on one image, at several orders."""

    shown: str
    steps: Steps
    orders: Annotated[tuple[Order, ...], Field(min_length=1, max_length=100)]  # drawn and plotted
    finer_orders: Annotated[tuple[Order, ...], Field(max_length=1000)] = ()  # only plotted


class TrainingTable(Settings):
    experiment: Literal["cifar10", "cifar100"]
    methods: Annotated[tuple[Name, ...], Field(min_length=1)]


class AutoAttackTable(TrainingTable):
    images: Count  # the first of those that PGD is run on


@contextmanager
def _within(where: str) -> Iterator[None]:
    """For settings that are validated only once they are merged over others."""
    try:
        yield
    except ValidationError as error:
        problem = error.errors()[0]
        raise ValueError(
            f"{'.'.join(map(str, [where, *problem['loc']]))}: {problem['msg']}"
        ) from None


def _check_ranges(where: str, attacks: dict[str, Any], key: str, ranges: dict[str, Range]) -> None:
    if key not in attacks:
        raise ValueError(f"{where}: is not among the attacks ({', '.join(attacks)})")
    if key in PUBLISHED_ATTACKS:
        raise ValueError(f"{where}: the protocol fixes its ranges; add it under another name")
    for setting, ends in ranges.items():
        for end in ends:
            try:
                attacks[key].changed({setting: end})
            except ValidationError as error:
                raise ValueError(f"{where}.{setting}: {error.errors()[0]['msg']}") from None


ToyFigure = Literal[
    "fogdm_figure1", "fogdm_figure2", "fogdm_figure3", "fogdm_figure4", "fogdm_figure5"
]
MirpTable = Literal["mirp_table1", "mirp_table2", "mirp_table3", "mirp_table4"]
Scale = Literal["demo", "small", "paper"]


class Config(Settings):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[Name, Experiment] = Field(init=False)  # any other entry, with `data`

    scale: Scale
    data_dir: Folder
    results_dir: Folder
    device: Device
    precision: Precision
    seed: Seed
    training_seeds: Seeds

    toy: dict[ToyFigure, Annotated[tuple[Panel, ...], Field(min_length=1, max_length=20)]]
    order_sweep: OrderSweep

    methods: dict[Name, Method]
    tables: dict[MirpTable, TrainingTable]
    autoattack: AutoAttackTable

    audit: Audit = Audit()

    @property
    def experiments(self) -> dict[str, Experiment]:
        return self.__pydantic_extra__

    def methods_of(self, name: str) -> tuple[str, ...]:
        """An experiment's own training methods, or else those of the tables that show it."""
        shown = (
            x for table in self.tables.values() if table.experiment == name for x in table.methods
        )
        return self.experiment(name).methods or tuple(dict.fromkeys(shown))

    def trainings_of(self, name: str) -> list[tuple[str, int]]:
        """Each method and seed that an experiment is trained with."""
        pairs = list(product(self.methods_of(name), self.training_seeds))
        if repeat := self.experiment(name).repeat:
            pairs += product(repeat.methods, repeat.seeds)
        return list(dict.fromkeys(pairs))

    def experiment(self, name: str) -> Experiment:
        """One of the config's, or one that the audit derives from those."""
        if name == HELD_OUT:
            pets = self.experiments["pets"]
            return pets.changed(self.audit.held_out).changed({"sample": {"split": "test"}})
        if name.startswith(RETRAINED):
            mnist = self.experiments["mnist"]
            network = {"weights": "random", "train": mnist.each_network[""].train or None}
            return mnist.changed({"network": network})
        return self.experiments[name]

    def radius_of(self, experiment: str, method: str) -> float:
        own = self.methods[method].radius
        return self.experiment(experiment).radius or 0 if own is None else own

    def _trains_with(self, name: str, method: str) -> bool:
        audited = {str(key): each for key, each in self.audit.training.items()}.get(name, ())
        return method in (*dict(self.trainings_of(name)), *audited)

    def victim_seed(self, name: str) -> int:
        number = int(name.removeprefix(RETRAINED)) if name.startswith(RETRAINED) else 0
        return (self.seed + number) % 2**32

    @model_validator(mode="after")
    def _experiments_must_fit_their_items(self) -> Self:
        for name, is_robust in PAPERS_EXPERIMENTS.items():
            if (experiment := self.experiments.get(name)) is None:
                raise ValueError(f"{name}: is needed, but is missing or was set to nothing")
            if experiment.is_robust != is_robust or experiment.networks:
                what = "one network, trained by the tables' methods" if is_robust else "one network"
                raise ValueError(
                    f"{name}: a paper's tables need this to be {what}. For anything else, add an "
                    "experiment under a name of your own"
                )
            if experiment.norm != "linf":
                raise ValueError(
                    f"{name}.norm: the paper's tables are in linf. For l2, add an experiment under "
                    "a name of your own"
                )
        for name in self.experiments.keys() - PAPERS_EXPERIMENTS.keys():
            if name == HELD_OUT or name.startswith(RETRAINED):
                raise ValueError(f"{name}: the audit uses this name; choose another")
            if self.experiments[name].is_robust and not self.experiments[name].methods:
                raise ValueError(f"{name}.methods: is needed with a radius, as in [mirp, fgsm]")
        return self

    @model_validator(mode="after")
    def _the_audit_must_fit_the_experiments(self) -> Self:
        with _within("audit.held_out"):
            self.experiment(HELD_OUT)
        for name in ("mnist", "pets"):
            sizes = getattr(self.audit, name)
            for key, ranges in (sizes.tune if sizes else {}).items():
                attacks = self.experiments[name].attacks
                _check_ranges(f"audit.{name}.tune.{key}", attacks, key, ranges)
        return self

    @model_validator(mode="after")
    def _references_must_resolve(self) -> Self:
        lists = {f"tables.{item}.methods": table.methods for item, table in self.tables.items()}
        lists["autoattack.methods"] = self.autoattack.methods
        lists |= {f"audit.training.{name}": each for name, each in self.audit.training.items()}
        lists |= {f"{name}.methods": each.methods for name, each in self.experiments.items()}
        repeats = {name: each.repeat for name, each in self.experiments.items() if each.repeat}
        lists |= {f"{name}.repeat.methods": each.methods for name, each in repeats.items()}
        for key, methods in lists.items():
            if unknown := set(methods) - set(self.methods):
                raise ValueError(
                    f"{key}: {', '.join(sorted(unknown))} is not among the "
                    f"methods ({', '.join(self.methods)})"
                )
        for name, method in product(self.experiments, self.methods):
            if (recipe := self.experiments[name].recipe) and self._trains_with(name, method):
                with _within(f"methods.{method}.recipe"):
                    self.methods[method].fitted(recipe)
        if not isinstance(self.experiments["pets"].attacks.get("fogdm"), FOGDMSettings):
            raise ValueError(
                "pets.attacks.fogdm: cannot be removed or change its kind, because Figures 7 and 8 "
                "start from it"
            )
        return self

    @model_validator(mode="after")
    def _folders_must_be_usable(self) -> Self:
        if {"{", "}"} & set(str(self.results_dir)):
            raise ValueError(
                "results_dir: Snakemake reads braces as wildcards; choose another name"
            )
        for key, folder in (("results_dir", self.results_dir), ("data_dir", self.data_dir)):
            # Unlike Path's, this test passes over a folder that may not be read.
            if file := next(filter(os.path.isfile, (folder, *folder.parents)), None):
                raise ValueError(f"{key}: {file} is a file; name a folder")
        return self

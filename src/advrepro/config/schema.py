"""The whole configuration: the papers' experiments, and where and how to run them."""

import os
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from advrepro.attacks.settings import AttackSettings, FOGDMSettings, PGDSettings
from advrepro.config.audit import Audit, Range
from advrepro.data.settings import DataSettings
from advrepro.core.fields import (
    IN_RADII,
    USUAL_STEP,
    Count,
    CountOrAll,
    Device,
    Folder,
    InRadii,
    Name,
    Order,
    PixelDistance,
    Positive,
    Precision,
    Repeats,
    Seed,
    Seeds,
    Settings,
    Steps,
    check_reach,
)
from advrepro.training.settings import Check, Method, Recipe
from advrepro.models.settings import Network

HELD_OUT = "pets_held_out"  # the audit's Pets model, which has a test split
RETRAINED = "mnist_retrained"  # and its LeNets, numbered from 1
PUBLISHED_ATTACKS = ("cw", "pgd", "deepfool", "fogdm", "gsdm")


class Compute(Settings):
    device: Device = "auto"
    precision: Precision = "auto"
    compile: bool = False  # for attacks on a GPU


class Panel(Settings):
    """One descent on the toy problem."""

    rule: Literal["gd", "gsdm", "fogdm"]
    rate: Positive
    steps: Steps
    order: Order = 1.0
    # FOGDM's second start point: the origin before the start, or Algorithm 1's start + 0.01 after.
    second_point: Literal["origin", "offset"] = "origin"


class Sample(Settings):
    """The images to attack: the first of a seeded shuffle."""

    split: Literal["train", "test"] = "test"
    images: CountOrAll = None
    # The classes whose first image is drawn.
    shown: Annotated[tuple[str, ...], Field(min_length=1, max_length=100)]


class AttackExperiment(Settings):
    """One table of the first paper: a victim, a sample and the attacks on it."""

    data: DataSettings
    network: Network
    recipe: Recipe
    sample: Sample
    attacks: Annotated[dict[Name, AttackSettings], Field(min_length=1)]
    compile: bool = False

    def changed(self, parts: dict[str, Any]) -> Self:
        """With some settings of `data`, `network`, `recipe` or `sample` replaced."""
        now = dict(self)
        for name, values in parts.items():
            nested = isinstance(values, dict) and isinstance(now.get(name), Settings)
            now[name] = dict(now[name]) | values if nested else values
        return self.model_validate(now)


class OrderSweep(Settings):
    """Figures 7 and 8: the Pets table's FOGDM on one image, at several orders."""

    shown: str
    steps: Steps
    orders: Annotated[tuple[Order, ...], Field(min_length=1, max_length=100)]  # drawn and plotted
    finer_orders: Annotated[tuple[Order, ...], Field(max_length=1000)] = ()  # only plotted


class TrainingExperiment(Settings):
    """One dataset of the second paper."""

    data: DataSettings
    network: Network
    recipe: Recipe
    radius: PixelDistance
    probe: Check  # after each epoch; logged, and never used to choose anything
    evaluation: Check
    compile: bool = False

    @model_validator(mode="after")
    def _all_settings_must_act(self) -> Self:
        if self.probe.restarts > 1:
            raise ValueError("probe.restarts must be 1: the probe judges one last iterate")
        if self.network.weights == "published":
            raise ValueError("network.weights: published is never trained; use random")
        if self.network.train is False:
            raise ValueError(
                "network.train: false would leave every training method nothing to do. Remove it, "
                "or attack the network as it is under pets or mnist"
            )
        return self


class TrainingTable(Settings):
    experiment: Literal["cifar10", "cifar100"]
    methods: Annotated[tuple[Name, ...], Field(min_length=1)]


class AutoAttackTable(TrainingTable):
    images: Count  # the first of those that PGD is run on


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
    scale: Scale
    data_dir: Folder
    results_dir: Folder
    device: Device
    precision: Precision
    seed: Seed
    training_seeds: Seeds

    toy: dict[ToyFigure, Annotated[tuple[Panel, ...], Field(min_length=1, max_length=20)]]
    pets: AttackExperiment
    order_sweep: OrderSweep
    mnist: AttackExperiment

    methods: dict[Name, Method]
    tables: dict[MirpTable, TrainingTable]
    autoattack: AutoAttackTable
    cifar10: TrainingExperiment
    cifar100: TrainingExperiment

    audit: Audit = Audit()

    def experiment(self, name: str) -> Any:
        """One of the papers' four experiments, or one that the audit derives from them."""
        if name == HELD_OUT:
            return self.pets.changed(self.audit.held_out).changed({"sample": {"split": "test"}})
        if name.startswith(RETRAINED):
            network = {"weights": "random", "train": self.mnist.network.train or None}
            return self.mnist.changed({"network": network})
        return getattr(self, name)

    def radius_of(self, experiment: str, method: str) -> float:
        own = self.methods[method].radius
        return self.experiment(experiment).radius if own is None else own

    def victim_seed(self, name: str) -> int:
        number = int(name.removeprefix(RETRAINED)) if name.startswith(RETRAINED) else 0
        return (self.seed + number) % 2**32

    @model_validator(mode="after")
    def _the_audit_must_fit_the_experiments(self) -> Self:
        try:
            self.experiment(HELD_OUT)
        except ValidationError as error:
            problem = error.errors()[0]
            where = ".".join(map(str, problem["loc"]))
            raise ValueError(f"audit.held_out.{where}: {problem['msg']}") from None
        for name in ("mnist", "pets"):
            sizes = getattr(self.audit, name)
            for key, ranges in (sizes.tune if sizes else {}).items():
                _check_ranges(f"audit.{name}.tune.{key}", getattr(self, name).attacks, key, ranges)
        return self

    @model_validator(mode="after")
    def _references_must_resolve(self) -> Self:
        lists = {f"tables.{item}.methods": table.methods for item, table in self.tables.items()}
        lists["autoattack.methods"] = self.autoattack.methods
        lists |= {f"audit.training.{name}": each for name, each in self.audit.training.items()}
        for key, methods in lists.items():
            if unknown := set(methods) - set(self.methods):
                raise ValueError(
                    f"{key}: {', '.join(sorted(unknown))} is not among the "
                    f"methods ({', '.join(self.methods)})"
                )
        if not isinstance(self.pets.attacks.get("fogdm"), FOGDMSettings):
            raise ValueError(
                "pets.attacks.fogdm: cannot be removed or change its kind, because Figures 7 and 8 "
                "start from it"
            )
        if len(set(self.training_seeds)) < len(self.training_seeds):
            raise ValueError("training_seeds: a seed is listed twice")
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

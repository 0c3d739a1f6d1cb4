"""The audit's runs for one configuration. The Snakefile imports this, so it imports no torch."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, Field, TypeAdapter

from advrepro.attacks.settings import AttackSettings
from advrepro.config.audit import AttackAudit, Range
from advrepro.config.schema import HELD_OUT, PUBLISHED_ATTACKS, RETRAINED, Config

Dataset = Literal["mnist", "pets"]
Contest = Literal["budgets", "optimisers"]
HELD_OUT_OF: dict[Dataset, str] = {"mnist": "mnist", "pets": HELD_OUT}  # the experiment attacked

_attack: TypeAdapter[AttackSettings] = TypeAdapter(AttackSettings)


class Study(BaseModel, frozen=True):
    """Several attacks on the same images."""

    experiment: str
    images: int | None
    full_images: int | None = None  # the protocol's, where it sets a number
    batch_size: int | None = None
    held_out: bool = Field(default=False, exclude=True)  # else on the split of its table
    attacks: dict[str, AttackSettings]
    bases: dict[str, AttackSettings] = {}  # the tables' attacks that these vary, by config key


class Contender(BaseModel, frozen=True):
    """An attack to tune and then run at each budget."""

    attack: AttackSettings
    ranges: dict[str, Range]
    budgets: tuple[int, ...]
    images: int
    tuning_images: int
    trials: int


@cache
def protocol() -> dict[str, Any]:
    return yaml.load(Path(__file__).with_name("protocol.yaml").read_bytes(), yaml.CSafeLoader)


def datasets(config: Config) -> dict[Dataset, AttackAudit]:
    return {name: sizes for name in HELD_OUT_OF if (sizes := getattr(config.audit, name))}


def retrained(config: Config) -> list[str]:
    """The experiment, and the study, of each LeNet that the audit trains."""
    network = config.mnist.network
    wanted = config.audit.mnist and network.is_shipped and network.architecture == "lenet"
    count = config.audit.retrained_lenets if wanted else 0
    return [f"{RETRAINED}{number}" for number in range(1, count + 1)]


def studies(config: Config, dataset: Dataset) -> dict[str, Study]:
    if (sizes := datasets(config).get(dataset)) is None:
        return {}
    wanted = {k: x for k, x in protocol()["studies"].items() if x["experiment"] == dataset}
    if dataset == "mnist":
        wanted |= {key: protocol()["retrained"] | {"experiment": key} for key in retrained(config)}
    found = {}
    for name, each in wanted.items():
        full = each["images"]
        cut = {"images": min(full, sizes.study_images or full), "full_images": full}
        found[name] = Study(**each | cut | _varied(config, each["attacks"]))
    ways = _varied(config, protocol()["ways"][dataset]) | {"held_out": True}
    found[f"{dataset}_ways"] = Study(experiment=HELD_OUT_OF[dataset], images=sizes.images, **ways)
    return {name: study for name, study in found.items() if study.attacks}


def _varied(config: Config, variants: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """A variant is left out if the config has removed the attack that it varies."""
    attacks, bases = {}, {}
    for name, variant in variants.items():
        experiment, key = variant["like"].split(".")
        base = config.experiment(experiment).attacks.get(key)
        if base is not None and base.kind == key:
            changes = {setting: value for setting, value in variant.items() if setting != "like"}
            attacks[name] = _attack.validate_python(base.model_dump() | changes)
            bases[f"{experiment}.attacks.{key}"] = base
    return {"attacks": attacks, "bases": bases}


def contenders(config: Config, dataset: Dataset, contest: Contest) -> dict[str, Contender]:
    if (sizes := datasets(config).get(dataset)) is None:
        return {}
    entrants = {
        name: (_attack.validate_python(_on(dataset, each["attack"])), _on(dataset, each["tune"]))
        for name, each in protocol()["contests"][contest].items()
    }
    budgets = sorted(sizes.budgets)
    if contest == "optimisers":
        budgets = [x for x in budgets if x <= protocol()["optimisers_most_budget"]] or budgets[:1]
    else:
        for name, attack in config.experiment(dataset).attacks.items():
            if name not in PUBLISHED_ATTACKS:
                key = f"{name}_as_configured" if name in entrants else name
                entrants[key] = (attack, sizes.tune.get(name, {}))
    shared = sizes.model_dump(include={"images", "tuning_images", "trials"})
    return {
        name: Contender(attack=attack, ranges=ranges, budgets=tuple(budgets), **shared)
        for name, (attack, ranges) in entrants.items()
    }


def _on(dataset: Dataset, settings: dict[str, Any]) -> dict[str, Any]:
    """Where a setting is given for each dataset, this one's."""
    return {
        key: value[dataset] if isinstance(value, dict) else value
        for key, value in settings.items()
        if not isinstance(value, dict) or dataset in value
    }


def duelled(config: Config) -> list[dict[str, Any]]:
    """The experiment, method and seed of each network that faces both kinds of attack."""
    return [
        {"experiment": "cifar10", "method": method, "seed": config.audit.seeds[0]}
        for method in config.audit.training.get("cifar10", ())
        if method in protocol()["duel"]["methods"]
    ]


def duel(config: Config, method: str) -> Study:
    radius = config.radius_of("cifar10", method)
    attacks = {}
    for name, each in protocol()["duel"]["attacks"].items():
        others = {key: value for key, value in each.items() if key != "step"}
        attacks[name] = others | {"radius": radius, "step_size": min(each["step"] * radius, 1)}
    images = config.cifar10.evaluation.images
    return Study(experiment="cifar10", images=images, held_out=True, attacks=attacks)

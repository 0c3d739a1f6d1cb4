"""The audit's runs for one configuration. The Snakefile imports this, so it imports no torch."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, Literal, get_args

import yaml
from pydantic import TypeAdapter

from advrepro.attacks.settings import AttackSettings
from advrepro.config.audit import AttackAudit
from advrepro.config.schema import HELD_OUT, PUBLISHED_ATTACKS, RETRAINED, Config
from advrepro.papers.audit.runs import (
    ORDER_STUDY,
    STUDY,
    TUNED,
    Duel,
    OrderStudy,
    Study,
    StudyRun,
    Tuning,
    TuningRun,
)
from advrepro.papers.mirp.items import with_evaluations
from advrepro.runs.plan import beside, training, victim
from advrepro.runs.run import Run

Dataset = Literal["mnist", "pets"]
Contest = Literal["budgets", "optimisers"]
HELD_OUT_OF: dict[Dataset, str] = {"mnist": "mnist", "pets": HELD_OUT}  # the experiment attacked

_attack: TypeAdapter[AttackSettings] = TypeAdapter(AttackSettings)


@cache
def protocol() -> dict[str, Any]:
    return yaml.load(Path(__file__).with_name("protocol.yaml").read_bytes(), yaml.CSafeLoader)


def datasets(config: Config) -> dict[Dataset, AttackAudit]:
    return {name: sizes for name in HELD_OUT_OF if (sizes := getattr(config.audit, name))}


def retrained(config: Config) -> list[str]:
    """The experiment, and the study, of each LeNet that the audit trains."""
    network = config.experiment("mnist").each_network[""]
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
    ways = _varied(config, protocol()["ways"][dataset])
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


def tunings(config: Config, dataset: Dataset, contest: Contest) -> dict[str, Tuning]:
    if (sizes := datasets(config).get(dataset)) is None:
        return {}
    entrants = {
        name: {
            "attack": _attack.validate_python(_on(dataset, each["attack"])),
            "ranges": _on(dataset, each["tune"]),
            "held": _on(dataset, each.get("held", {})),
        }
        for name, each in protocol()["contests"][contest].items()
    }
    budgets = sorted(sizes.budgets)
    if contest == "optimisers":
        budgets = [x for x in budgets if x <= protocol()["optimisers_most_budget"]] or budgets[:1]
    else:
        for name, attack in config.experiment(dataset).attacks.items():
            if name not in PUBLISHED_ATTACKS:
                key = f"{name}_as_configured" if name in entrants else name
                entrants[key] = {"attack": attack, "ranges": sizes.tune.get(name, {})}
    shared = sizes.model_dump(include={"images", "tuning_images", "trials"})
    return {
        name: Tuning(**each, budgets=tuple(budgets), **shared) for name, each in entrants.items()
    }


def _on(dataset: Dataset, settings: dict[str, Any]) -> dict[str, Any]:
    """Where a setting is given for each dataset, this one's."""
    return {
        key: value[dataset] if isinstance(value, dict) else value
        for key, value in settings.items()
        if not isinstance(value, dict) or dataset in value
    }


def is_duelled(dataset: str, method: str) -> bool:
    """Whether its first seed's network faces both kinds of attack."""
    return dataset == "cifar10" and method in protocol()["duel"]["methods"]


def is_cross_checked(config: Config, dataset: str, method: str) -> bool:
    """Whether the audit sets AutoAttack beside Sieve on its networks."""
    table = config.autoattack
    return config.audit.autoattack and dataset == table.experiment and method in table.methods


def duel(config: Config, method: str) -> Study:
    radius, check = config.radius_of("cifar10", method), config.experiment("cifar10").evaluation
    attacks = {}
    for name, each in protocol()["duel"]["attacks"].items():
        others = {key: value for key, value in each.items() if key != "step"}
        attacks[name] = others | {"radius": radius, "step_size": min(each["step"] * radius, 1)}
    return Study(experiment="cifar10", images=check and check.images, attacks=attacks)


def runs(config: Config) -> dict[str, list[Run]]:
    """For each part of the audit, with the trainings that they need."""
    found = {str(dataset): list(_attack_runs(config, dataset)) for dataset in HELD_OUT_OF}
    return found | {"training": list(_training_runs(config))}


def _attack_runs(config: Config, dataset: Dataset) -> Iterator[Run]:
    if dataset not in datasets(config):
        return
    for name, study in studies(config, dataset).items():
        yield (trained := victim(config, study.experiment))
        split = (
            "test" if name.endswith("_ways") else config.experiment(study.experiment).sample.split
        )
        fields = trained.evaluated(STUDY.format(study=name), config.seed)
        yield StudyRun(**fields, study=study, split=split)
    yield (trained := victim(config, HELD_OUT_OF[dataset]))
    for contest in get_args(Contest):
        for name, tuning in tunings(config, dataset, contest).items():
            location = TUNED.format(experiment=dataset, contest=contest, method=name)
            yield TuningRun(**trained.evaluated(location, config.seed), tuning=tuning)
    if dataset == "pets":
        pets, fields = (
            config.experiment("pets"),
            victim(config, "pets").evaluated(ORDER_STUDY, config.seed),
        )
        fields |= {"attack": pets.attacks["fogdm"], "sweep": config.order_sweep}
        yield OrderStudy(**fields, split=pets.sample.split, count=config.audit.order_images)


def _training_runs(config: Config) -> Iterator[Run]:
    for dataset, methods in config.audit.training.items():
        for method, seed in product(methods, config.audit.seeds):
            trained = training(config, dataset, method, seed)
            yield from with_evaluations(config, trained)[
                : 3 if is_cross_checked(config, dataset, method) else 2
            ]
            if is_duelled(dataset, method) and seed == config.audit.seeds[0]:
                fields = trained.evaluated(beside(trained, "duel"), config.seed)
                yield Duel(**fields, study=duel(config, method), split="test")


def suites(config: Config) -> Iterator[Run]:
    """AutoAttack can be asked for on any of the audit's networks."""
    for dataset, methods in config.audit.training.items():
        for method, seed in product(methods, config.audit.seeds):
            yield with_evaluations(config, training(config, dataset, method, seed))[2]

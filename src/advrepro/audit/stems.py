"""Where the runs of each part of the audit lie."""

from typing import get_args

from advrepro.runs import layout
from advrepro.papers.audit import plan
from advrepro.config.schema import Config


def attack_stems(config: Config, dataset: plan.Dataset) -> list[str]:
    studies = plan.studies(config, dataset)
    victims = dict.fromkeys(study.experiment for study in studies.values())
    stems = [layout.VICTIM.format(experiment=name) for name in victims]
    stems += [layout.STUDY.format(study=name) for name in studies]
    stems += [
        layout.CONTENDER.format(dataset=dataset, contest=contest, attack=name)
        for contest in get_args(plan.Contest)
        for name in plan.contenders(config, dataset, contest)
    ]
    return stems + [layout.ORDER_STUDY] * (dataset == "pets" and bool(studies))


def training_stems(config: Config) -> list[str]:
    kinds = [layout.TRAINING, layout.ROBUSTNESS] + [layout.AUTOATTACK] * config.audit.autoattack
    return [
        kind.format(experiment=experiment, method=method, seed=seed)
        for experiment, methods in config.audit.training.items()
        for method in methods
        for seed in config.audit.seeds
        for kind in kinds
    ] + [layout.DUEL.format(**network) for network in plan.duelled(config)]


def audit_stems(config: Config) -> dict[str, list[str]]:
    return {
        "toy": [layout.TOY_STUDY],
        "mnist": attack_stems(config, "mnist"),
        "pets": attack_stems(config, "pets"),
        "training": training_stems(config),
    }

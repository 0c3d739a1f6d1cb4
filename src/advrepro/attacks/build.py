"""From an attack's settings to something that `evaluate` can run."""

from importlib import import_module

from advrepro.attacks.target import Attack
from advrepro.config.attacks import IMPLEMENTATIONS, AttackSettings


def runnable(settings: AttackSettings) -> Attack:
    module, name = IMPLEMENTATIONS[settings.kind]
    return getattr(import_module(module), name)(**settings.model_dump())

# What each training or attack job is given: its slice of the config.

import shlex

from advrepro.config.schema import Compute
from advrepro.training.settings import Threat
from advrepro.data.checkpoints import checkpoint_path
from advrepro.training.fingerprint import training_code

VICTIM_WEIGHTS = f"{OUT}/weights/{{experiment}}.safetensors"
ROBUST_WEIGHTS = f"{OUT}/weights/{{experiment}}/{{method}}/seed{{seed}}.safetensors"


def checkpoint_receipt(wildcards):
    name = experiment_of(wildcards).network.checkpoint
    return expand(RECEIPT, download=[name] if name else [])


def checkpoint_option(wildcards):
    """A resource, not a param, so that moving data_dir retrains nothing."""
    name = experiment_of(wildcards).network.checkpoint
    return (
        shlex.join(["--checkpoint", str(checkpoint_path(name, CONFIG.data_dir))]) if name else " "
    )


def on_network(experiment, compile=False, **settings):
    compute = Compute(device=CONFIG.device, precision=CONFIG.precision, compile=compile)
    return as_json(network=experiment.network, compute=compute, **settings)


def training_settings(wildcards, **settings):
    experiment = experiment_of(wildcards)
    return on_network(experiment, recipe=experiment.recipe, **settings)


def radius_of(wildcards):
    return CONFIG.radius_of(wildcards.experiment, wildcards.method)


def adversarial_training_settings(wildcards):
    experiment = experiment_of(wildcards)
    threat = Threat(method=CONFIG.methods[wildcards.method], radius=radius_of(wildcards))
    seed = int(wildcards.seed)
    return training_settings(wildcards, seed=seed, threat=threat, probe=experiment.probe)


def attack_settings(experiment, name, **settings):
    attack, sample = experiment.attacks[name], experiment.sample
    return on_network(
        experiment, experiment.compile, attack=attack, sample=sample, seed=CONFIG.seed, **settings
    )


def victim_code(wildcards):
    return training_code(experiment_of(wildcards).network)


def adversarial_training_code(wildcards):
    return training_code(experiment_of(wildcards).network, CONFIG.methods[wildcards.method])


def robustness_settings(wildcards):
    experiment = experiment_of(wildcards)
    check = experiment.evaluation
    attack = check.attack(radius_of(wildcards))
    return on_network(
        experiment, experiment.compile, attack=attack, count=check.images, seed=CONFIG.seed
    )


def autoattack_settings(wildcards):
    experiment, count = experiment_of(wildcards), CONFIG.autoattack.images
    return on_network(experiment, radius=radius_of(wildcards), count=count, seed=CONFIG.seed)

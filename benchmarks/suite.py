"""Race Sieve against pyautoattack's standard suite, which gets the model as it is."""

from dataclasses import replace
from functools import cache, partial

import pyautoattack

from advrepro import evaluate
from advrepro.attacks import Sieve
from advrepro.core.hardware import Stopwatch
from benchmarks import checkpoints
from benchmarks.attacks import Case, Counted, judged
from benchmarks.measure import Lap, race

# The network, its images, its radius and how many of the first test images are attacked.
CHECKPOINTS = {
    "cifar_cnn_a_adv": (checkpoints.robust_cifar10, "cifar10", 2 / 255, 1000),
    "resnet2b": (checkpoints.resnet2b, "cifar10", 2 / 255, 1000),
    "fast_adversarial_mnist_fgsm": (checkpoints.robust_mnist, "mnist", 0.3, 500),
    "preact16_collapsed": (checkpoints.collapsed, "cifar10", 8 / 255, 200),
}


def our_lap(case: Case, sieve: Sieve) -> Lap:
    clock = Stopwatch(case.images.device)
    with clock.running():
        outcome = evaluate(case.model, case.images, case.labels, sieve)
    lap = judged(case, outcome.adversarial, clock.seconds, outcome.passes + outcome.forward_passes)
    return replace(lap, result=f"{lap.result}; challenge: {outcome.challenge}")


def suite_lap(case: Case, sieve: Sieve) -> Lap:
    """At its usual batch size on a CPU, and with all images as one batch on a GPU."""
    device, count = case.images.device, len(case.images)
    model, clock = Counted(case.model, autocast=False).eval(), Stopwatch(device)
    with clock.running():
        norm, size = sieve.norm.capitalize(), count if case.images.is_cuda else 250
        suite = pyautoattack.AutoAttack(model, eps=sieve.radius, norm=norm, seed=0, device=device)
        found, _ = suite.run_standard_evaluation(case.images, case.labels, batch_size=size)
    return judged(case, found, clock.seconds, (model.passes + model.forward_passes) / count)


def sieve_race(name: str, case: Case, sieve: Sieve, rounds: int) -> None:
    """The suite takes so long that it runs only once."""
    ours, theirs = partial(our_lap, case, sieve), cache(partial(suite_lap, case, sieve))
    title = f"Sieve on {name}, {len(case.images):,} images"
    race(title, {"Sieve": ours}, {"pyautoattack": theirs}, case.images.device, rounds)

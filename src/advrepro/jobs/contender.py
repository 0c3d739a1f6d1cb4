"""Tune one attack for each budget of gradients, then run it on other held-out images."""

from pathlib import Path
from typing import Any

import numpy as np

from advrepro.attack_code import attack_code
from advrepro.attacks.settings import runnable
from advrepro.attacks.target import Attack
from advrepro.audit.parts import Bench, Part, in_parts
from advrepro.papers.audit.plan import Contender
from advrepro.papers.audit.tuning import Values, shortfall, tune
from advrepro.config.schema import Compute
from advrepro.models.settings import Network
from advrepro.core.errors import InputError
from advrepro.attacks.evaluation import evaluate
from advrepro.jobs.command import run
from advrepro.jobs.runs import as_tensors
from advrepro.runs.samples import Sampled, draw


def separate_samples(images: Path, contender: Contender, seed: int) -> tuple[Sampled, Sampled]:
    """The images to attack, and the next in the shuffle to tune on. If they are few, a third."""
    indices, drawn = draw(images, "test", contender.images + contender.tuning_images, seed)
    if len(indices) < 2:
        raise InputError("The audit needs 2 or more test images, since it tunes on some of them.")
    cut = min(
        contender.images, len(indices) - max(1, min(contender.tuning_images, len(drawn) // 3))
    )
    attacked, tuning = np.split(np.arange(len(indices)), [cut])
    return (indices[attacked], drawn.take(attacked)), (indices[tuning], drawn.take(tuning))


def main(
    contender: Contender,
    network: Network,
    seed: int,
    compute: Compute,
    images: Path,
    weights: Path,
    rows: Path,
) -> None:
    bench = Bench(network, compute, images, weights, seed)
    sample, (_, tuning) = separate_samples(images, contender, seed)
    sources, labels = as_tensors(tuning)

    def work(budget: int) -> Part:
        def attack(values: Values) -> Attack:
            return runnable(contender.attack.changed(values).within(budget))

        def score(values: Values) -> float:
            outcome = evaluate(bench.model, sources, labels, attack(values), seed, **bench.how)
            return shortfall(outcome, sources)

        chosen = tune(score, contender.ranges, contender.trials)
        return bench.rows(attack(chosen), sample), chosen

    recorded = dict(contender) | {"attack": contender.attack.recorded()}
    settings: dict[str, Any] = {"contender": recorded, "network": network}
    settings |= {"seed": seed, "compute": compute}
    code = attack_code("advrepro.jobs.contender", [contender.attack])
    in_parts(work, "budget", contender.budgets, bench, rows, settings, code)


if __name__ == "__main__":
    run(main)

"""Tune one attack for each budget of gradients, then run it on other held-out images."""

from functools import partial
from pathlib import Path

import numpy as np

from advrepro.attacks.settings import runnable
from advrepro.attacks.target import Attack
from advrepro.core.errors import InputError
from advrepro.jobs.command import run
from advrepro.papers.audit.rows import audited, joined, precision_of
from advrepro.papers.audit.runs import Tuning, TuningRun
from advrepro.papers.audit.tuning import Values, shortfall, tune, tune_afresh
from advrepro.runs.job import Job, Part
from advrepro.runs.samples import Sampled, as_tensors, draw


def separate_samples(images: Path, tuning: Tuning, seed: int) -> tuple[Sampled, Sampled]:
    """The images to attack, and the next in the shuffle to tune on. If they are few, a third."""
    indices, drawn = draw(images, "test", tuning.images + tuning.tuning_images, seed)
    if len(indices) < 2:
        raise InputError("The audit needs 2 or more test images, since it tunes on some of them.")
    cut = min(tuning.images, len(indices) - max(1, min(tuning.tuning_images, len(drawn) // 3)))
    attacked, spare = np.split(np.arange(len(indices)), [cut])
    return (indices[attacked], drawn.take(attacked)), (indices[spare], drawn.take(spare))


def main(job: Job[TuningRun]) -> None:
    tuning = job.run.tuning
    sample, (_, spare) = separate_samples(job.images, tuning, job.run.seed)
    sources, labels = as_tensors(spare)

    def work(start: Values | None, budget: int) -> Part:
        def attack(values: Values) -> Attack:
            return runnable(tuning.attack.changed(values).within(budget))

        def score(values: Values) -> float:
            outcome = job.evaluate(sources, labels, attack(values), precision=precision_of(job))
            return shortfall(outcome, sources)

        search = (score, tuning.ranges, tuning.trials_at(budget))
        chosen = tune(*search, start) if start else tune_afresh(*search, tuning.held)
        return audited(job, attack(chosen), sample)._replace(facts=chosen)

    parts: list[Part] = []
    for budget in tuning.budgets:
        chosen_before = parts[-1].facts if parts else None
        parts += job.in_parts(partial(work, chosen_before), [budget], "budget {}".format)
    whole = joined("budget", tuning.budgets, parts)
    whole.facts["chosen"] = {
        str(x): part.facts for x, part in zip(tuning.budgets, parts, strict=True)
    }
    job.save(whole)


if __name__ == "__main__":
    run(main)

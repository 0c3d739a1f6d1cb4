"""Evaluate a trained network under PGD with restarts, by two rules, and under Sieve."""

from contextlib import suppress

import pandas as pd
import torch
from torch import Tensor

from advrepro.attacks.masking import check_masking
from advrepro.attacks.pgd import PGD
from advrepro.attacks.sieve import Sieve
from advrepro.core.errors import NonFiniteModelError
from advrepro.core.progress import log
from advrepro.jobs.command import run
from advrepro.models.build import load_trained
from advrepro.models.weights import has_best
from advrepro.runs.job import Job, Part
from advrepro.runs.kinds import Robustness
from advrepro.runs.samples import NO_ANSWER, as_tensors, draw

RULES = ["clean", "wong", "strict"]


def under_both_rules(job: Job[Robustness], images: Tensor, labels: Tensor) -> Part:
    settings = job.run.attack.model_dump()
    strict = job.evaluate(images, labels, PGD(**settings | {"keep": "first"}))
    wong, costs = strict.predicted.clone(), strict.facts()
    # Both rules start from the same points, so an image never fooled stands under both.
    if (fooled := strict.fooled).any():
        by_loss = PGD(**settings | {"keep": "highest_loss"})
        again = job.evaluate(images[fooled], labels[fooled], by_loss)
        wong[fooled] = again.predicted
        costs["seconds"] += again.seconds
        costs["warmup_seconds"] += again.warmup_seconds
        for passes in ("passes", "forward_passes"):
            costs[passes] += getattr(again, passes) * (1 - strict.accuracy)
    table = pd.DataFrame({"clean": strict.clean, "wong": wong, "strict": strict.predicted})
    return Part(table, strict.dtype, costs)


def sieved(job: Job[Robustness], images: Tensor, labels: Tensor, best: bool = False) -> Part:
    """The answers before and after Sieve, of the last epoch's network or of the best one's."""
    sieve = Sieve(radius=job.run.attack.radius, norm=job.run.attack.norm)
    model = load_trained(job.run.network, job.data, job.weights, job.device, best) if best else None

    def work(chunk: slice) -> Part:
        # Its batches dwindle, and compiled code would pad them all.
        outcome = job.evaluate(images[chunk], labels[chunk], sieve, model, compile=False)
        answers = pd.DataFrame({"clean": outcome.clean, "sieve": outcome.predicted})
        return Part(answers, outcome.dtype, outcome.facts())

    noun = "images under Sieve, at the best epoch" if best else "images under Sieve"
    return job.in_chunks(work, images, sieve, noun)


def main(job: Job[Robustness]) -> None:
    attack, seed = job.run.attack, job.run.seed
    indices, sample = draw(job.images, "test", job.run.count, seed)
    sources, labels = as_tensors(sample)
    table = pd.DataFrame({"image": indices, "label": sample.labels})
    try:
        table[RULES], dtype, facts = job.in_chunks(
            lambda chunk: under_both_rules(job, sources[chunk], labels[chunk]), sources, attack
        )
        answers, _, facts["sieve"] = sieved(job, sources, labels)
        table["sieve"] = answers["sieve"]
        precision = job.precision
        facts["masking"] = check_masking(job.model, sources, labels, attack, seed, precision)
    except NonFiniteModelError:
        log.info("training diverged, so the network has no answer for any image")
        table[[*RULES, "sieve"]], dtype, facts = NO_ANSWER, torch.float32, {}
    if has_best(job.weights):
        table[["best_clean", "best_sieve"]] = NO_ANSWER
        with suppress(NonFiniteModelError):
            table[["best_clean", "best_sieve"]] = sieved(job, sources, labels, best=True).table
    for rule in (*RULES, "sieve"):
        log.info("%s: %.2f%%", rule, 100 * (table[rule] == table["label"]).mean())
    job.save(Part(table, dtype, facts))


if __name__ == "__main__":
    run(main)

"""Evaluate a trained network under Croce and Hein's standard AutoAttack suite."""

import logging

import pandas as pd
import torch

from advrepro.attacks.reference import AutoAttack
from advrepro.core.errors import NonFiniteModelError
from advrepro.jobs.command import run
from advrepro.runs import kinds
from advrepro.runs.job import Job, Part
from advrepro.runs.samples import NO_ANSWER, as_tensors, draw

ANSWERS = ["clean", "predicted"]


def main(job: Job[kinds.AutoAttack]) -> None:
    logging.getLogger("auto-attack").setLevel(logging.DEBUG)  # its progress
    indices, sample = draw(job.images, "test", job.run.count, job.run.seed)
    (sources, labels), suite = as_tensors(sample), AutoAttack(radius=job.run.radius)

    def work(chunk: slice) -> Part:
        outcome = job.evaluate(sources[chunk], labels[chunk], suite, precision="float32")
        answers = pd.DataFrame({name: getattr(outcome, name) for name in ANSWERS})
        return Part(answers, outcome.dtype, outcome.facts())

    table = pd.DataFrame({"image": indices, "label": sample.labels})
    try:
        table[ANSWERS], dtype, facts = job.in_chunks(work, sources, suite)
    except NonFiniteModelError:
        table[ANSWERS], dtype, facts = NO_ANSWER, torch.float32, {}
    job.save(Part(table, dtype, facts))


if __name__ == "__main__":
    run(main)

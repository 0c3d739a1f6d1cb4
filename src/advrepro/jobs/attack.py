"""Attack a sample of images, and store a row for each."""

import pandas as pd
import torch

from advrepro.core.errors import NonFiniteModelError
from advrepro.core.progress import log
from advrepro.jobs.command import run
from advrepro.runs.job import Job, Part
from advrepro.runs.kinds import Attack
from advrepro.runs.samples import (
    NO_ANSWER,
    as_tensors,
    attack_rows,
    draw,
    first_of_each,
    pictures,
    runnable_on,
)


def main(job: Job[Attack]) -> None:
    attack, sample, seed = runnable_on(job.run.attack, job.data), job.run.sample, job.run.seed
    indices, chosen = draw(job.images, sample.split, sample.images, seed)
    sources, labels = as_tensors(chosen)

    def work(chunk: slice) -> Part:
        outcome = job.evaluate(sources[chunk], labels[chunk], attack)
        rows = attack_rows(indices[chunk], sources[chunk], outcome)
        return Part(rows, outcome.dtype, outcome.facts())

    # The images to draw go first, so that a misnamed class fails before the long part.
    shown, classes = as_tensors(first_of_each(job.images, sample.split, sample.shown, seed)[1])
    try:
        drawn = pictures(shown, job.evaluate(shown, classes, attack, compile=False))
        part = job.in_chunks(work, sources, attack)
    except NonFiniteModelError:
        if job.training is None or job.training.stem == "victim":
            raise
        # One method that diverged must not cost the table its other rows.
        rows = pd.DataFrame({"image": indices, "label": chosen.labels, "clean": NO_ANSWER})
        rows = rows.assign(predicted=NO_ANSWER, l2=0.0, linf=0.0, relative=0.0)
        part, drawn = Part(rows, torch.float32, {}), {}
    accuracy = (part.table["predicted"] == part.table["label"]).mean()
    log.info("%s leaves %.1f%%", job.rows.stem, 100 * accuracy)
    job.save(part, drawn)


if __name__ == "__main__":
    run(main)

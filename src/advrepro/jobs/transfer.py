"""Attack one network, and show the same adversarial images to each of the experiment's."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from torch import Tensor, nn

from advrepro.attacks.evaluation import classify
from advrepro.core.errors import NonFiniteModelError
from advrepro.jobs.command import run
from advrepro.models.build import load_trained
from advrepro.runs.job import Job, Part
from advrepro.runs.kinds import Transfer
from advrepro.runs.samples import NO_ANSWER, as_tensors, draw, runnable_on

WHEN = ("clean", "predicted")


def main(job: Job[Transfer]) -> None:
    attack, sample = runnable_on(job.run.attack, job.data), job.run.sample
    indices, chosen = draw(job.images, sample.split, sample.images, job.run.seed)
    sources, labels = as_tensors(chosen)
    judges = {
        name: load_trained(judge.network, job.data, job.results / judge.weights, job.device)
        for name, judge in job.run.judges.items()
    }

    def work(chunk: slice) -> Part:
        table = pd.DataFrame({"image": indices[chunk], "label": chosen.labels[chunk]})
        try:
            outcome = job.evaluate(sources[chunk], labels[chunk], attack)
        except NonFiniteModelError:  # training diverged, so there is nothing to transfer
            answers = {f"{when} {name}": NO_ANSWER for name in judges for when in WHEN}
            return Part(table.assign(**answers), sources.dtype, {})
        if outcome.targets is not None:
            table["target"] = outcome.targets.numpy()
        for name, model in judges.items():
            for when, images in zip(WHEN, (sources[chunk], outcome.adversarial), strict=True):
                table[f"{when} {name}"] = _answers(model, images)
        return Part(table, outcome.dtype, outcome.facts())

    job.save(job.in_chunks(work, sources, attack))


def _answers(model: nn.Module, images: Tensor) -> NDArray[np.int64]:
    try:
        return classify(model, images).numpy()
    except NonFiniteModelError:
        return np.full(len(images), NO_ANSWER)


if __name__ == "__main__":
    run(main)

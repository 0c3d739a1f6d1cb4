"""Evaluate a trained network under Croce and Hein's standard AutoAttack suite."""

import logging

import pandas as pd
import pyautoattack
import torch
from torch import Tensor, nn

from advrepro.attacks.speed.batching import batch_size
from advrepro.attacks.speed.streamline import streamline
from advrepro.core.hardware import Stopwatch, true_float32
from advrepro.jobs.command import run
from advrepro.models.logits import AsGiven
from advrepro.runs.job import Job, Part
from advrepro.runs.kinds import AutoAttack
from advrepro.runs.samples import NO_ANSWER, as_tensors, draw

MOST_BATCH = 1000
LEAST_CLASSES = 4  # the targeted attack's loss reads the four largest logits
RIVALS = 9  # the targeted attacks try this many classes
PASSES = 500  # a rough mean per image: those that the first attack fools cost little


class Padded(nn.Module):
    """A model of two or three classes, with others that trail far behind and can never win."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, images: Tensor) -> Tensor:
        logits = self.model(images)
        behind = logits.detach().amin(1, keepdim=True) - 1000
        return torch.cat([logits, behind.expand(-1, LEAST_CLASSES - logits.shape[1])], 1)


@true_float32()
def predictions(
    model: nn.Module, images: Tensor, labels: Tensor, radius: float, seed: int
) -> tuple[Tensor, Tensor]:
    """The class of each image, before and after the suite. The suite gives its own verdicts."""
    model = streamline(model.eval(), images[:1], torch.float32) or AsGiven(model)
    size = min(batch_size(model, images, images.device, graphed=False), MOST_BATCH)
    with torch.no_grad():
        logits = torch.cat([model(batch) for batch in images.split(size)])
    if not logits.isfinite().all():
        none = torch.full((len(images),), NO_ANSWER)
        return none, none
    if logits.shape[1] < LEAST_CLASSES:
        model = Padded(model)
    suite = pyautoattack.AutoAttack(model, eps=radius, seed=seed, device=images.device)
    suite.apgd_targeted.n_target_classes = min(RIVALS, logits.shape[1] - 1)
    suite.fab.n_target_classes = suite.apgd_targeted.n_target_classes
    _, predicted = suite.run_standard_evaluation(images, labels, batch_size=size)
    return logits.argmax(1).cpu(), predicted.cpu()


def main(job: Job[AutoAttack]) -> None:
    logging.getLogger("auto-attack").setLevel(logging.DEBUG)  # its progress
    indices, sample = draw(job.images, "test", job.run.count, job.run.seed)
    sources, labels = (x.to(job.device) for x in as_tensors(sample))

    def work(chunk: slice) -> Part:
        clock, given = Stopwatch(job.device), (sources[chunk], labels[chunk])
        with clock.running():
            clean, predicted = predictions(job.model, *given, job.run.radius, job.run.seed)
        table = {"image": indices[chunk], "label": sample.labels[chunk]}
        table |= {"clean": clean.numpy(), "predicted": predicted.numpy()}
        return Part(pd.DataFrame(table), torch.float32, {"seconds": clock.seconds})

    job.save(job.in_chunks(work, sources, PASSES))


if __name__ == "__main__":
    run(main)

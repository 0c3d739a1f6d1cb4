"""Evaluate a trained network under Croce and Hein's standard AutoAttack suite."""

import logging
from pathlib import Path

import pandas as pd
import torch
from pyautoattack import AutoAttack
from torch import Tensor, nn

from advrepro.core.code_hash import code_hash
from advrepro.config.schema import Compute
from advrepro.core.fields import Count
from advrepro.models.settings import Network
from advrepro.data.dataset import read_record
from advrepro.core.hardware import Stopwatch, pick_device, true_float32
from advrepro.jobs.chunks import Result, chunk_size, in_chunks
from advrepro.jobs.command import run
from advrepro.jobs.runs import NO_ANSWER, as_tensors, save_run
from advrepro.runs.samples import draw
from advrepro.runs.saved_state import SAVE_SECONDS, resumable
from advrepro.models.build import load_trained
from advrepro.models.logits import AsGiven
from advrepro.attacks.speed.batching import batch_size
from advrepro.attacks.speed.streamline import streamline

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
    suite = AutoAttack(model, eps=radius, seed=seed, device=images.device)
    suite.apgd_targeted.n_target_classes = min(RIVALS, logits.shape[1] - 1)
    suite.fab.n_target_classes = suite.apgd_targeted.n_target_classes
    _, predicted = suite.run_standard_evaluation(images, labels, batch_size=size)
    return logits.argmax(1).cpu(), predicted.cpu()


def main(
    radius: float,
    network: Network,
    count: int,
    seed: int,
    compute: Compute,
    images: Path,
    weights: Path,
    rows: Path,
    chunk: Count | None = None,
    save_seconds: float = SAVE_SECONDS,
) -> None:
    logging.getLogger("auto-attack").setLevel(logging.DEBUG)  # its progress
    device, data = pick_device(compute.device), read_record(images)
    model = load_trained(network, data, weights, device)
    indices, sample = draw(images, "test", count, seed)
    sources, labels = (x.to(device) for x in as_tensors(sample))

    def work(part: slice) -> Result:
        clock = Stopwatch(device)
        with clock.running():
            clean, predicted = predictions(model, sources[part], labels[part], radius, seed)
        table = {"image": indices[part], "label": sample.labels[part]}
        table |= {"clean": clean.numpy(), "predicted": predicted.numpy()}
        return Result(pd.DataFrame(table), torch.float32, {"seconds": clock.seconds})

    settings = {"radius": radius, "network": network, "images": count, "seed": seed}
    settings |= {"compute": compute}
    code = code_hash("advrepro.jobs.autoattack")
    size = chunk or chunk_size(model, sources, PASSES, device)
    with resumable(rows, settings, code, [images, weights], device, save_seconds) as saved:
        table, dtype, costs = in_chunks(work, len(sources), size, saved)
        save_run(
            rows, table, settings, device, dtype, None, saved.earlier_seconds, data=data, **costs
        )


if __name__ == "__main__":
    run(main)

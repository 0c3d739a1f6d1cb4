"""Evaluate a trained network under Croce and Hein's standard AutoAttack suite."""

import logging
from pathlib import Path

import pandas as pd
import torch
from pyautoattack import AutoAttack
from torch import Tensor, nn

from advrepro.code_hash import code_hash
from advrepro.config.experiments import Compute
from advrepro.config.fields import Count
from advrepro.config.training import Network
from advrepro.data.dataset import read_record
from advrepro.hardware import Stopwatch, pick_device
from advrepro.jobs.chunks import Result, chunk_size, in_chunks
from advrepro.jobs.command import run
from advrepro.jobs.runs import NO_ANSWER, as_tensors, save_run
from advrepro.jobs.samples import draw
from advrepro.jobs.saved_state import SAVE_SECONDS, resumable
from advrepro.models.build import load_trained
from advrepro.speed.streamline import streamline

BATCH_SIZE = 1000
RIVALS = 9  # the targeted attacks try this many classes
PASSES = 500  # a rough mean per image: those that the first attack fools cost little


def predictions(
    model: nn.Module, images: Tensor, labels: Tensor, radius: float, seed: int
) -> tuple[Tensor, Tensor]:
    """The class of each image, before and after the suite. The suite gives its own verdicts."""
    model = streamline(model.eval(), images[:1], torch.float32) or model
    with torch.no_grad():
        logits = torch.cat([model(batch) for batch in images.split(BATCH_SIZE)])
    if not logits.isfinite().all():
        none = torch.full((len(images),), NO_ANSWER)
        return none, none
    suite = AutoAttack(model, eps=radius, seed=seed, device=images.device)
    suite.apgd_targeted.n_target_classes = min(RIVALS, logits.shape[1] - 1)
    suite.fab.n_target_classes = suite.apgd_targeted.n_target_classes
    _, predicted = suite.run_standard_evaluation(images, labels, batch_size=BATCH_SIZE)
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
    torch.backends.cudnn.allow_tf32 = compute.precision != "float32"
    model = load_trained(network, data, weights).to(device)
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

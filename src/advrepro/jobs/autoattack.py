"""Evaluate a trained network under Croce and Hein's standard AutoAttack suite."""

import logging
from pathlib import Path

import pandas as pd
import torch
from pyautoattack import AutoAttack
from torch import Tensor, nn

from advrepro.config.experiments import Compute
from advrepro.config.training import Network
from advrepro.data.dataset import read_record
from advrepro.hardware import Stopwatch, pick_device
from advrepro.jobs.command import run
from advrepro.jobs.runs import as_tensors, save_run
from advrepro.jobs.samples import draw
from advrepro.models.build import load_trained
from advrepro.speed.streamline import streamline

BATCH_SIZE = 1000
RIVALS = 9  # the targeted attacks try this many classes


def predictions(
    model: nn.Module, images: Tensor, labels: Tensor, radius: float, seed: int
) -> tuple[Tensor, Tensor]:
    """The class of each image, before and after the suite. The suite gives its own verdicts."""
    model = streamline(model.eval(), images[:1], torch.float32) or model
    with torch.no_grad():
        logits = torch.cat([model(batch) for batch in images.split(BATCH_SIZE)])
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
) -> None:
    logging.getLogger("auto-attack").setLevel(logging.DEBUG)  # its progress
    device, data = pick_device(compute.device), read_record(images)
    torch.backends.cudnn.allow_tf32 = compute.precision == "auto"
    model = load_trained(network, data, weights).to(device)
    indices, sample = draw(images, "test", count, seed)
    sources, labels = (x.to(device) for x in as_tensors(sample))
    clock = Stopwatch(device)
    with clock.running():
        clean, predicted = predictions(model, sources, labels, radius, seed)
    table = {"image": indices, "label": sample.labels, "clean": clean, "predicted": predicted}
    settings = {"radius": radius, "network": network, "images": count, "seed": seed}
    save_run(
        rows,
        pd.DataFrame(table),
        settings | {"compute": compute},
        device,
        torch.float32,
        data=data,
        seconds=clock.seconds,
    )


if __name__ == "__main__":
    run(main)

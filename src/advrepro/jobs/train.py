"""Train a victim, or train against a threat and probe the result after each epoch."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd
import torch
from safetensors.torch import save_file
from torch import nn

from advrepro.attacks.pgd import PGD
from advrepro.config.experiments import Check, Compute
from advrepro.config.training import Network, Recipe, Threat
from advrepro.data.checkpoints import CHECKPOINTS
from advrepro.data.checksums import verify
from advrepro.data.dataset import read_record, read_split
from advrepro.evaluation import evaluate
from advrepro.files import atomically
from advrepro.hardware import Stopwatch, pick_device, uses_half
from advrepro.jobs.command import run
from advrepro.jobs.runs import as_tensors, save_run
from advrepro.jobs.samples import draw
from advrepro.models.build import build, standardised
from advrepro.progress import log
from advrepro.training.trainer import Trainer

COLUMNS = ["epoch", "loss", "train_accuracy", "clean_accuracy", "robust_accuracy", "seconds"]
Row = dict[str, float]


def main(
    network: Network,
    recipe: Recipe,
    seed: int,
    compute: Compute,
    images: Path,
    weights: Path,
    rows: Path,
    checkpoint: Path | None = None,
    threat: Threat | None = None,
    probe: Check | None = None,
) -> None:
    device = pick_device(compute.device)
    half = uses_half(device, compute.precision)
    torch.backends.cudnn.allow_tf32 = half
    torch.manual_seed(seed)  # the initial weights, and dropout
    data = read_record(images)
    started_from = {}
    if checkpoint and network.checkpoint:
        started_from = {checkpoint.name: CHECKPOINTS[network.checkpoint][1]}
        verify(checkpoint.parent, started_from)
    model = build(network, data, checkpoint).to(device)

    history: list[Row] = []
    warmup = Stopwatch(device)
    if network.weights != "published":
        train = read_split(images, "train")
        pixels, labels = (torch.from_numpy(x).to(device) for x in (train.images, train.labels))
        trained = standardised(model, recipe.standardise_in_training).to(device)
        with warmup.running():
            trainer = Trainer(trained, pixels, labels, recipe, threat, seed, half)
            trainer.warm_up()
        measure = _prober(model, images, probe, threat, compute) if probe and threat else dict
        history = list(_epochs(trainer, measure))

    with atomically(weights) as draft:
        save_file({name: x.contiguous() for name, x in model.state_dict().items()}, draft)
    settings = {"network": network, "recipe": recipe, "seed": seed, "compute": compute}
    save_run(
        rows,
        pd.DataFrame(history, columns=COLUMNS),
        settings | ({"threat": threat, "probe": probe} if threat else {}),
        device,
        torch.float16 if half and history else torch.float32,
        data=data,
        checkpoint=started_from,
        seconds=sum(row["seconds"] for row in history),
        warmup_seconds=warmup.seconds,
        passes=1 + (threat.method.steps if threat else 0),
    )


def _epochs(trainer: Trainer, measure: Callable[[], Row]) -> Iterator[Row]:
    recipe = trainer.recipe
    for epoch in range(1, recipe.epochs + 1):
        clock = Stopwatch(trainer.device)
        with clock.running():
            loss, accuracy = trainer.epoch()
        diverged = not math.isfinite(loss)
        row = {"loss": loss, "train_accuracy": accuracy, "seconds": clock.seconds}
        row |= {} if diverged else measure()
        numbers = ", ".join(f"{name} {value:.3f}" for name, value in row.items())
        log.info("epoch %d of %d: %s", epoch, recipe.epochs, numbers)
        yield {"epoch": epoch, **row}
        if diverged or accuracy >= (recipe.stop_at_accuracy or math.inf):
            return


def _prober(
    model: nn.Module, images: Path, probe: Check, threat: Threat, compute: Compute
) -> Callable[[], Row]:
    _, sample = draw(images, "test", probe.images, seed=0)
    sources, labels = as_tensors(sample)
    attack = PGD(**probe.attack(threat.radius).model_dump() | {"keep": "last", "restarts": 1})

    def measure() -> Row:
        outcome = evaluate(model, sources, labels, attack, precision=compute.precision)
        return {"clean_accuracy": outcome.clean_accuracy, "robust_accuracy": outcome.accuracy}

    return measure


if __name__ == "__main__":
    run(main)

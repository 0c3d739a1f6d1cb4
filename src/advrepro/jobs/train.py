"""Train a victim, or train against a threat and probe the result after each epoch."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from torch import nn

from advrepro.core.code_hash import code_hash
from advrepro.training.settings import Check
from advrepro.config.schema import Compute
from advrepro.models.settings import Network
from advrepro.training.settings import Recipe, Threat
from advrepro.data.checkpoints import CHECKPOINTS
from advrepro.core.checksums import checksum_of, verify
from advrepro.data.dataset import read_record, read_split
from advrepro.core.errors import InputError
from advrepro.core.hardware import Stopwatch, pick_device, uses_half
from advrepro.jobs.command import run
from advrepro.jobs.runs import as_tensors, save_run
from advrepro.runs.samples import draw
from advrepro.runs.saved_state import SAVE_SECONDS, SavedState, resumable
from advrepro.models.build import build, standardised
from advrepro.models.own import Fitted
from advrepro.models.trial import try_out
from advrepro.models.weights import save_weights
from advrepro.core.progress import log
from advrepro.training.fingerprint import factory_code, users_code
from advrepro.training.own_method import OwnTrainer
from advrepro.training.probe import accuracies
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
    save_seconds: float = SAVE_SECONDS,
) -> None:
    device = pick_device(compute.device)
    method = threat.method if threat else None
    own_method = bool(method and method.code)
    # A user's method takes its own gradients, which float16 would flush to zero unless scaled.
    half = uses_half(device, compute.precision) and not own_method
    torch.backends.cudnn.allow_tf32 = half
    torch.manual_seed(seed)  # the initial weights, and dropout
    data = read_record(images)
    trains = network.trains or threat is not None
    start = network.weights_file or checkpoint
    started_from = _checked(network, start) if start else {}
    model = build(network.model_copy(update={"train": trains}), data, start, device)
    if not network.is_shipped:
        try_out(model, network, images, device, as_it_is=not trains)
    settings: dict[str, Any] = {"network": network, "recipe": recipe, "seed": seed}
    settings |= {"compute": compute} | ({"threat": threat, "probe": probe} if threat else {})

    code = code_hash("advrepro.jobs.train") + users_code(network, method)
    with resumable(rows, settings, code, [images], device, save_seconds) as saved:
        history: list[Row] = []
        warmup, passes = Stopwatch(device), 1.0
        if trains:
            train = read_split(images, "train")
            pixels, labels = (torch.from_numpy(x).to(device) for x in (train.images, train.labels))
            trained = standardised(model, recipe.standardise_in_training).to(device)
            plain = own_method or network.origin != "built_in"
            with warmup.running():
                kind = OwnTrainer if own_method else Trainer
                trainer = kind(trained, pixels, labels, recipe, threat, seed, half, plain)
                trainer.warm_up()
            measure = _prober(model, images, probe, threat, compute) if probe and threat else dict
            history = _train(trainer, measure, saved)
            passes = trainer.passes()

        # Snakemake compares small inputs by content, and an edited factory may leave the weights.
        head = str(model.head) if isinstance(model, Fitted) else ""
        save_weights(model, weights, code=factory_code(network), head=head)
        save_run(
            rows,
            pd.DataFrame(history, columns=COLUMNS),
            settings,
            device,
            torch.float16 if half and history else torch.float32,
            earlier_seconds=saved.earlier_seconds,
            data=data,
            checkpoint=started_from,
            seconds=sum(row["seconds"] for row in history),
            warmup_seconds=warmup.seconds,
            passes=passes,
        )


def _checked(network: Network, file: Path) -> dict[str, str]:
    """The starting weights' name and checksum, which must be the published one if there is one."""
    if network.checkpoint in CHECKPOINTS:
        verify(file.parent, {file.name: CHECKPOINTS[network.checkpoint][1]})
    elif not file.is_file():
        raise InputError(f"{file} is missing. Run again with `--forcerun download`.")
    return {file.name: checksum_of(file)}


def _train(trainer: Trainer, measure: Callable[[], Row], saved: SavedState) -> list[Row]:
    """A row for each epoch, including those of an earlier attempt."""
    history: list[Row] = []
    if progress := saved.load():
        history = progress["history"]
        trainer.restore(progress["trainer"])
        log.info("resuming after epoch %d", len(history))
    while not (history and _is_last(history[-1], trainer.recipe)):
        row = _epoch(trainer, measure)
        history.append({"epoch": len(history) + 1, **row})
        if state := trainer.state():
            saved.keep({"history": history, "trainer": state})
        numbers = ", ".join(f"{name} {value:.3f}" for name, value in row.items())
        log.info("epoch %d of %d: %s", len(history), trainer.recipe.epochs, numbers)
    return history


def _epoch(trainer: Trainer, measure: Callable[[], Row]) -> Row:
    clock = Stopwatch(trainer.device)
    with clock.running():
        loss, accuracy = trainer.epoch()
    row = {"loss": loss, "train_accuracy": accuracy, "seconds": clock.seconds}
    return row | (measure() if math.isfinite(loss) else {})


def _is_last(row: Row, recipe: Recipe) -> bool:
    good_enough = row["train_accuracy"] >= (recipe.stop_at_accuracy or math.inf)
    return row["epoch"] == recipe.epochs or good_enough or not math.isfinite(row["loss"])


def _prober(
    model: nn.Module, images: Path, probe: Check, threat: Threat, compute: Compute
) -> Callable[[], Row]:
    _, sample = draw(images, "test", probe.images, seed=0)
    attack = probe.attack(threat.radius)
    return partial(accuracies, model, *as_tensors(sample), attack, compute.precision)


if __name__ == "__main__":
    run(main)

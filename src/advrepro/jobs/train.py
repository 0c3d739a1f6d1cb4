"""Train a victim, or train against a threat and probe the result after each epoch."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from torch import nn

from advrepro.core.checksums import checksum_of, verify
from advrepro.core.errors import InputError
from advrepro.core.hardware import Stopwatch, uses_half
from advrepro.core.progress import log
from advrepro.data.checkpoints import CHECKPOINTS
from advrepro.data.dataset import Split, read_split
from advrepro.jobs.command import run
from advrepro.models.blueprint import Blueprint
from advrepro.models.build import build, standardised
from advrepro.models.own import Fitted
from advrepro.models.settings import Network
from advrepro.models.trial import try_out
from advrepro.models.weights import save_weights
from advrepro.runs.job import Job, Part
from advrepro.runs.kinds import Victim
from advrepro.runs.samples import as_tensors, draw
from advrepro.runs.saved_state import SavedState
from advrepro.training.best_epoch import BestEpoch
from advrepro.training.coded_method import CodedTrainer
from advrepro.training.probe import accuracies
from advrepro.training.settings import Check, Recipe
from advrepro.training.trainer import Trainer

COLUMNS = ["epoch", "loss", "train_accuracy", "clean_accuracy", "robust_accuracy", "seconds"]
CHOOSING = Check(steps=10)  # the attack by which the best epoch is chosen
Row = dict[str, float]


def main(job: Job[Victim]) -> None:
    network, trains = job.run.network, job.run.trains
    torch.manual_seed(job.run.seed)  # the initial weights, and dropout
    start = network.weights_file or job.checkpoint
    facts: dict[str, Any] = {"checkpoint": _checked(network, start) if start else {}, "passes": 1}
    model = build(network.model_copy(update={"train": trains}), job.data, start, job.device)
    if not network.is_shipped:
        try_out(model, network, job.images, job.device, as_it_is=not trains)
    history: list[Row] = []
    dtype, best = torch.float32, None
    if trains:
        warmup = Stopwatch(job.device)
        with warmup.running():
            train, best = _training_images(job)
            trainer = _trainer(job, model, train)
            trainer.warm_up()
        quirk = trainer.recipe.standardise_in_training
        model = trainer.result.get_submodule("1" if quirk else "")
        history = _train(trainer, _prober(job, model, best), best, job.saved)
        facts |= {"passes": trainer.passes(), "warmup_seconds": warmup.seconds}
        dtype = trainer.dtype
    blueprint = Blueprint(network, job.data, model.head if isinstance(model, Fitted) else None)
    save_weights(
        model,
        job.weights,
        (best.weights or model.state_dict()) if best else None,
        **blueprint.notes(),
    )
    facts["seconds"] = sum(row["seconds"] for row in history)
    columns = [*COLUMNS, "held_out_accuracy"] if best else COLUMNS
    job.save(Part(pd.DataFrame(history, columns=columns), dtype, facts))


def _training_images(job: Job[Victim]) -> tuple[Split, BestEpoch | None]:
    """Less any that are held out to choose the best epoch, which are the same for every seed."""
    train, recipe, threat = read_split(job.images, "train"), job.run.recipe, job.run.threat
    if not (recipe and threat and (count := recipe.best_epoch_on)):
        return train, None
    train, held = train.set_aside(count, "recipe.best_epoch_on")
    attack = CHOOSING.attack(threat.radius, threat.norm)
    return train, BestEpoch(*as_tensors(held), attack, job.precision)


def _trainer(job: Job[Victim], model: nn.Module, train: Split) -> Trainer:
    recipe, threat, device = job.run.recipe, job.run.threat, job.device
    assert recipe
    coded = bool(threat and threat.method.is_coded)
    # float16 needs its gradients scaled, and those of such a method, or of Muon, are not.
    half = uses_half(device, job.compute.precision) and not (coded or recipe.muon)
    torch.backends.cudnn.allow_tf32 = half
    pixels, labels = (torch.from_numpy(x).to(device) for x in (train.images, train.labels))
    trained = standardised(model, recipe.standardise_in_training).to(device)
    plain = bool(threat and threat.method.code) or job.run.network.origin != "built_in"
    kind = CodedTrainer if coded else Trainer
    return kind(trained, pixels, labels, recipe, threat, job.run.seed, half, plain)


def _checked(network: Network, file: Path) -> dict[str, str]:
    """The starting weights' name and checksum, which must be the published one if there is one."""
    if network.checkpoint in CHECKPOINTS:
        verify(file.parent, {file.name: CHECKPOINTS[network.checkpoint][1]})
    elif not file.is_file():
        raise InputError(f"{file} is missing. Run again with `--forcerun download`.")
    return {file.name: checksum_of(file)}


def _train(
    trainer: Trainer, measure: Callable[[], Row], best: BestEpoch | None, saved: SavedState
) -> list[Row]:
    """A row for each epoch, including those of an earlier attempt."""
    history: list[Row] = []
    if progress := saved.load():
        history = progress["history"]
        trainer.restore(progress["trainer"])
        if best:
            best.accuracy, best.weights = progress["best"]
        log.info("resuming after epoch %d", len(history))
    while not (history and _is_last(history[-1], trainer.recipe)):
        row = _epoch(trainer, measure)
        history.append({"epoch": len(history) + 1, **row})
        if state := trainer.state():
            saved.keep(
                {
                    "history": history,
                    "trainer": state,
                    "best": best and [best.accuracy, best.weights],
                }
            )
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


def _prober(job: Job[Victim], model: nn.Module, best: BestEpoch | None) -> Callable[[], Row]:
    probe, threat = job.run.probe, job.run.threat
    if not (probe and threat):
        return dict
    _, sample = draw(job.images, "test", probe.images, seed=0)
    attack = probe.attack(threat.radius, threat.norm)
    watch = partial(accuracies, model, *as_tensors(sample), attack, job.precision)
    return (lambda: watch() | {"held_out_accuracy": best.consider(model)}) if best else watch


if __name__ == "__main__":
    run(main)

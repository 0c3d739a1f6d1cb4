"""Attack a sample of images, and store a row for each."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from advrepro.attack_code import attack_code
from advrepro.attacks.settings import runnable
from advrepro.attacks.settings import AttackSettings
from advrepro.config.schema import Compute, Sample
from advrepro.core.fields import Count
from advrepro.models.settings import Network
from advrepro.data.dataset import read_record
from advrepro.attacks.evaluation import evaluate
from advrepro.jobs.chunks import Result, chunk_size, in_chunks
from advrepro.jobs.command import run
from advrepro.jobs.runs import as_tensors, options, save_run
from advrepro.runs.samples import attack_rows, draw, first_of_each, pictures
from advrepro.runs.saved_state import SAVE_SECONDS, resumable
from advrepro.models.build import load_trained
from advrepro.core.progress import log


def attack_chunk(
    attack: AttackSettings, model: nn.Module, sources: Tensor, device: torch.device
) -> int:
    return chunk_size(model, sources, max(1, attack.steps * attack.gradients_per_step), device)


def main(
    attack: AttackSettings,
    network: Network,
    sample: Sample,
    seed: int,
    compute: Compute,
    images: Path,
    weights: Path,
    rows: Path,
    chunk: Count | None = None,
    save_seconds: float = SAVE_SECONDS,
) -> None:
    how = options(compute)
    device, data = how["device"], read_record(images)
    model = load_trained(network, data, weights, device)
    built = runnable(attack)

    # The images to draw go first, so that a misnamed class fails before the long part.
    shown, labels = as_tensors(first_of_each(images, sample.split, sample.shown, seed)[1])
    drawn = evaluate(model, shown, labels, built, seed, precision=compute.precision)

    indices, chosen = draw(images, sample.split, sample.images, seed)
    sources, labels = as_tensors(chosen)

    def work(part: slice) -> Result:
        outcome = evaluate(model, sources[part], labels[part], built, seed, **how)
        table = attack_rows(indices[part], sources[part], outcome)
        return Result(table, outcome.dtype, outcome.costs())

    settings: dict[str, Any] = {"attack": attack.recorded(), "network": network, "sample": sample}
    settings |= {"seed": seed, "compute": compute}
    code = attack_code("advrepro.jobs.attack", [attack])
    size = chunk or attack_chunk(attack, model, sources, device)
    with resumable(rows, settings, code, [images, weights], device, save_seconds) as saved:
        table, dtype, costs = in_chunks(work, len(sources), size, saved)
        accuracy = (table["predicted"] == table["label"]).mean()
        log.info("%s leaves %.1f%% after %.1f s", rows.stem, 100 * accuracy, costs["seconds"])
        drawings = pictures(shown, drawn)
        save_run(
            rows,
            table,
            settings,
            device,
            dtype,
            drawings,
            saved.earlier_seconds,
            data=data,
            **costs,
        )


if __name__ == "__main__":
    run(main)

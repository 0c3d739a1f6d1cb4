"""Evaluate a trained network under PGD with restarts, by the strict rule and by Wong's."""

from pathlib import Path
from typing import Any

import pandas as pd
import torch

from advrepro.attacks.pgd import PGD
from advrepro.config.attacks import PGDSettings
from advrepro.config.experiments import Compute
from advrepro.config.training import Network
from advrepro.data.dataset import read_record
from advrepro.errors import NonFiniteModelError
from advrepro.evaluation import evaluate
from advrepro.jobs.command import run
from advrepro.jobs.runs import as_tensors, options, save_run
from advrepro.jobs.samples import draw
from advrepro.models.build import load_trained
from advrepro.progress import log

NO_ANSWER = -1  # the class of a network whose training diverged


def main(
    attack: PGDSettings,
    network: Network,
    count: int | None,
    seed: int,
    compute: Compute,
    images: Path,
    weights: Path,
    rows: Path,
) -> None:
    how = options(compute)
    data = read_record(images)
    model = load_trained(network, data, weights).to(how["device"])
    indices, sample = draw(images, "test", count, seed)
    sources, labels = as_tensors(sample)
    table = pd.DataFrame({"image": indices, "label": sample.labels})
    table[["clean", "wong", "strict"]] = NO_ANSWER
    dtype = torch.float32
    costs: dict[str, Any] = {}

    try:
        strict = evaluate(model, sources, labels, PGD(**attack.model_dump()), seed, **how)
    except NonFiniteModelError:
        log.info("training diverged, so the network has no answer for any image")
    else:
        dtype, costs = strict.dtype, strict.costs()
        table["clean"], table["strict"] = strict.clean.numpy(), strict.predicted.numpy()
        table["wong"] = table["strict"]
        # Both rules start from the same points, so an image never fooled stands under both.
        if (fooled := strict.fooled).any():
            by_loss = PGD(**attack.model_dump() | {"keep": "highest_loss"})
            wong = evaluate(model, sources[fooled], labels[fooled], by_loss, seed, **how)
            table.loc[fooled.numpy(), "wong"] = wong.predicted.numpy()
            costs["seconds"] += wong.seconds
            costs["warmup_seconds"] += wong.warmup_seconds
            costs["passes"] += wong.passes * (1 - strict.accuracy)

    for rule in ("clean", "wong", "strict"):
        log.info("%s: %.2f%%", rule, 100 * (table[rule] == table["label"]).mean())
    settings = {"attack": attack, "network": network, "images": count, "seed": seed}
    save_run(rows, table, settings | {"compute": compute}, how["device"], dtype, data=data, **costs)


if __name__ == "__main__":
    run(main)

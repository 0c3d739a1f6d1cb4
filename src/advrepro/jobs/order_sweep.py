"""Attack one image with FOGDM at each of several orders."""

from pathlib import Path

import pandas as pd
import torch

from advrepro.attacks.penalty import FOGDM
from advrepro.attacks.settings import FOGDMSettings
from advrepro.config.schema import Compute, OrderSweep, Sample
from advrepro.models.settings import Network
from advrepro.data.dataset import read_record
from advrepro.attacks.evaluation import evaluate
from advrepro.jobs.command import run
from advrepro.jobs.runs import as_tensors, options, save_run
from advrepro.runs.samples import attack_rows, first_of_each, pictures
from advrepro.models.build import load_trained


def main(
    attack: FOGDMSettings,
    sweep: OrderSweep,
    network: Network,
    sample: Sample,
    seed: int,
    compute: Compute,
    images: Path,
    weights: Path,
    rows: Path,
) -> None:
    device = options(compute)["device"]
    data = read_record(images)
    model = load_trained(network, data, weights, device)
    index, chosen = first_of_each(images, sample.split, (sweep.shown,), seed)
    source, label = as_tensors(chosen)

    orders = [*sweep.orders, *sweep.finer_orders]
    base = attack.model_dump() | {"steps": sweep.steps}
    attacks = [FOGDM(**base | {"order": order}) for order in orders]
    # One image cannot keep a GPU busy, so float16 would buy nothing here.
    outcomes = [evaluate(model, source, label, each, seed, precision="float32") for each in attacks]

    table = pd.concat(attack_rows(index, source, outcome) for outcome in outcomes)
    table.insert(0, "order", orders)
    table.insert(1, "drawn", [number < len(sweep.orders) for number in range(len(orders))])
    each = [pictures(source, outcome) for outcome in outcomes]
    save_run(
        rows,
        table,
        {"attack": attack, "sweep": sweep, "network": network}
        | {"sample": sample, "seed": seed, "compute": compute},
        device,
        torch.float32,
        {name: torch.cat([one[name] for one in each]) for name in each[0]},
        data=data,
        seconds=sum(outcome.seconds for outcome in outcomes),
        warmup_seconds=sum(outcome.warmup_seconds for outcome in outcomes),
        passes=sweep.steps,
    )


if __name__ == "__main__":
    run(main)

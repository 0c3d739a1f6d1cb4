"""Attack one image with FOGDM at each of several orders."""

import pandas as pd
import torch

from advrepro.attacks.settings import runnable
from advrepro.jobs.command import run
from advrepro.papers.fogdm.runs import OrderSweepRun
from advrepro.runs.job import Job, Part
from advrepro.runs.samples import as_tensors, attack_rows, first_of_each, pictures


def main(job: Job[OrderSweepRun]) -> None:
    sweep = job.run.sweep
    index, chosen = first_of_each(job.images, job.run.sample.split, (sweep.shown,), job.run.seed)
    source, label = as_tensors(chosen)
    orders = [*sweep.orders, *sweep.finer_orders]
    # One image cannot keep a GPU busy, so float16 would buy nothing here.
    outcomes = [
        job.evaluate(source, label, runnable(job.run.at(order)), precision="float32")
        for order in orders
    ]
    table = pd.concat(attack_rows(index, source, outcome) for outcome in outcomes)
    table.insert(0, "order", orders)
    table.insert(1, "drawn", [number < len(sweep.orders) for number in range(len(orders))])
    times = {x: sum(getattr(each, x) for each in outcomes) for x in ("seconds", "warmup_seconds")}
    each = [pictures(source, outcome) for outcome in outcomes]
    drawn = {name: torch.cat([one[name] for one in each]) for name in each[0]}
    job.save(Part(table, torch.float32, times | {"passes": sweep.steps}), drawn)


if __name__ == "__main__":
    run(main)

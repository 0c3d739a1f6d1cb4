"""Descend the toy problem by each rule at many rates, so that each can be judged at its best."""

import pandas as pd
import torch
from torch import Tensor

from advrepro.config.schema import Panel
from advrepro.jobs.command import run
from advrepro.papers.audit import SETTLED
from advrepro.papers.audit.runs import ToyStudy
from advrepro.papers.fogdm.toy import START, loss, trajectory
from advrepro.runs.job import Job, Part

RULES = [("gd", 1.0), ("gsdm", 1.0), *(("fogdm", order) for order in (1.25, 1.5, 1.75, 1.9))]
LEVELS = ("1e-2", "1e-4", "1e-8")
# The paper's rate, and a grid without round ones, at which sign descent hits the optimum by luck.
RATES = [0.01, *(10 ** ((number + 0.5) / 50 - 3) for number in range(200))]


def first(happened: Tensor) -> Tensor:
    """The first step, along the first dimension, at which it had; infinite if there is none."""
    return happened.byte().argmax(0).double().masked_fill(~happened.any(0), torch.inf)


def for_good(true: Tensor) -> Tensor:
    """True at a step and at all later ones, of which there must be enough to show a cycle."""
    return true.flip(0).cumprod(0).flip(0).bool()[: -(len(true) - 1) // 10]


def summary(points: Tensor) -> dict[str, Tensor]:
    """Of iterates shaped step, rate, coordinate."""
    size, half = points.abs().amax(2), (len(points) - 1) // 2
    settle = first(points.abs() <= SETTLED * START.abs())
    return {
        **{f"steps_{x}": first(for_good(loss(points) < float(x))) for x in LEVELS},
        "bounded": size.isfinite().all(0) & (size[half:].amax(0) <= 2 * size[:half].amax(0)),
        "settle_u1": settle[:, 0],
        "settle_u2": settle[:, 1],
        "size_at_20": size[20],
    }


def main(job: Job[ToyStudy]) -> None:
    rates = torch.tensor(RATES, dtype=torch.float64)[:, None]
    tables = []
    for rule, order in RULES:
        panel = Panel(rule=rule, order=order, rate=1, steps=job.run.steps, second_point="offset")
        columns = {name: x.numpy() for name, x in summary(trajectory(panel, rates)).items()}
        tables.append(pd.DataFrame({"rule": rule, "order": order, "rate": RATES} | columns))
    job.save(Part(pd.concat(tables), torch.float64, {}))


if __name__ == "__main__":
    run(main)

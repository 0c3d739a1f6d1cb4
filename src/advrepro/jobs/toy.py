"""Trace every descent of Figures 1-5."""

import pandas as pd
import torch

from advrepro.jobs.command import run
from advrepro.papers.fogdm.runs import Toy
from advrepro.papers.fogdm.toy import trajectory
from advrepro.runs.job import Job, Part


def main(job: Job[Toy]) -> None:
    table = pd.DataFrame(
        {"item": item, "panel": number, "step": step, "u1": u1, "u2": u2}
        for item, panels in job.run.figures.items()
        for number, panel in enumerate(panels)
        for step, (u1, u2) in enumerate(trajectory(panel).tolist())
    )
    job.save(Part(table, torch.float64, {}))


if __name__ == "__main__":
    run(main)

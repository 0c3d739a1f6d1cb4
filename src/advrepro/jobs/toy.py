"""Trace every descent of Figures 1-5."""

from pathlib import Path

import pandas as pd
import torch

from advrepro.config.schema import Panel
from advrepro.jobs.command import run
from advrepro.jobs.runs import save_run
from advrepro.papers.fogdm.toy import trajectory


def main(figures: dict[str, list[Panel]], rows: Path) -> None:
    table = pd.DataFrame(
        {"item": item, "panel": number, "step": step, "u1": u1, "u2": u2}
        for item, panels in figures.items()
        for number, panel in enumerate(panels)
        for step, (u1, u2) in enumerate(trajectory(panel).tolist())
    )
    save_run(rows, table, {"figures": figures}, torch.device("cpu"), torch.float64)


if __name__ == "__main__":
    run(main)

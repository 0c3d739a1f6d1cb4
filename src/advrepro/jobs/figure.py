"""Draw one figure from finished runs, as PDF and PNG."""

from pathlib import Path

from matplotlib import style as matplotlib_style

from advrepro.report.items import CURVES, Item
from advrepro.jobs.command import run
from advrepro.papers.audit import distances
from advrepro.papers.fogdm import grids
from advrepro.papers.fogdm import descent_figures as toy
from advrepro.report import curves, seeds, style
from advrepro.report.pages import pages_of

DRAW = {
    **{f"fogdm_figure{number}": toy.draw_descents for number in range(1, 6)},
    "fogdm_figure6": grids.draw_attacks,
    "fogdm_figure7": grids.draw_orders,
    "fogdm_figure8": curves.draw_sweep,
    "fogdm_figure9": grids.draw_attacks,
    CURVES: curves.draw_probes,
    "distances": distances.draw_distances,
    "epochs": seeds.draw_epochs,
    "cost": seeds.draw_cost,
}


def main(item: Item, results: Path, pdf: Path, png: Path) -> None:
    pages = pages_of(item)
    with matplotlib_style.context(style.RC, after_reset=True):  # a user's matplotlibrc has no say
        style.save((DRAW[item.kind](page, results) for page in pages), len(pages), pdf, png)


if __name__ == "__main__":
    run(main)

"""Accuracy on the probe through adversarial training."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from advrepro.core.text import shortened
from advrepro.report.captions import data_title
from advrepro.report.items import Item
from advrepro.report.measures import seed_runs
from advrepro.report.style import WIDTH, legend_below, line_style
from advrepro.runs import layout

PROBES = {"clean_accuracy": "Clean accuracy (%)", "robust_accuracy": "Robust accuracy (%)"}


def draw_probes(item: Item, results: Path) -> Figure:
    experiments = list(dict.fromkeys(entry.experiment for entry in item.entries))
    styles = {method: line_style(index) for index, method in enumerate(item.titles)}
    height = 1.85 * len(experiments) + 0.1
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    bands = figure.subfigures(len(experiments), squeeze=False)
    for experiment, band in zip(experiments, bands.flat, strict=True):
        _draw_dataset(band, item, experiment, styles, results)
    handles = [Line2D([], [], **style) for style in styles.values()]
    legend_below(figure, handles, item.titles.values())
    return figure


def _draw_dataset(
    band: SubFigure, item: Item, experiment: str, styles: dict[str, dict[str, Any]], results: Path
) -> None:
    runs = [
        (run, styles[entry.method])
        for entry in item.entries
        if entry.experiment == experiment
        for run in seed_runs(results, layout.TRAINING, entry, item.seeds)
    ]
    band.suptitle(shortened(data_title(runs[0][0], experiment), 100), fontsize=9.5)
    for axes, (column, label) in zip(band.subplots(1, len(PROBES)), PROBES.items(), strict=True):
        for run, style in runs:
            every = max(len(run.rows) // 10, 1)
            axes.plot(
                run.rows.epoch, 100 * run.rows[column], markevery=every, clip_on=False, **style
            )
        axes.set(xlabel="Epoch", ylabel=label, ylim=(0, min(axes.get_ylim()[1], 100)))
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
        axes.grid(axis="y")

"""Line plots: Figure 8, and accuracy on the probe through adversarial training."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from advrepro.runs import layout
from advrepro.report.items import Item
from advrepro.runs.results import Run, seed_runs
from advrepro.report.captions import data_title
from advrepro.report.style import BLUE, GREY, VERMILION, WIDTH, legend_below, line_style
from advrepro.core.text import shortened

PROBES = {"clean_accuracy": "Clean accuracy (%)", "robust_accuracy": "Robust accuracy (%)"}


def draw_sweep(_: Item, results: Path) -> Figure:
    rows = Run(results, layout.ORDER_SWEEP).rows.sort_values("order")
    figure = Figure(figsize=(WIDTH, 1.7), layout="constrained")
    axes = figure.subplots()
    axes.plot(rows.order, rows.relative, color=GREY, linewidth=0.8)
    fooled = rows.predicted != rows.label
    kinds = [(fooled, "Misclassified", "o", VERMILION), (~fooled, "Still correct", "s", BLUE)]
    for chosen, label, marker, colour in kinds:
        if chosen.any():
            points = rows[chosen]
            axes.scatter(
                points.order, points.relative, 18, colour, marker=marker, label=label, zorder=3
            )
    axes.set(xlabel="Order α", ylabel="Relative change", ylim=(0, 1.08 * axes.get_ylim()[1]))
    axes.grid(axis="y")
    figure.legend(loc="outside right center")
    return figure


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

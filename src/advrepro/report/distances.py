"""The audit's attacks at equal budgets: accuracy against distance, and distance against budget."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from advrepro.analysis.audit_attacks import budgets_of, contender_runs, distances
from advrepro.analysis.items import Item
from advrepro.report.style import GREY, WIDTH, legend_below, line_style
from advrepro.report.text import counted

Sample = NDArray[Any]  # the distance at which each image was fooled
POINTS = 200


def draw_distances(item: Item, results: Path) -> Figure:
    runs = contender_runs(item, results)
    budgets = budgets_of(runs[0])
    samples = [
        [distances(run.rows[run.rows.budget == budget]).to_numpy() for run in runs]
        for budget in budgets
    ]
    columns = 2 if len(budgets) in (1, 3) else 3
    rows = math.ceil((len(budgets) + 1) / columns)
    figure = Figure(figsize=(WIDTH, 1.8 * rows + 0.1), layout="constrained")
    reach = _reach([sample for each in samples for sample in each])
    for index, (budget, each) in enumerate(zip(budgets, samples, strict=True)):
        axes = figure.add_subplot(rows, columns, index + 1)
        _draw_curves(axes, each, reach)
        axes.set_title(counted(budget, "gradient"))
        if index % columns == 0:
            axes.set_ylabel("Accuracy (%)")
    rest = (len(budgets) + 1, rows * columns)
    _draw_medians(figure.add_subplot(rows, columns, rest), budgets, samples)
    handles = [Line2D([], [], **line_style(index)) for index in range(len(runs))]
    legend_below(figure, handles, item.titles.values())
    return figure


def _reach(samples: list[Sample]) -> float:
    """Far enough for most successes, but not for one wild attack's."""
    fooled = (sample[np.isfinite(sample)] for sample in samples)
    ends = [np.quantile(each, 0.95) for each in fooled if len(each)]
    return (1.25 * float(np.median(ends)) if ends else 0) or 1


def _draw_curves(axes: Axes, samples: list[Sample], reach: float) -> None:
    grid = np.linspace(0, reach, POINTS)
    for index, sample in enumerate(samples):
        standing = 100 * (sample > grid[:, None]).sum(1) / (len(sample) or math.nan)
        marks = (POINTS // 4 * index // len(samples) + 5, POINTS // 4)  # staggered, as curves meet
        axes.plot(grid, standing, markevery=marks, **line_style(index))
    axes.set(xlabel="L2 distance", xlim=(0, reach), ylim=(-2, 102))
    axes.grid(axis="y")


def _draw_medians(axes: Axes, budgets: list[int], samples: list[list[Sample]]) -> None:
    medians = np.array([[np.median(x) if len(x) else math.nan for x in each] for each in samples])
    finite = medians[np.isfinite(medians)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0, 1)
    margin = 0.06 * ((high - low) or high or 1)
    top = high + 4 * margin  # where an infinite median is drawn
    for index, values in enumerate(medians.T):
        axes.plot(budgets, np.minimum(values, top), **line_style(index))
    axes.set(xscale="log", title="Median distance", xlabel="Budget of gradients")
    axes.set_xticks(budgets, [f"{budget:,}" for budget in budgets])
    axes.minorticks_off()
    axes.set_ylim(max(low - margin, 0), high + margin)
    if np.isinf(medians).any():
        ticks = [tick for tick in axes.get_yticks() if low - margin <= tick <= high + margin]
        axes.set_yticks([*ticks, top], [*(f"{tick:.3g}" for tick in ticks), "∞"])
        axes.axhline(top - 2 * margin, color=GREY, linewidth=0.5, linestyle=":")
        axes.set_ylim(top=top + margin)
    axes.grid(axis="y")

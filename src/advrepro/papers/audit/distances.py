"""The audit's attacks at equal budgets: accuracy against distance, and distance against budget."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator
from numpy.typing import NDArray

from advrepro.analysis.metrics import distances
from advrepro.core.text import counted
from advrepro.papers.audit.attack_tables import budgets_of, tuned_runs
from advrepro.report.items import Item
from advrepro.report.style import GREY, WIDTH, legend_below, line_style

Sample = NDArray[Any]  # the distance at which each image was fooled
POINTS = 200
WIDE = 3  # one attack's distances are this many times the usual: a linear axis would lose it


def draw_distances(item: Item, results: Path) -> Figure:
    _, runs = tuned_runs(item, results)
    budgets = budgets_of(runs[0])
    samples = [
        [distances(run.rows[run.rows.budget == budget]).to_numpy() for run in runs]
        for budget in budgets
    ]
    columns = 2 if len(budgets) in (1, 3) else 3
    rows = math.ceil((len(budgets) + 1) / columns)
    figure = Figure(figsize=(WIDTH, 1.8 * rows + 0.1), layout="constrained")
    grid = _grid([sample for each in samples for sample in each])
    for index, (budget, each) in enumerate(zip(budgets, samples, strict=True)):
        axes = figure.add_subplot(rows, columns, index + 1)
        _draw_curves(axes, each, grid)
        axes.set_title(counted(budget, "gradient"))
        if index % columns == 0:
            axes.set_ylabel("Accuracy (%)")
    rest = (len(budgets) + 1, rows * columns)
    _draw_medians(figure.add_subplot(rows, columns, rest), budgets, samples)
    handles = [Line2D([], [], **line_style(index)) for index in range(len(runs))]
    legend_below(figure, handles, item.titles.values())
    return figure


def _grid(samples: list[Sample]) -> Sample:
    """Far enough for most successes: evenly from zero, or by ratios if attacks are far apart."""
    fooled = [each for sample in samples if len(each := sample[np.isfinite(sample) & (sample > 0)])]
    starts, ends = np.array([np.quantile(each, [0.05, 0.95]) for each in fooled or [np.ones(1)]]).T
    if ends.max() > WIDE * np.median(ends):
        return np.geomspace(starts.min() / 1.25, 1.25 * ends.max(), POINTS)
    return np.linspace(0, 1.1 * ends.max(), POINTS)


def _draw_curves(axes: Axes, samples: list[Sample], grid: Sample) -> None:
    for index, sample in enumerate(samples):
        standing = 100 * (sample > grid[:, None]).sum(1) / (len(sample) or math.nan)
        marks = (POINTS // 4 * index // len(samples) + 5, POINTS // 4)  # staggered, as curves meet
        axes.plot(grid, standing, markevery=marks, **line_style(index))
    axes.set_xscale("log" if grid[0] else "linear")
    axes.set(xlabel="L2 distance", xlim=grid[[0, -1]], ylim=(-2, 102))
    if grid[0]:
        axes.xaxis.set(major_formatter="{x:g}", minor_formatter="")
    axes.grid(axis="y")


def _draw_medians(axes: Axes, budgets: list[int], samples: list[list[Sample]]) -> None:
    medians = np.array([[np.median(x) if len(x) else math.nan for x in each] for each in samples])
    found = medians[np.isfinite(medians)]
    by_ratio = len(found) > 0 and found.max() > WIDE * found.min() > 0
    heights, finite = (np.log10(x) if by_ratio else x for x in (medians, found))
    low, high = (finite.min(), finite.max()) if len(finite) else (0, 1)
    margin = 0.06 * ((high - low) or high or 1)
    top = high + 4 * margin  # where an infinite median is drawn
    for index, values in enumerate(heights.T):
        axes.plot(budgets, np.minimum(values, top), **line_style(index))
    axes.set(xscale="log", title="Median distance", xlabel="Budget of gradients")
    axes.set_xticks(budgets, [f"{budget:,}" for budget in budgets])
    axes.minorticks_off()
    ticks = _ticks(low - margin, high + margin, by_ratio)
    if np.isinf(medians).any():
        ticks[top] = "∞"
        axes.axhline(top - 2 * margin, color=GREY, linewidth=0.5, linestyle=":")
    axes.set_yticks(list(ticks), list(ticks.values()))
    axes.set_ylim(low - margin, max([high, *ticks]) + margin)
    axes.grid(axis="y")


def _ticks(low: float, high: float, by_ratio: bool) -> dict[float, str]:
    """Labels by height. If `by_ratio`, a height is the logarithm of its value."""
    if by_ratio:
        values = LogLocator(subs=(1, 2, 5), numticks=9).tick_values(10**low, 10**high)
    else:
        values = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(max(low, 0), high)
    heights = np.log10(values) if by_ratio else values
    return {y: f"{x:.3g}" for y, x in zip(heights, values, strict=True) if low <= y <= high}

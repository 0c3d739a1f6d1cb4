"""The audit's training runs: each method through its epochs, and robustness against cost."""

import math
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from advrepro.analysis.flags import collapse_epoch
from advrepro.analysis.metrics import accuracy
from advrepro.core.text import one_line, shortened
from advrepro.report.items import Entry, Item
from advrepro.report.measures import all_sieved, seed_flags, seed_runs
from advrepro.report.style import BLUE, GREY, VERMILION, WIDTH, legend_below, line_style
from advrepro.runs import layout
from advrepro.runs.results import Result

COLUMNS = 5
CLEAN: dict[str, Any] = {"color": GREY, "linewidth": 0.6, "linestyle": "--"}
ROBUST: dict[str, Any] = {"color": BLUE, "linewidth": 0.9}
COLLAPSE: dict[str, Any] = {"color": VERMILION, "linestyle": "", "marker": "X", "markersize": 5}


def draw_epochs(item: Item, results: Path) -> Figure:
    rows = math.ceil(len(item.entries) / COLUMNS)
    columns = math.ceil(len(item.entries) / rows)
    figure = Figure(figsize=(WIDTH, 1.25 * rows + 0.4), layout="constrained")
    first = None
    for index, entry in enumerate(item.entries):
        axes = figure.add_subplot(rows, columns, index + 1, sharex=first, sharey=first)
        first = first or axes
        for run in seed_runs(results, layout.TRAINING, entry, item.seeds):
            _draw_seed(axes, run)
        lines = textwrap.wrap(one_line(entry.title), 105 // columns, max_lines=2, placeholder="…")
        axes.set_title("\n".join(lines), fontsize=8.5, pad=3)
        axes.set(ylim=(0, 100), yticks=[0, 25, 50, 75, 100])
        axes.xaxis.set_major_locator(
            MaxNLocator(4, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
        )
        axes.grid(axis="y")
        leftmost, lowest = index % columns == 0, index + columns >= len(item.entries)
        axes.tick_params(labelleft=leftmost, labelbottom=lowest)
        axes.set(xlabel="Epoch" * (index // columns == rows - 1), ylabel="Accuracy (%)" * leftmost)
    handles = [Line2D([], [], **style) for style in (CLEAN, ROBUST, COLLAPSE)]
    legend_below(figure, handles, ["Clean", "Under PGD", "Collapse"])
    return figure


def _draw_seed(axes: Axes, run: Result) -> None:
    probes = 100 * run.rows.set_index("epoch")[["clean_accuracy", "robust_accuracy"]]
    marker = "." if len(probes) == 1 else ""
    axes.plot(probes.clean_accuracy, marker=marker, clip_on=False, **CLEAN)
    axes.plot(probes.robust_accuracy, marker=marker, clip_on=False, **ROBUST)
    if epoch := collapse_epoch(run):
        axes.plot(epoch, probes.robust_accuracy[epoch], clip_on=False, zorder=4, **COLLAPSE)


class Point(NamedTuple):
    """A method, with its values for each seed."""

    label: str
    seconds: list[float]
    accuracies: list[float]

    @property
    def centre(self) -> tuple[float, float]:
        return float(np.mean(self.seconds)), float(np.mean(self.accuracies))


def draw_cost(item: Item, results: Path) -> Figure:
    column = "sieve" if all_sieved(item, results) else "wong"
    points = [_point(entry, item.seeds, results, column) for entry in item.entries]
    points.sort(key=lambda point: -point.centre[1])
    # Networks with no robustness get an axis of their own, or the others would be one blot.
    strong = sum(point.centre[1] >= points[0].centre[1] / 2 for point in points)
    groups = [group for group in (points[:strong], points[strong:]) if group]
    heights = [max(0.2 * len(group), 0.5) for group in groups]
    figure = Figure(figsize=(WIDTH, max(sum(heights) + 0.6, 2.2)), layout="constrained")
    panels = figure.subplots(len(groups), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, group in zip(panels, groups, strict=True):
        _draw_points(axes, group)
    slowest = max(max(point.seconds) for point in points)
    panels[-1].set(xlabel="Seconds of training", xlim=(0, 1.05 * slowest or None))
    figure.supylabel(f"Accuracy under {'Sieve' if column == 'sieve' else 'PGD'} (%)", fontsize=9)
    return figure


def _point(entry: Entry, seeds: tuple[int, ...], results: Path, column: str) -> Point:
    trained = seed_runs(results, layout.TRAINING, entry, seeds)
    checks = seed_runs(results, layout.ROBUSTNESS, entry, seeds)
    dagger = "†" if seed_flags(seeds, trained, checks) else ""
    passes = trained[0].record.passes
    return Point(
        f"{shortened(entry.title, 30)}{dagger} ({passes:.3g} pass{'es' * (passes != 1)})",
        [run.record.seconds for run in trained],
        [accuracy(run.rows, column).value for run in checks],
    )


def _draw_points(axes: Axes, points: list[Point]) -> None:
    """Names stand in a column, in the order of the points, since many points nearly coincide."""
    for index, point in enumerate(points):
        style: dict[str, Any] = line_style(index) | {"linestyle": ""}
        axes.plot(point.seconds, point.accuracies, markerfacecolor="none", alpha=0.5, **style)
        axes.plot(*point.centre, markersize=5.5, zorder=4, **style)
        leader = {"arrowstyle": "-", "color": style["color"], "linewidth": 0.4, "alpha": 0.6}
        axes.annotate(
            point.label,
            point.centre,
            (1.05, 1 - (index + 0.5) / len(points)),
            textcoords="axes fraction",
            va="center",
            arrowprops=leader | {"relpos": (0, 0.5)},
        )
    low, high = axes.get_ylim()
    if low < 0:  # an accuracy cannot be negative, but a mark at zero needs room
        axes.set_ylim(-0.1 * max(high, 1), max(high, 1))

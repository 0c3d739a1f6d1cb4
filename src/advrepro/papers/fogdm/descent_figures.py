"""Figures 1 to 5, of descents on the toy problem, and Figure 8, of FOGDM's orders."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from advrepro.config.schema import Panel
from advrepro.core.text import significant
from advrepro.papers.fogdm.runs import ORDER_SWEEP, TOY, Toy
from advrepro.report.items import Item
from advrepro.report.style import BLUE, GREY, PALE, VERMILION, WIDTH
from advrepro.runs.results import Result

COLUMNS = 3
U1_LIMITS, U2_LIMITS = (-5.5, 1.5), (-3.0, 3.0)
DECADES = (-5, 3.5)  # of the distance plot
FAR = 1e6  # well outside either plot, and far below where the renderer's arithmetic overflows


def _descents(item: Item, results: Path) -> list[tuple[Panel, pd.DataFrame]]:
    run = Result(results, TOY)
    rows = run.rows[run.rows["item"] == item.name]
    panels = Toy.of(run.record).figures[item.name]
    return [(panel, rows[rows.panel == index]) for index, panel in enumerate(panels)]


def _ending(path: pd.DataFrame) -> str:
    finite = np.isfinite(path.u1) & np.isfinite(path.u2)
    if not finite.all():
        return f"overflows at step {path.step[~finite].iloc[0]}"
    return f"ends at ({significant(path.u1.iloc[-1])}, {significant(path.u2.iloc[-1])})"


def draw_descents(item: Item, results: Path) -> Figure:
    panels = _descents(item, results)
    bands = math.ceil(len(panels) / COLUMNS)
    figure = Figure(figsize=(WIDTH, 2.5 * bands), layout="constrained")
    grid = figure.add_gridspec(2 * bands, min(COLUMNS, len(panels)), height_ratios=[5, 3] * bands)
    for index, (panel, path) in enumerate(panels):
        band, column = divmod(index, COLUMNS)
        above, below = (figure.add_subplot(grid[2 * band + row, column]) for row in (0, 1))
        above.set_title(f"({chr(ord('a') + index)}) {_title(panel)}", parse_math=True)
        _draw_path(above, path)
        _draw_distances(below, path)
        if column == 0:
            above.set_ylabel("$u_2$", parse_math=True)
            below.set_ylabel("$|u_1|$, $|u_2|$", parse_math=True)
        if index == 0:
            legend = below.legend(ncols=2, loc="upper right", borderpad=0, borderaxespad=0)
            for label in legend.get_texts():
                label.set_parse_math(True)
    return figure


def _title(panel: Panel) -> str:
    order = rf"$\alpha$ = {panel.order:g}, " if panel.rule == "fogdm" else ""
    return rf"{panel.rule.upper()}, {order}$\eta$ = {panel.rate:g}"


def _draw_path(axes: Axes, path: pd.DataFrame) -> None:
    u1, u2 = np.meshgrid(np.linspace(*U1_LIMITS, 80), np.linspace(*U2_LIMITS, 80))
    levels = np.arange(0.4, 5, 0.55) ** 2
    axes.contour(u1, u2, 0.1 * u1**2 + 2 * u2**2, levels, colors=PALE, linewidths=0.5)
    points = path[["u1", "u2"]].clip(-FAR, FAR).to_numpy()
    axes.plot(*points.T, "o-", color=BLUE, markersize=2, linewidth=0.7)
    axes.plot(*points[0], "o", color=BLUE, markerfacecolor="white", markersize=4.5)
    axes.plot(0, 0, "+", color="black", markersize=7, markeredgewidth=0.8)
    axes.set(xlim=U1_LIMITS, ylim=U2_LIMITS, xticks=[-4, -2, 0], yticks=[-2, 0, 2])
    axes.set_xlabel("$u_1$", parse_math=True, labelpad=0)
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 1.2}
    style: dict[str, Any] = {"ha": "right", "va": "top", "fontsize": 8.5, "color": GREY}
    axes.text(0.98, 0.97, _ending(path), transform=axes.transAxes, bbox=backing, **style)


def _draw_distances(axes: Axes, path: pd.DataFrame) -> None:
    for column, colour, dash in (("u1", BLUE, "-"), ("u2", VERMILION, "--")):
        decades = np.log10(path[column].abs().clip(1 / FAR**2, FAR**2))
        axes.plot(path.step, decades, dash, color=colour, label=f"$|u_{column[1]}|$")
    ticks = (-4, -2, 0, 2)
    axes.set_yticks(ticks, [f"$10^{{{tick}}}$" for tick in ticks], parse_math=True)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.set(xlim=(0, path.step.max()), ylim=DECADES)
    axes.set_xlabel("Step", labelpad=1)


def draw_sweep(_: Item, results: Path) -> Figure:
    rows = Result(results, ORDER_SWEEP).rows.sort_values("order")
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

"""The first paper's attacks once they are corrected, and at equal budgets."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator

from advrepro.analysis.intervals import bootstrap
from advrepro.analysis.metrics import distances
from advrepro.papers.audit.attack_tables import budgets_of, three_ways, tuned_runs
from advrepro.papers.overview.captions import short_title
from advrepro.report.items import Item
from advrepro.report.style import GREY, WIDTH, legend_below, line_style

REFERENCE = "cw"


def _panels(item: Item, results: Path, figure: Figure) -> Iterator[tuple[Item, Axes]]:
    for part, axes in zip(
        item.parts, figure.subplots(1, len(item.parts), squeeze=False)[0], strict=True
    ):
        axes.set_title(short_title(part, results))
        yield part, axes


def _styles(item: Item) -> tuple[dict[str, dict[str, Any]], dict[str, str]]:
    """By method, in the order that both figures share."""
    titles = {key: title for part in item.parts for key, title in part.titles.items()}
    return {key: line_style(index) for index, key in enumerate(titles)}, titles


def draw_corrections(item: Item, results: Path) -> Figure:
    figure, (styles, titles) = Figure(figsize=(WIDTH, 2.5), layout="constrained"), _styles(item)
    for part, axes in _panels(item, results, figure):
        points = {
            (line.entry.method, line.key["way"]): [
                line.estimates[x].value for x in ("arr", "accuracy")
            ]
            for line in three_ways(part, results)
        }
        for method in part.titles:
            style, ends = (
                styles[method] | {"linestyle": ""},
                (points[method, x] for x in ("coded", "corrected")),
            )
            coded, corrected = map(tuple, ends)
            axes.plot(*coded, markerfacecolor="white", markersize=5.5, clip_on=False, **style)
            axes.plot(*corrected, markersize=5.5, clip_on=False, **style)
            arrow = {
                "arrowstyle": "-|>",
                "color": style["color"],
                "linewidth": 0.8,
                "shrinkA": 4,
                "shrinkB": 4,
            }
            axes.annotate("", corrected, coded, arrowprops=arrow)
        axes.set(
            xlabel="Mean relative change (arr)",
            ylabel="Accuracy left (%)",
            xlim=(0, None),
            ylim=(0, None),
        )
        axes.grid()
    handles = [Line2D([], [], **style | {"linestyle": ""}) for style in styles.values()]
    legend_below(figure, handles, titles.values())
    return figure


def draw_ratios(item: Item, results: Path) -> Figure:
    figure, (styles, titles) = Figure(figsize=(WIDTH, 2.6), layout="constrained"), _styles(item)
    for part, axes in _panels(item, results, figure):
        runs = dict(zip(part.titles, tuned_runs(part, results)[1], strict=True))
        budgets = budgets_of(runs[REFERENCE])
        found = {
            method: [distances(run.rows[run.rows.budget == budget]) for budget in budgets]
            for method, run in runs.items()
        }
        for method in (method for method in found if method != REFERENCE):
            pairs = zip(found[method], found[REFERENCE], strict=True)
            ratios = np.array([bootstrap(_median_ratio, *pair)[:3] for pair in pairs], float)
            value, low, high = np.where(np.isfinite(ratios) & (ratios > 0), ratios, np.nan).T
            axes.plot(budgets, value, **styles[method])
            axes.fill_between(
                budgets, low, high, color=styles[method]["color"], alpha=0.13, linewidth=0
            )
        axes.axhline(1, color=GREY, linewidth=0.9)
        axes.set(
            xscale="log", yscale="log", xlabel="Budget of gradients", ylabel="Median L2 over CW’s"
        )
        axes.set_xticks(budgets, [f"{budget:,}" for budget in budgets])
        narrow = np.divide(*axes.get_ylim()[::-1]) < 6
        axes.yaxis.set_major_locator(
            LogLocator(subs=(1, 1.25, 1.5, 2, 3, 5, 6, 8) if narrow else (1, 3))
        )
        axes.yaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
        axes.grid(axis="y")
    others = [method for method in titles if method != REFERENCE]
    legend_below(
        figure, [Line2D([], [], **styles[x]) for x in others], map(titles.__getitem__, others)
    )
    return figure


def _median_ratio(ours: np.ndarray, theirs: np.ndarray) -> float:
    return np.median(ours) / np.median(theirs)

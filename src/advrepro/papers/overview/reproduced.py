"""Each entry of the papers' tables: our number against theirs."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from advrepro.analysis.published import read_published
from advrepro.core.installation import WORKFLOW
from advrepro.core.text import shortened
from advrepro.papers.overview.captions import short_title
from advrepro.report.items import Item
from advrepro.report.style import BLUE, GREY, WIDTH
from advrepro.report.tabulate import tabulate

# The numbers to which a setting was fitted. MIRP's three steps were inferred from the times.
FITTED = {("mnist", "fogdm", "accuracy"), ("mnist", "fogdm", "arr"), ("pets", "fogdm", "arr")}
UNFITTED_TRAINING = ("fgsm", "pgd")
PANELS = {
    "accuracy": "Accuracy under attack,\nours − published (points)",
    "arr": "Relative change (arr),\nours ÷ published",
    "seconds": "Time over the slowest’s,\nours ÷ published",
}


def draw_reproduced(item: Item, results: Path) -> Figure:
    table = _beside_published(item, results)
    lines = list(dict.fromkeys(zip(table.data_title, table.experiment, table.title, strict=True)))
    labels: list[tuple[str, bool]] = []  # and whether it heads a group
    heights = {}
    for number, (data, experiment, title) in enumerate(lines):
        if number == 0 or lines[number - 1][1] != experiment:
            labels.append((data, True))
        heights[experiment, title] = len(labels)
        labels.append((shortened(title, 28), False))
    table["height"] = [heights[key] for key in zip(table.experiment, table.title, strict=True)]

    figure = Figure(figsize=(WIDTH, 0.155 * len(labels) + 0.85), layout="constrained")
    panels = figure.subplots(1, len(PANELS), sharey=True, width_ratios=[1.5, 1, 1])
    for axes, (metric, title) in zip(panels, PANELS.items(), strict=True):
        _draw_panel(axes, table[table.metric == metric], as_ratio=metric != "accuracy")
        axes.set_title(title, fontsize=9)
    panels[0].set_yticks(range(len(labels)), [text for text, _ in labels])
    panels[0].set_ylim(max(len(labels), 1) - 0.4, -0.6)
    for label, (_, heads) in zip(panels[0].get_yticklabels(), labels, strict=True):
        label.set_fontweight("bold" if heads else "normal")
    return figure


def _beside_published(item: Item, results: Path) -> pd.DataFrame:
    published = read_published(WORKFLOW / "paper/published.csv")
    tables = [
        tabulate(part, results, published).assign(
            experiment=part.experiment,
            data_title=short_title(part, results),
            title=lambda rows, part=part: rows.method.map(part.titles),  # type: ignore[misc]
            trained=bool(part.seeds),
        )
        for part in item.parts
    ]
    table = pd.concat(tables).drop_duplicates(["experiment", "method", "metric"])
    table = table[table.metric.isin(PANELS) & table.published.notna()].reset_index(drop=True)
    times = table.metric == "seconds"
    slowest = table[times].groupby("experiment").published.idxmax()
    reference = table.loc[slowest].set_index("experiment")
    for column in ("value", "published"):
        table.loc[times, column] /= table.experiment[times].map(reference[column])
    table.loc[times, ["low", "high"]] = np.nan
    return table.drop(index=slowest.tolist()).dropna(subset="value")


def _is_fitted(row: Any) -> bool:
    inferred_steps = row.trained and row.metric == "seconds" and row.method not in UNFITTED_TRAINING
    return inferred_steps or (row.experiment, row.method, row.metric) in FITTED


def _draw_panel(axes: Axes, table: pd.DataFrame, as_ratio: bool) -> None:
    ends = table[["value", "low", "high"]]
    ends = ends.div(table.published, axis=0) if as_ratio else ends.sub(table.published, axis=0)
    row: Any
    for row, (value, low, high) in zip(table.itertuples(), ends.to_numpy(), strict=True):
        axes.plot([low, high], [row.height] * 2, color=BLUE, linewidth=0.9)
        face = "white" if _is_fitted(row) else BLUE
        axes.plot(value, row.height, "o", color=BLUE, markerfacecolor=face, markersize=4.2)
    axes.axvline(int(as_ratio), color=GREY, linewidth=0.7, zorder=1)
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y")
    if as_ratio:
        ratios = ends.to_numpy()[ends.to_numpy() > 0]
        reach = 1.15 * np.maximum(ratios, 1 / ratios).max(initial=2)
        axes.set(xscale="log", xlim=(1 / reach, reach))
        tick = max(each for each in (2, 5, 10, 100, 1000) if each < reach)
        axes.set_xticks([1 / tick, 1, tick], [f"1/{tick}", "1", str(tick)])
        axes.minorticks_off()
    else:
        reach = 1.1 * ends.abs().fillna(0).to_numpy().max(initial=2)
        axes.set_xlim(-reach, reach)

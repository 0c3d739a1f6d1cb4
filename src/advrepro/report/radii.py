"""Accuracy against the radius, with a panel for each attack and a line for each network."""

import math
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from advrepro.core.text import pixels, shortened
from advrepro.report.experiment import attack_runs, over_runs
from advrepro.report.items import Item
from advrepro.report.style import WIDTH, legend_below, line_style
from advrepro.runs.kinds import Attack

COLUMNS = 2
MOST_TICKS = 7


def draw_radii(item: Item, results: Path) -> Figure:
    panels: dict[str, list[str]] = {}
    for key in item.attacks:
        attack = Attack.of(attack_runs(item, item.entries[0], key, results)[0].record).attack
        rest = attack.model_dump_json(exclude={"radius", "step_size"}, warnings=False)
        panels.setdefault(rest, []).append(key)
    rows, columns = math.ceil(len(panels) / COLUMNS), min(len(panels), COLUMNS)
    figure = Figure(figsize=(WIDTH, 2.2 * rows), layout="constrained")
    for index, keys in enumerate(panels.values(), 1):
        _draw_panel(figure.add_subplot(rows, columns, index), item, keys, results)
    handles = [Line2D([], [], **line_style(index)) for index in range(len(item.entries))]
    legend_below(figure, handles, (entry.title for entry in item.entries))
    return figure


def _draw_panel(axes: Axes, item: Item, keys: list[str], results: Path) -> None:
    for index, entry in enumerate(item.entries):
        each = [attack_runs(item, entry, key, results) for key in keys]
        attacks = [dict(Attack.of(runs[0].record).attack) for runs in each]
        points = {0.0: over_runs("clean_accuracy", each[0])}
        points |= {
            x["radius"]: over_runs("accuracy", runs) for x, runs in zip(attacks, each, strict=True)
        }
        radii, style = sorted(points), line_style(index)
        values, lows, highs, _ = zip(*map(points.__getitem__, radii), strict=True)
        axes.fill_between(radii, lows, highs, color=style["color"], alpha=0.15, linewidth=0)
        axes.plot(radii, values, clip_on=False, **style)
    if attacks[0].get("norm", "linf") == "linf" and len(radii) <= MOST_TICKS:
        # A radius that is close to the next would print over it.
        ticks = [
            x
            for x, after in zip(radii, [*radii[1:], math.inf], strict=True)
            if after - x > radii[-1] / 10
        ]
        axes.set_xticks(ticks, [pixels(radius) if radius else "0" for radius in ticks])
    axes.set_title(shortened(item.attacks[keys[0]].partition(", radius ")[0], 50))
    axes.set(xlabel="Radius", ylabel="Accuracy (%)", xlim=(0, radii[-1]), ylim=(0, 100))
    axes.grid(axis="y")

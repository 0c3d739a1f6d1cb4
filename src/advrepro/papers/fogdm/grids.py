"""Figures 6, 7 and 9: adversarial images beside their sources, with the difference amplified."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from advrepro.core.text import shortened
from advrepro.data.record import DataRecord
from advrepro.papers.fogdm.runs import ORDER_SWEEP
from advrepro.report.items import Item
from advrepro.report.measures import first_runs
from advrepro.report.style import GREY, PALE, VERMILION, WIDTH
from advrepro.runs import layout
from advrepro.runs.results import Result

Array = NDArray[Any]

GAP, LINE, LARGEST = 0.05, 0.17, 1.3  # inches: between tiles, of a line of text, of a tile
CHARACTER = 0.058  # inches: a generous mean width, for cutting a name to fit
MOST_STACKED = 3  # with more sources than this, differences go beside the images to save height


@dataclass(frozen=True)
class Column:
    """What one attack, or one order, made of each source. Images are NCHW."""

    title: str
    source: Array
    label: Array
    clean: Array
    adversarial: Array
    predicted: Array

    @cached_property
    def factor(self) -> int:
        return amplification(self.adversarial - self.source)


def amplification(difference: Array) -> int:
    """The largest of 1, 2, 5, 10, ... that keeps all but 1 in 1,000 values within [-1, 1]."""
    size = float(np.quantile(np.abs(np.nan_to_num(difference)), 0.999))
    factors = (lead * 10**power for power in range(6) for lead in (1, 2, 5))
    return max((factor for factor in factors if 0 < factor * size <= 1), default=1)


def as_picture(image: Array) -> Array:
    """A CHW image as RGB on a fixed [0, 1] scale, so that no offset is hidden."""
    channels_last = np.clip(np.nan_to_num(image), 0, 1).transpose(1, 2, 0)
    return np.broadcast_to(channels_last, (*image.shape[1:], 3))


def as_difference(difference: Array) -> Array:
    """[-1, 1] as RGB: blue to red through white for one channel, about mid-grey for three."""
    picture = as_picture((1 + difference) / 2)
    return colormaps["RdBu_r"](picture[..., 0])[..., :3] if len(difference) == 1 else picture


def draw_attacks(item: Item, results: Path) -> Figure:
    runs = first_runs(item, results, layout.ATTACK)
    columns = [
        Column(entry.title, **run.pictures) for entry, run in zip(item.entries, runs, strict=True)
    ]
    return _draw_grid(columns, runs[0].data)


def draw_orders(_: Item, results: Path) -> Figure:
    run = Result(results, ORDER_SWEEP)
    columns = [
        Column(f"α = {order:g}", **{name: array[[row]] for name, array in run.pictures.items()})
        for row, order in enumerate(run.rows.order)
        if run.rows.drawn[row]
    ]
    return _draw_grid(columns, run.data)


@dataclass(frozen=True)
class _Sheet:
    """One axes, in inches from the top left: an axes for each tile would take seconds to draw."""

    axes: Axes
    side: float
    data: DataRecord

    def text(self, left: float, top: float, text: str, tiles: int = 1, **style: Any) -> None:
        width = tiles * (self.side + GAP) - GAP
        line = shortened(text, int((width + GAP) / CHARACTER))
        self.axes.text(left + width / 2, top + LINE / 2, line, ha="center", va="center", **style)

    def tile(self, left: float, top: float, picture: Array) -> None:
        extent = (left, left + self.side, top + self.side, top)
        self.axes.imshow(picture, extent=extent, interpolation="none")
        frame = Rectangle((left, top), self.side, self.side, fill=False, color=PALE, linewidth=0.4)
        self.axes.add_artist(frame)

    def image(self, left: float, top: float, image: Array, answer: str, right: bool) -> None:
        self.tile(left, top, as_picture(image))
        style: dict[str, Any] = {"color": GREY} if right else {"color": VERMILION, "weight": "bold"}
        self.text(left, top + self.side, answer, fontsize=8.5, **style)


def _draw_grid(columns: list[Column], data: DataRecord) -> Figure:
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    height = _fill(axes, columns, data)
    axes.set(xlim=(0, WIDTH), ylim=(height, 0))
    figure.set_size_inches(WIDTH, height)
    return figure


def _fill(axes: Axes, columns: list[Column], data: DataRecord) -> float:
    """Draw the columns in as many bands as they need, and return the height used."""
    beside = len(columns[0].source) > MOST_STACKED
    bands = list(_even_parts(columns, most=6 if beside else 8))
    tiles = 1 + len(bands[0]) * (2 if beside else 1)
    side = min(WIDTH / tiles - GAP, LARGEST)
    sheet = _Sheet(axes, side, data)
    left = (WIDTH - tiles * (side + GAP) + GAP) / 2
    top = 0.0
    for band in bands:
        top = _draw_band(sheet, band, left, top, beside)
    return top


def _even_parts(columns: list[Column], most: int) -> Iterator[list[Column]]:
    size = math.ceil(len(columns) / math.ceil(len(columns) / most))
    return (columns[start : start + size] for start in range(0, len(columns), size))


def _draw_band(sheet: _Sheet, band: list[Column], left: float, top: float, beside: bool) -> float:
    pitch, row_height = sheet.side + GAP, sheet.side + LINE + GAP / 2
    tiles = 2 if beside else 1
    across, down = (sheet.side + GAP / 4, 0.0) if beside else (0.0, row_height)
    lefts = [left + pitch * (1 + tiles * index) for index in range(len(band))]
    first = band[0]
    sheet.text(left, top, "Source", fontsize=9.5)
    for column, start in zip(band, lefts, strict=True):
        sheet.text(start, top, column.title, tiles, fontsize=9.5)
    top += LINE + GAP / 2
    for row, (source, label) in enumerate(zip(first.source, first.label, strict=True)):
        clean, truth = map(sheet.data.class_name, (first.clean[row], label))
        answer = clean if clean == truth else f"{clean}, not {truth}"
        sheet.image(left, top, source, answer, right=clean == truth)
        for column, start in zip(band, lefts, strict=True):
            image, predicted = column.adversarial[row], column.predicted[row]
            sheet.image(
                start, top, image, sheet.data.class_name(predicted), right=predicted == label
            )
            sheet.tile(start + across, top + down, as_difference(column.factor * (image - source)))
            below = top + down + sheet.side
            sheet.text(start + across, below, f"×{column.factor:,}", fontsize=8.5, color=GREY)
        top += down + row_height
    return top

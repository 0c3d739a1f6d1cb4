"""A table's numbers laid out for reading. The report and the LaTeX file both print this."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

from advrepro import layout
from advrepro.analysis.items import Item
from advrepro.report.text import fixed, listed

# Each group of columns: its heading, its metric and, if the paper gives that metric, its decimals.
Group = tuple[str, str, int | None]
ATTACK_GROUPS: list[Group] = [
    ("Accuracy (%)", "accuracy", 1),
    ("arr", "arr", 3),
    ("Seconds", "seconds", 2),
    ("Passes", "passes", None),
]
TRAINING_GROUPS: list[Group] = [
    ("Clean (%)", "clean_accuracy", None),
    ("Wong’s rule (%)", "accuracy", 2),
    ("Strict (%)", "accuracy_strict", None),
    ("Seconds", "seconds", 0),
    ("Passes", "passes", None),
]
INTERVALS = {
    "wilson": "Wilson intervals over images for accuracies",
    "t_images": "t intervals over images for arr",
    "t_seeds": "t intervals over the training seeds",
}


@dataclass(frozen=True)
class Cell:
    value: str
    interval: str = ""


@dataclass(frozen=True)
class Row:
    title: str
    cells: list[Cell]
    flags: str


@dataclass(frozen=True)
class Display:
    groups: list[tuple[str, int]]  # a heading, and the number of columns under it
    columns: list[str]  # "Published" or "Ours"
    rows: list[Row]
    intervals: str  # a sentence that says which kind is shown


def formatted(metric: str, value: float) -> str:
    """One of our numbers, to as many decimals as its metric and size deserve."""
    if metric == "arr":
        return fixed(value, 4 if 0 < value < 0.01 else 3)
    if metric == "seconds":
        return fixed(value, 2 if value < 10 else 1 if value < 100 else 0)
    return fixed(value, 1).removesuffix(".0") if metric == "passes" else fixed(value, 1)


def display(item: Item, table: pd.DataFrame) -> Display:
    groups = ATTACK_GROUPS if item.name in layout.ATTACK_ITEMS else TRAINING_GROUPS
    numbers = {(row["method"], row["metric"]): row for row in table.to_dict("records")}
    rows = [
        Row(
            title,
            [
                cell
                for _, metric, decimals in groups
                for cell in _cells(numbers[method, metric], decimals)
            ],
            numbers[method, "accuracy"]["flags"],
        )
        for method, title in item.titles.items()
    ]
    under = [["Ours"] if decimals is None else ["Published", "Ours"] for *_, decimals in groups]
    kinds = [text for kind, text in INTERVALS.items() if kind in set(table.interval)]
    return Display(
        groups=[(group[0], len(columns)) for group, columns in zip(groups, under, strict=True)],
        columns=[column for columns in under for column in columns],
        rows=rows,
        intervals=f"Brackets hold 95% {listed(kinds)}.",
    )


def _cells(number: dict[Any, Any], published_decimals: int | None) -> list[Cell]:
    value, low, high = (
        formatted(number["metric"], number[key]) for key in ("value", "low", "high")
    )
    ours = Cell(value, "" if math.isnan(number["low"]) else f"[{low}, {high}]")
    if published_decimals is None:
        return [ours]
    return [Cell(fixed(number["published"], published_decimals)), ours]

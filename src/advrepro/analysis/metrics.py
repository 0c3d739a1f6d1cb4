"""What each metric of an attack means: which images count, and how they become one number.

The tables and the claims both read it here.
"""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

import pandas as pd

from advrepro.analysis import intervals
from advrepro.analysis.intervals import Estimate

Values: TypeAlias = "pd.Series[float]"
Summary = Literal["share", "mean", "signed_mean", "median"]


class Metric(NamedTuple):
    values: Callable[[pd.DataFrame], Values]  # one for each image that counts
    summary: Summary
    decimals: int | None = None  # in the ledger; none for three significant digits
    most: float = math.inf  # where an interval is cut


def correct(rows: pd.DataFrame) -> pd.DataFrame:
    """The images that were right to begin with."""
    return rows[rows.clean == rows.label]


def fooled(rows: pd.DataFrame) -> pd.DataFrame:
    return correct(rows[rows.predicted != rows.label])


def distances(rows: pd.DataFrame, column: str = "l2") -> Values:
    """For each image that was right to begin with, the change that fooled it, or infinity."""
    kept = correct(rows)
    return kept[column].where(kept.predicted != kept.label, math.inf)


def _right(column: str) -> Callable[[pd.DataFrame], Values]:
    return lambda rows: 100.0 * (rows[column] == rows.label)


def _wrong(rows: pd.DataFrame, column: str) -> Values:
    return 100.0 * (rows[column] != rows.label)


def _on_target(rows: pd.DataFrame) -> Values:
    return 100.0 * (rows.predicted == rows.target)[rows.target != rows.label]


def _per_cent(column: str) -> Metric:
    return Metric(lambda rows: 100 * rows[column], "mean", 1, most=100)


METRICS = {
    # Of all the attacked images, as the first paper counts.
    "accuracy": Metric(_right("predicted"), "share", 1),
    "clean_accuracy": Metric(_right("clean"), "share", 2),
    "misclassified": Metric(lambda rows: _wrong(rows, "predicted"), "share", 1),
    "misclassified_rounded": Metric(lambda rows: _wrong(rows, "rounded"), "share", 1),
    "arr": Metric(lambda rows: rows.relative, "mean"),
    "median_psnr": Metric(lambda rows: rows.psnr, "median", 1),
    "median_ssim": Metric(lambda rows: rows.ssim, "median", 3),
    "linf": Metric(lambda rows: rows.linf, "median"),
    "outside": _per_cent("outside"),
    "background": _per_cent("background"),
    "on_target": Metric(_on_target, "share", 1),  # but those whose target is their label
    # Of those that were right to begin with.
    "success": Metric(lambda rows: _wrong(correct(rows), "predicted"), "share", 1),
    "success_rounded": Metric(lambda rows: _wrong(correct(rows), "rounded"), "share", 1),
    "median_l2": Metric(distances, "median"),
    "median_arr": Metric(lambda rows: distances(rows, "relative"), "median"),
    # Of those that the attack then fooled.
    "arr_successes": Metric(lambda rows: fooled(rows).relative, "mean"),
    "psnr": Metric(lambda rows: fooled(rows).psnr, "signed_mean", 1),
    "ssim": Metric(lambda rows: fooled(rows).ssim, "signed_mean", 3),
    # Of the study of FOGDM's orders.
    "apart_before": _per_cent("apart_before"),
    "apart_after": _per_cent("apart_after"),
    "apart_by_order": Metric(lambda x: 100 * x.apart_after[x.control_apart == 0], "mean", 1, 100),
    "control_apart": Metric(lambda rows: 100 * rows.control_apart, "share", 1),
    "gradient_norm": Metric(lambda rows: rows.gradient_norm, "median"),
}


def summarise(values: Values, summary: Summary, most: float = math.inf) -> Estimate:
    match summary:
        case "share":
            return intervals.percentage(values > 0) if len(values) else Estimate(math.nan)
        case "mean":
            return intervals.mean(values, "t_images", most)
        case "signed_mean":
            return intervals.signed_mean(values, "t_images")
        case "median":
            return intervals.median(values)


def estimate(name: str, rows: pd.DataFrame) -> Estimate:
    metric = METRICS[name]
    return summarise(metric.values(rows), metric.summary, metric.most)


def estimates(rows: pd.DataFrame, *names: str) -> dict[str, Estimate]:
    return {name: estimate(name, rows) for name in names}


def accuracy(rows: pd.DataFrame, column: str) -> Estimate:
    """By the answers in any column, such as those under one rule for restarts."""
    return summarise(_right(column)(rows), "share")

"""Which metrics each table prints, and under which headings."""

from typing import Any, NamedTuple

from advrepro.report.items import PAPER_TABLES
from advrepro.core.text import counted


class Group(NamedTuple):
    heading: str
    metric: str
    published: int | None = None  # the decimals of the paper's number, if it gives one
    interval: bool = True  # a table has no room for them all; the CSV has


ACCURACY, ARR = Group("Accuracy (%)", "accuracy", 1), Group("arr", "arr", 3)
CLEAN, PASSES = Group("Clean (%)", "clean_accuracy"), Group("Passes", "passes")
MEDIAN = Group("Median L2", "median_l2")
ATTACKS = [ACCURACY, ARR, Group("Seconds", "seconds", 2), PASSES]
TRAININGS = [
    CLEAN,
    Group("Wong’s rule (%)", "accuracy", 2),
    Group("Strict (%)", "accuracy_strict"),
    Group("Seconds", "seconds", 0),
    PASSES,
]
BUDGETS = [
    Group("Success (%)", "success"),
    Group("8-bit (%)", "success_rounded", interval=False),
    MEDIAN,
    Group("arr", "arr_successes", interval=False),
    Group("PSNR (dB)", "psnr", interval=False),
    Group("SSIM", "ssim", interval=False),
    PASSES,
]
GROUPS = dict.fromkeys(PAPER_TABLES, TRAININGS) | {
    "fogdm_table1": ATTACKS,
    "fogdm_table2": ATTACKS,
    "budgets": BUDGETS,
    "optimisers": BUDGETS,
    "ways": [ACCURACY, ARR, MEDIAN, PASSES],
    "retrained": [
        CLEAN._replace(interval=False),
        ACCURACY,
        Group("Lowest", "accuracy_lowest"),
        Group("Highest", "accuracy_highest"),
        ARR,
    ],
    "training": [
        CLEAN._replace(interval=False),
        Group("PGD (%)", "accuracy"),
        Group("Minus MIRP", "difference"),
        Group("Collapsed", "collapsed"),
        Group("Seconds", "seconds", interval=False),
        PASSES,
    ],
    "autoattack": [
        Group("PGD (%)", "pgd_accuracy", interval=False),
        Group("Minus MIRP", "pgd_difference"),
        Group("AutoAttack (%)", "autoattack_accuracy"),
        Group("Minus MIRP", "autoattack_difference"),
    ],
    "duel": [Group("Accuracy (%)", "attacked_accuracy"), Group("Minus PGD", "difference"), PASSES],
}
BANDS = {
    "way": {"coded": "As coded", "printed": "As printed", "corrected": "Corrected"},
    "attack": {
        "pgd": "Attacked by PGD",
        "momentum": "Attacked with momentum, at Dong et al.’s decay",
        "momentum_as_in_mirp": "Attacked with momentum, at MIRP’s step and decay",
    },
}


def band_of(key: str, value: Any) -> str:
    """The heading over the rows that have this value in the key column."""
    return f"Budget of {counted(value, 'gradient')}" if key == "budget" else BANDS[key][value]

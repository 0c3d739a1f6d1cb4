"""A quantity of a claim, as it is read off the runs."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from advrepro.analysis.metrics import Summary

STAND_IN = "stand-in data"
OTHER_DATA = "other data than the paper’s"
FEWER_IMAGES = "fewer images than the test needs"
LEAST_SEEDS = 3
FEWER_SEEDS = f"fewer than {LEAST_SEEDS} seeds"
OF_PETS = " of Pets"  # ends the departure of a run on enough of that dataset to decide some claims

# How the values become one number. A Summary is over images; `tally` is a mean over seeds with no
# interval.
Kind = Summary | Literal["seeds", "tally", "exact"]


class NotRunError(LookupError):
    """A quantity needs a run that was not planned, or is not finished."""


@dataclass(frozen=True)
class Measure:
    values: "pd.Series[float]"  # indexed by image or by seed
    kind: Kind
    decimals: int | None = None  # to print; none for three significant digits
    departures: tuple[str, ...] = ()  # why this is not the published experiment
    flags: tuple[str, ...] = ()  # what went wrong in it
    remark: str = ""
    most: float = math.inf  # where an interval is cut
    population: str = ""  # images pair only within one
    timed_on: frozenset[tuple[int, str]] = frozenset()  # each seed's hardware
    images: int = 0  # that were attacked

    @classmethod
    def exact(cls, value: float, departures: Iterable[str] = ()) -> "Measure":
        return cls(pd.Series([float(value)]), "exact", departures=tuple(departures))

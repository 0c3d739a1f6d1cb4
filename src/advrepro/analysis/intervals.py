"""95% intervals. scipy.special has the quantiles, and imports much faster than scipy.stats."""

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

UPPER_QUANTILE = 0.975


class Estimate(NamedTuple):
    value: float
    low: float = math.nan
    high: float = math.nan
    interval: Literal["", "wilson", "t_images", "t_seeds"] = ""


def percentage(hits: ArrayLike) -> Estimate:
    """The share of true values in per cent, with Wilson's score interval."""
    share, count = float(np.mean(np.asarray(hits))), np.size(hits)
    weight = float(ndtri(UPPER_QUANTILE)) ** 2 / count
    centre = (share + weight / 2) / (1 + weight)
    half = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    # At a share of 0 or 1, rounding would leave the value just outside its own interval.
    low = 0.0 if share == 0 else centre - half
    high = 1.0 if share == 1 else centre + half
    return Estimate(100 * share, 100 * low, 100 * high, "wilson")


def mean(
    values: ArrayLike, interval: Literal["t_images", "t_seeds"], most: float = math.inf
) -> Estimate:
    """The mean of values between 0 and `most`, with Student's t interval cut to that range."""
    sample = np.asarray(values, dtype=float)
    centre = float(sample.mean())
    if len(sample) < 2 or not math.isfinite(centre):
        return Estimate(centre)
    error = sample.std(ddof=1) / math.sqrt(len(sample))
    half = float(stdtrit(len(sample) - 1, UPPER_QUANTILE) * error)
    return Estimate(centre, max(centre - half, 0.0), min(centre + half, most), interval)


def over_seeds(estimates: list[Estimate], most: float = math.inf) -> Estimate:
    """One seed keeps its own interval; several give an interval over the seeds' values."""
    if len(estimates) == 1:
        return estimates[0]
    return mean([each.value for each in estimates], "t_seeds", most)

"""Equal effort: every attack is tuned by one search, with the same number of trials."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.stats import qmc, trim_mean
from torch import Tensor

from advrepro.attacks.evaluation import Outcome
from advrepro.config.audit import Range

Values = dict[str, float]
Position = NDArray[np.float64]  # each setting's place in its range, from 0 to 1
FIRST_REACH = 0.35  # of a local search's first trials, as a share of each range
TRIMMED = 0.15  # from each end, so an attack may give up on no more of the images than this


def shortfall(outcome: Outcome, sources: Tensor) -> float:
    """A steadier form of the median that the tables report: a trimmed mean of the log distances.

    A failure is as far away as white is from black.
    """
    distance = (outcome.adversarial - sources).flatten(1).norm(dim=1).clamp(min=1e-9)
    distance = distance.masked_fill(~outcome.fooled, math.sqrt(sources[0].numel()))
    attackable = distance[outcome.clean == outcome.labels]
    return float(trim_mean(attackable.log().cpu(), TRIMMED)) if len(attackable) else 0.0


def tune(
    score: Callable[[Values], float],
    ranges: Mapping[str, Range],
    trials: int,
    start: Values | None = None,
) -> Values:
    """The best of `start`, a spread over the ranges, and COBYQA's trials around the best so far."""
    if not ranges:
        return {}
    scores: dict[tuple[float, ...], float] = {}
    left = trials

    def trial(position: Position) -> float:
        nonlocal left
        left -= 1
        values = tuple(map(_value, ranges.values(), position.clip(0, 1)))
        if values not in scores:
            scores[values] = score(dict(zip(ranges, values, strict=True)))
        return scores[values]

    firsts = [np.array([_position(ranges[x], start[x]) for x in ranges])] if start else []
    firsts += [np.full(len(ranges), 0.5), *qmc.Halton(len(ranges), seed=0).random(trials // 3)]
    # A local search that settles early leaves its trials to the next best start.
    for first in sorted(firsts[:trials], key=trial):
        if left > 0:
            options = {"maxfev": left, "initial_tr_radius": FIRST_REACH, "final_tr_radius": 0.01}
            minimize(trial, first, method="COBYQA", bounds=[(0, 1)] * len(ranges), options=options)
    return dict(zip(ranges, min(scores, key=scores.__getitem__), strict=True))


def tune_afresh(
    score: Callable[[Values], float], ranges: Mapping[str, Range], trials: int, held: Values
) -> Values:
    """Half of the trials find a start among the settings that are not `held`.

    A search of all at once can miss a narrow valley, such as that of FOGDM's rate and order.
    """
    if not held or trials < 2:
        return tune(score, ranges, trials)
    free = {name: ends for name, ends in ranges.items() if name not in held}
    start = held | tune(lambda values: score(held | values), free, trials // 2)
    return tune(score, ranges, trials - trials // 2, start)


def _value(ends: Range, position: float) -> float:
    """On a log scale, and to three digits so that it can be typed. Whole ends give whole values."""
    low, high = ends
    value = low * (high / low) ** position
    if low % 1 == high % 1 == 0:
        return round(value)
    return min(max(float(f"{value:.3g}"), low), high)


def _position(ends: Range, value: float) -> float:
    low, high = ends
    return math.log(value / low, high / low)

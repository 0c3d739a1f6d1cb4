"""Equal effort: every attack is tuned by one search, with the same number of trials."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from torch import Tensor

from advrepro.attacks.evaluation import Outcome
from advrepro.config.audit import Range

Values = dict[str, float]
FIRST_REACH = 0.3  # of the search's first trials from the middle, as a share of each range


def shortfall(outcome: Outcome, sources: Tensor) -> float:
    """The log of the geometric mean of the relative distances, with a failure counted as 1."""
    change, size = (x.flatten(1).norm(dim=1) for x in (outcome.adversarial - sources, sources))
    relative = (change / size).nan_to_num(1.0).clamp(1e-9, 1).masked_fill(~outcome.fooled, 1)
    attackable = outcome.clean == outcome.labels
    return float(relative.log()[attackable].mean().nan_to_num(0.0))


def tune(score: Callable[[Values], float], ranges: Mapping[str, Range], trials: int) -> Values:
    """The values with the lowest score among those that COBYQA tries."""
    if not ranges:
        return {}
    scores: dict[tuple[float, ...], float] = {}

    def trial(position: NDArray[np.float64]) -> float:
        values = tuple(map(_value, ranges.values(), position.clip(0, 1)))
        if values not in scores:
            scores[values] = score(dict(zip(ranges, values, strict=True)))
        return scores[values]

    options = {"maxfev": trials, "initial_tr_radius": FIRST_REACH, "final_tr_radius": 0.003}
    middle = np.full(len(ranges), 0.5)
    minimize(trial, middle, method="COBYQA", bounds=[(0, 1)] * len(ranges), options=options)
    return dict(zip(ranges, min(scores, key=scores.__getitem__), strict=True))


def _value(ends: Range, position: float) -> float:
    """On a log scale, and to three digits so that it can be typed. Whole ends give whole values."""
    low, high = ends
    value = low * (high / low) ** position
    if low % 1 == high % 1 == 0:
        return round(value)
    return min(max(float(f"{value:.3g}"), low), high)

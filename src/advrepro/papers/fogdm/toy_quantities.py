"""Quantities of the toy problem, which are exact: they have no interval."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from advrepro.claims.measure import Measure, NotRunError
from advrepro.config.schema import Panel
from advrepro.papers.audit import SETTLED
from advrepro.papers.audit.runs import TOY_STUDY
from advrepro.papers.evidence import Evidence, rows_where
from advrepro.papers.fogdm.runs import TOY, Toy

# The paper's problem, stated here again so that the closed form owes nothing to the code it checks.
CURVATURE = np.array([0.2, 4.0])
START = np.array([-5.0, -2.0])
PAPERS_RATE = 0.01  # of Figure 3

Points = NDArray[np.float64]  # a row for the start and for each iterate


def _closed_form_error(points: Points, panel: Panel) -> float:
    """The largest relative gap from gradient descent's iterates."""
    exact = START * (1 - panel.rate * CURVATURE) ** np.arange(len(points))[:, None]
    return np.abs(points / exact - 1).max()


def _step_error(points: Points, panel: Panel) -> float:
    """The largest relative gap between a step and the rate, where the gradient is not zero."""
    steps = np.abs(np.diff(points, axis=0))[points[:-1] != 0]
    return np.abs(steps / panel.rate - 1).max()


def _swings(points: Points) -> Points:
    return np.ptp(points[-4:], axis=0)


def _two_cycle(_: Points, panel: Panel) -> float:
    """The amplitude at which a fractional step carries u2 to its own negative."""
    power = 1 / (panel.order - 1) if panel.order > 1 else math.nan
    return (panel.rate * CURVATURE[1] / 2) ** power / 2


def _panel_unevenness(points: Points, _: Panel) -> float:
    settled = np.abs(points) <= SETTLED * np.abs(START)
    times = settled.argmax(axis=0)
    return times.max() / times.min() if settled.any(axis=0).all() else math.inf


OF_PANEL: dict[str, Callable[[Points, Panel], float]] = {
    "closed_form_error": _closed_form_error,
    "step_error": _step_error,
    "swing_error": lambda points, panel: np.abs(_swings(points) / panel.rate - 1).max(),
    "swing": lambda points, _: _swings(points).max(),
    "amplitude": lambda points, _: _swings(points)[1] / 2,
    "two_cycle": _two_cycle,
    "unevenness": _panel_unevenness,
    "cycle_gap": lambda points, _: np.abs(points[-1] - points[-3:][0]).max(),
    "u1": lambda points, _: abs(points[-1, 0]),
    "u2": lambda points, _: abs(points[-1, 1]),
    "size": lambda points, _: np.abs(points[-1]).max(),
    "late_u1": lambda points, _: np.abs(points[-4:, 0]).max(),
    "peak": lambda points, _: np.abs(points).max(),
    "peak_u2": lambda points, _: np.abs(points[:, 1]).max(),
}


def figure(evidence: Evidence, metric: str, name: str) -> Measure:
    """A panel such as 3c. What is not a number has overflowed, and counts as infinite."""
    run = evidence.run(TOY)
    item, number = f"fogdm_figure{name[0]}", "abc".index(name[1])
    rows = run.rows[(run.rows["item"] == item) & (run.rows.panel == number)]
    if rows.empty:
        raise NotRunError(f"Figure {name}")
    points = rows[["u1", "u2"]].fillna(math.inf).to_numpy()
    with np.errstate(all="ignore"):
        value = OF_PANEL[metric](points, Toy.of(run.record).figures[item][number])
    # Past twelve decimals lies rounding error, which differs from machine to machine.
    return Measure.exact(round(float(value), 12), evidence.reference.panel(run, item, number))


def _at_papers_rate(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[np.isclose(rows.rate, PAPERS_RATE, rtol=1e-9)]


def _unevenness(rows: pd.DataFrame, _: str) -> float:
    times = _at_papers_rate(rows)[["settle_u1", "settle_u2"]]
    return (times.max(axis=1) / times.min(axis=1)).fillna(math.inf).min()


# Where a rule was run at several orders, each of these gives its best.
OF_DESCENTS: dict[str, Callable[[pd.DataFrame, str], float]] = {
    "tuned_steps": lambda rows, level: rows[f"steps_{level}"].min(),
    "steps": lambda rows, level: _at_papers_rate(rows)[f"steps_{level}"].min(),
    "steps_at": lambda rows, order: _at_papers_rate(rows[rows.order == float(order)])[
        "steps_1e-2"
    ].min(),
    "stable": lambda rows, _: 100 * rows.groupby("order").bounded.mean().max(),
    "unevenness": _unevenness,
    "size_at_20": lambda rows, order: _at_papers_rate(
        rows[rows.order == float(order)]
    ).size_at_20.min(),
}


def descents(evidence: Evidence, metric: str, rule: str) -> Measure:
    """One rule in the audit's sweep of rates, which has no setting that a config could change."""
    name, _, argument = metric.partition("=")
    rows = rows_where(evidence.run(TOY_STUDY), "rule", rule)
    return Measure.exact(OF_DESCENTS[name](rows, argument))

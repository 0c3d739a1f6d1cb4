import math

import numpy as np
import pytest
from scipy import stats

from advrepro.analysis.intervals import Estimate, mean, over_seeds, percentage


@pytest.mark.parametrize(
    ("hits", "count"), [(0, 1), (1, 1), (0, 300), (300, 300), (13, 1000), (5059, 10000)]
)
def test_percentage_has_scipys_wilson_interval(hits, count):
    expected = stats.binomtest(hits, count).proportion_ci(method="wilson")
    found = percentage(np.arange(count) < hits)
    assert found[:3] == pytest.approx((100 * hits / count, 100 * expected.low, 100 * expected.high))
    assert 0 <= found.low <= found.value <= found.high <= 100


@pytest.mark.parametrize("count", [2, 3, 1000])
def test_mean_has_scipys_t_interval(count):
    values = np.random.default_rng(0).normal(50, 1, count)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert mean(values, "t_images")[:3] == pytest.approx((values.mean(), *expected))


@pytest.mark.parametrize("values", [[0.3], [0.3, math.inf], [0.3, math.nan]])
def test_mean_without_a_spread_has_no_interval(values):
    found = mean(values, "t_images")
    assert math.isnan(found.low) and math.isnan(found.high) and found.interval == ""


def test_one_seed_keeps_its_interval_over_images():
    only = percentage([True, False])
    assert over_seeds([only]) == only


def test_interval_over_seeds_stays_within_the_possible():
    assert over_seeds([Estimate(0), Estimate(50)], most=100) == (25, 0, 100, "t_seeds")

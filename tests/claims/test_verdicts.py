"""Each kind of test gives each verdict that it should, and says so."""

import math

import pytest
from claims.faithful_runs import CLAIMS, PUBLISHED
from pydantic import ValidationError

from advrepro.analysis.intervals import Estimate
from advrepro.claims.claim import Check, Claim
from advrepro.claims.ledger import decide
from advrepro.claims.readings import Reading, published_value
from advrepro.claims.verdicts import findings

INF = math.inf
ACCURACY = "accuracy trained cifar10 mirp"  # published as 50.59


def reading(value, low=None, high=None, departures=()):
    estimate = Estimate(value) if low is None else Estimate(value, low, high, "t_seeds")
    return Reading(estimate, 2, departures, (), "")


def row(checks, readings, **fields):
    claim = Claim(id=1, group="training", claim="A claim.", checks=checks, **fields)
    return decide(claim, lambda comparison: readings[comparison.first], PUBLISHED)


@pytest.mark.parametrize(
    ("test", "numbers", "verdict", "rule"),
    [
        ({"near": "published", "within": 1.5}, (52.0, 40, 60), "holds", "within 1.5 of the publ"),
        ({"near": "published", "within": 1.5}, (52.2, 40, 60), "fails", "within 1.5 of the publ"),
        ({"near": "published", "within": 0}, (100 * (5059 / 10000),), "holds", "exactly the publ"),
        ({"near": "published", "within": 0}, (50.6,), "fails", "exactly the published"),
        ({"near": 10, "within_share": 0.3}, (12.9,), "holds", "within 30% of 10"),
        ({"near": 10, "within_share": 0.3}, (6.9,), "fails", "within 30% of 10"),
        ({"near": 10, "within_factor": 2}, (19,), "holds", "within a factor of 2 of 10"),
        ({"near": 10, "within_factor": 2}, (4.9,), "fails", "within a factor of 2 of 10"),
        ({"between": (8, 12)}, (8,), "holds", "from 8 to 12"),
        ({"between": (8, 12)}, (12.1,), "fails", "from 8 to 12"),
        ({"between": (8, 12)}, (math.nan,), "inconclusive", "from 8 to 12"),
        ({"at_least": 0}, (0,), "holds", "at least 0"),
        ({"at_least": 35}, (34, 30, 40), "fails", "at least 35"),
        ({"at_most": 1e-10}, (1e-10,), "holds", "at most 10⁻¹⁰"),
        ({"at_most": 1e6}, (INF,), "fails", "at most 10⁶"),
        ({"more_than": 0}, (1,), "holds", "more than 0"),
        ({"more_than": 0}, (0,), "fails", "more than 0"),
        ({"less_than": INF}, (1e300,), "holds", "finite"),
        ({"less_than": INF}, (INF,), "fails", "finite"),
        ({"above": 0}, (1, 0.1, 2), "holds", "interval above 0"),
        ({"above": 0}, (1, 0, 2), "inconclusive", "interval above 0"),
        ({"above": 0}, (1,), "inconclusive", "interval above 0"),
        ({"above": 0}, (-1, -2, -0.1), "fails", "interval above 0"),
        ({"below": 1}, (0.5, 0.4, 0.9), "holds", "interval below 1"),
        ({"below": 1}, (2, 0.9, INF), "inconclusive", "interval below 1"),
        ({"below": 1}, (INF, INF, INF), "fails", "interval below 1"),
        ({"equivalent": 1}, (0.2, -0.5, 0.9), "holds", "interval within ±1"),
        ({"equivalent": 1}, (0, -3, 3), "inconclusive", "interval within ±1"),
        ({"equivalent": 1}, (-2, -3, -1.1), "fails", "interval within ±1"),
    ],
)
def test_a_number_gets_its_verdict(test, numbers, verdict, rule):
    check = {"label": "X", "of": ACCURACY} | test
    found = row([check], {ACCURACY: reading(*numbers)})
    assert found["verdict"] == verdict
    assert found["rule"].startswith(f"X: {rule}")

    calibrated = row([check | {"calibrated": "Chosen."}], {ACCURACY: reading(*numbers)})
    assert calibrated["verdict"] == verdict.replace("holds", "calibrated")
    assert (calibrated["reason"] == "Chosen.") == (verdict == "holds")

    doubted = row([check], {ACCURACY: reading(*numbers, departures=("fewer than 3 seeds",))})
    assert (doubted["verdict"], doubted["measured"]) == ("not tested", found["measured"])
    assert doubted["reason"] == "The runs used fewer than 3 seeds."


@pytest.mark.parametrize(
    ("step", "verdict"),
    [((0, 0, 0), "holds"), ((-1, -3, 1), "inconclusive"), ((-2, -3, -1), "fails")],
)
def test_an_order_is_judged_step_by_step(step, verdict):
    check = Check(label="X", of="arr table pets *", each={x: x for x in "abc"}, rising=True)
    steps = {("b", "a"): reading(1, 0.5, 2), ("c", "b"): reading(*step)}
    found = findings(check, lambda each: steps[each.first[-1], each.second[-1]], {})
    assert {each.name: each.verdict for each in found} == {"a ≤ b": "holds", "b ≤ c": verdict}


MET, OPEN, MISSED = reading(2, 1, 3), reading(1, -1, 3), reading(-2, -3, -1)
DOUBTED = reading(-2, -3, -1, ("stand-in data", "an altered recipe"))


@pytest.mark.parametrize(
    ("pair", "verdict", "reason"),
    [
        ((MET, MET), "holds", ""),
        (
            (MET, OPEN),
            "inconclusive",
            "Meets 1 of 2 comparisons. Too uncertain to decide: X, for b.",
        ),
        ((MET, MISSED), "fails", "Meets 1 of 2 comparisons. Misses: X, for b."),
        ((MISSED, None), "fails", "Misses: X, for a."),
        ((OPEN, None), "not tested", "Not run: X, for b."),
        ((MET, DOUBTED), "not tested", "Meets 1 of 2 comparisons. The runs used stand-in data."),
        ((None, None), "not tested", "Not run."),
    ],
)
def test_every_part_must_be_met_and_one_sound_miss_refutes(pair, verdict, reason):
    check = {"label": "X", "of": "arr table pets *", "each": {"a": "a", "b": "b"}, "above": 0}
    found = row([check], dict(zip(["arr table pets a", "arr table pets b"], pair, strict=True)))
    assert (found["verdict"], found["reason"]) == (verdict, reason)


def test_a_number_beside_decides_nothing_and_is_marked_if_unsound():
    beside = [{"label": "Y", "of": "arr table pets cw"}]
    readings = {ACCURACY: MET, "arr table pets cw": DOUBTED}
    found = row([{"label": "X", "of": ACCURACY, "above": 0}], readings, beside=beside)
    assert found["verdict"] == "holds"
    assert found["beside"] == "Y: −2.00 [−3.00, −1.00] (not the full test)"


@pytest.mark.parametrize(
    "test", [{}, {"above": 0, "below": 1}, {"near": 1}, {"above": 0, "within": 1}, {"rising": True}]
)
def test_a_check_needs_one_whole_test(test):
    with pytest.raises(ValidationError):
        Check(label="X", of=ACCURACY, **test)


def test_the_papers_own_numbers_meet_their_claims_but_for_one():
    """This would catch a difference or a ratio that is the wrong way round."""

    def as_published(comparison):
        value = published_value(comparison, PUBLISHED)
        return None if math.isnan(value) else reading(value, value, value)

    rows = [decide(claim, as_published, PUBLISHED) for claim in CLAIMS.values()]
    assert sum(each["comparisons_tested"] > 0 for each in rows) >= 20
    assert [each["id"] for each in rows if each["verdict"] == "fails"] == [55]

"""A run that departs from the published experiment decides nothing, whatever its scale's name."""

import math

import pytest
from claims.faithful_runs import CLAIMS, Faithful, decided, evidence_in
from report.made_up_runs import configured

from advrepro.runs import layout

pytestmark = pytest.mark.usefixtures("few_resamples")


TOY, TABLE, STUDY = "toy", "pets/attacks/*", "audit/studies/mnist_all"
CONTEST, ORDERS, TRAINING = "audit/mnist/budgets/*", "audit/orders", "cifar10/mirp/*"
MIRP = {"audit": {"training": {"cifar10": ["mirp"], "cifar100": None}}}
PANEL = {"rule": "gd", "rate": 1, "steps": 9}
FEWER = "fewer images than the test needs"


def pets(**parts):
    return {"pets": parts}


def cifar(**parts):
    return MIRP | {"cifar10": parts}


@pytest.mark.parametrize(
    ("runs", "claim", "settings", "departure"),
    [
        (TOY, 10, {"toy": {"fogdm_figure5": [PANEL] * 3}}, "an altered panel"),
        (TABLE, 16, pets(data={"source": "photos"}), "stand-in data"),
        (TABLE, 16, pets(data={"train_images": 700}), "part of the dataset"),
        (TABLE, 16, pets(data={"size": 160}), "another image size"),
        (TABLE, 16, pets(data={"test_images": 100}), "another split"),
        (TABLE, 16, pets(network={"architecture": "resnet18"}), "an altered network"),
        (TABLE, 16, pets(recipe={"epochs": 2}), "an altered recipe"),
        (TABLE, 16, pets(sample={"images": 999}), FEWER),
        (TABLE, "17b", pets(attacks={"fogdm": {"anneal": True}}), "an altered attack"),
        (TABLE, "17c", pets(attacks={"gsdm": {"kind": "cw"}}), "an altered attack"),
        (STUDY, 26, {"mnist": {"network": {"weights": "random"}}}, "an altered network"),
        (STUDY, 26, {"mnist": {"attacks": {"fogdm": {"c": 4}}}}, "an altered attack"),
        (STUDY, "27a", {"audit": {"mnist": {"study_images": 1000}}}, FEWER),
        (CONTEST, "38b", {"audit": {"mnist": {"images": 100}}}, FEWER),
        (CONTEST, "38b", {"audit": {"mnist": {"trials": 3}}}, "less tuning than the test needs"),
        (ORDERS, 25, {"order_sweep": {"orders": [1.7, 1.8]}}, "an altered sweep"),
        (ORDERS, 25, {"audit": {"order_images": 4}}, FEWER),
        (TRAINING, 39, {"audit": MIRP["audit"] | {"seeds": [0, 1]}}, "fewer than 3 seeds"),
        (TRAINING, 39, MIRP | {"methods": {"mirp": {"steps": 4}}}, "an altered method"),
        (TRAINING, 56, MIRP | {"methods": {"mirp": {"radius": "4/255"}}}, "another radius"),
        (TRAINING, 39, cifar(evaluation={"restarts": 2}), "an altered evaluation"),
        (TRAINING, 39, cifar(evaluation={"images": 500}), FEWER),
        (TRAINING, 56, cifar(evaluation={"images": 500}), FEWER),
    ],
)
def test_a_departure_is_named_and_its_numbers_are_kept(runs, claim, settings, departure, tmp_path):
    Faithful(configured(scale="paper", **settings), tmp_path, full_size=True).make(runs)
    found = decided(evidence_in(tmp_path), claim)[claim]
    assert (found["verdict"], found["comparisons_tested"]) == ("not tested", 0)
    assert found["reason"].startswith(f"The runs used {departure}.")
    assert found["measured"]
    all_run = found["comparisons_run"] == found["comparisons"]
    assert bool(found["so_far"]) == (all_run and departure in (FEWER, "fewer than 3 seeds"))


def test_a_fifth_of_pets_decides_only_what_it_can_and_says_so(tmp_path):
    config = configured(scale="paper", **pets(data={"train_images": 1470}, sample={"images": 200}))
    Faithful(config, tmp_path, full_size=True).make(TABLE)
    evidence = evidence_in(tmp_path)
    for attack, arr in {"cw": 0.133, "pgd": 0.016, "deepfool": 0.001, "gsdm": 0.9}.items():
        evidence.run(layout.ATTACK.format(experiment="pets", method=attack)).rows["relative"] = arr
    rows = decided(evidence, 16, "17a", "17c")
    assert [(x["verdict"], x["scope"]) for x in rows.values()] == [
        ("not tested", ""),  # which needs 500 images
        ("holds", "on a fifth of Pets"),
        ("inconclusive", "on a fifth of Pets"),
    ]
    assert rows[16]["so_far"] and rows["17a"]["earlier_verdict"] == "not tested"


def test_a_victim_that_was_trained_in_bfloat16_still_decides(tmp_path):
    config = configured(scale="paper", **pets(recipe={"bfloat16": True}))
    Faithful(config, tmp_path, full_size=True).make(TABLE)
    assert decided(evidence_in(tmp_path), 16)[16]["comparisons_tested"] == 5


def test_the_toy_claims_are_decided_at_any_scale(tmp_path):
    Faithful(configured(scale="demo"), tmp_path).make("toy", "audit/toy")
    rows = decided(evidence_in(tmp_path), *(key for key, x in CLAIMS.items() if x.group == "toy"))
    assert "not tested" not in {row["verdict"] for row in rows.values()}


def trained(evidence, method, location=layout.TRAINING):
    return evidence.run(location.format(experiment="cifar10", method=method, seed=0))


def test_a_setting_that_a_record_lacks_is_at_its_default(world):
    evidence = evidence_in(world.results)
    method = trained(evidence, "mirp").record.settings["threat"]["method"]
    del method["noise"], method["project"], method["radius"]
    assert decided(evidence, 39)[39]["verdict"] != "not tested"
    del method["carry_momentum"]
    assert decided(evidence, 39)[39]["reason"] == "The runs used an altered method."


def test_a_users_code_under_our_name_is_an_alteration(world):
    evidence = evidence_in(world.results)
    trained(evidence, "mirp").record.settings["threat"]["method"]["code"] = "mine.py:train"
    gsdm = evidence.run(layout.ATTACK.format(experiment="pets", method="gsdm"))
    gsdm.record.settings["attack"] = {"kind": "own", "code": "mine.py:attack", "arguments": {}}
    reasons = [row["reason"] for row in decided(evidence, "17c", 39).values()]
    assert reasons == ["The runs used an altered attack.", "The runs used an altered method."]


def test_one_seed_decides_a_ratio_of_times_but_only_on_one_machine(world):
    evidence = evidence_in(world.results)
    evidence.runs = {
        location: run for location, run in evidence.runs.items() if "seed0" in location
    }
    assert decided(evidence, "52a")["52a"]["verdict"] == "calibrated"
    trained(evidence, "pgd").record.environment.hardware = "A slide rule"
    assert decided(evidence, "52a")["52a"]["reason"].endswith("The runs used different hardware.")


def test_only_what_reads_the_probe_or_autoattack_depends_on_them(world):
    evidence = evidence_in(world.results)
    trained(evidence, "carry_momentum").record.settings["probe"]["steps"] = 1
    trained(evidence, "mirp").record.settings["probe"]["steps"] = 1
    trained(evidence, "mirp", layout.AUTOATTACK).record.settings["count"] = 20
    rows = decided(evidence, 39, 46, 51)
    assert [x["comparisons"] - x["comparisons_tested"] for x in rows.values()] == [0, 0, 6]
    marked = [
        [line[:10] for line in rows[x]["beside"].splitlines() if "not the full" in line]
        for x in (39, 46)
    ]
    assert marked == [["AutoAttack"], ["Per cent o"]]


def test_a_network_that_diverged_decides_nothing(world):
    evidence = evidence_in(world.results)
    epochs = trained(evidence, "pgd").rows
    epochs[["loss", "clean_accuracy", "robust_accuracy"]] = math.nan
    trained(evidence, "pgd", layout.ROBUSTNESS).rows[["clean", "wong", "strict"]] = -1
    rows = decided(evidence, 41, "43a", "52a")
    assert all(x["reason"].endswith("used a network that diverged.") for x in rows.values())
    assert "diverged in epoch 1" in rows[41]["beside"]

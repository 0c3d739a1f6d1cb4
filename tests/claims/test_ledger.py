"""The claims, on made-up runs."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from claims.faithful_runs import CLAIMS, decided, evidence_in
from report.made_up_runs import PAPER, configured

from advrepro.claims.claim import Comparison
from advrepro.claims.ledger import read_ledger, write_ledger
from advrepro.papers.audit.runs import ORDER_STUDY, STUDY, TUNED
from advrepro.papers.catalogue import all_ledger_runs, ledger_runs
from advrepro.papers.fogdm.runs import TOY
from advrepro.papers.ledger import ledger, reader_of
from advrepro.runs import layout

pytestmark = pytest.mark.usefixtures("few_resamples")


def test_the_claims_are_numbered_as_the_docs_say():
    assert sorted({claim.id for claim in CLAIMS.values()}) == list(range(1, 63))
    calibrated = [key for key, x in CLAIMS.items() if any(each.calibrated for each in x.checks)]
    assert calibrated == [7, 15, "17b", "27b", "28b", 30, "52a", "52b", 53]
    assert all(CLAIMS[key].beside for key in calibrated)


def test_each_claim_is_decided_by_the_command_that_it_quotes(world):
    locations, tested = ledger_runs(world.config), set()
    assert not [
        location for location in locations["mnist"] if "pets" in location or "cifar" in location
    ]
    for part in locations:
        table = ledger(world.results, locations[part], PAPER, part)
        assert table.command.str.contains(f"audit_{part}").all()
        assert (table.measured != "").all()
        assert (table[table.kind == "claim"][["published", "rule"]] != "").all(axis=None)
        tested |= set(table.claim[table.comparisons_tested == table.comparisons])
    assert tested == {claim.claim for claim in CLAIMS.values()}


def test_every_number_beside_a_claim_can_be_read(world):
    evidence = evidence_in(world.results, all_ledger_runs(world.config))
    shown = [each for claim in CLAIMS.values() for each in claim.beside]
    for comparison in (x for each in shown for x in each.comparisons().values()):
        assert reader_of(evidence)(comparison).departures == (), comparison


def flatten_every_result(evidence):
    """No method differs from another, except where sameness is the claim."""
    same = {"u1": 1.0, "u2": 1.0, "steps_1e-2": 9, "settle_u1": 9, "settle_u2": 9, "twins": 1}
    same |= {"l2": 99.0, "relative": 0.9, "psnr": 9.0, "background": 0.5, "apart_after": 0.0}
    same |= {"seconds": 1.0, "train_accuracy": 0.5, "robust_accuracy": 0.5}
    for location, run in evidence.runs.items():
        rows = run.rows
        for column in same.keys() & set(rows):
            rows[column] = same[column]
        if "label" in rows:
            rows["clean"], rows["predicted"] = (
                rows.label,
                rows.label + ("/attacks/" not in location),
            )
            rows["wong"] = rows.label + ("/fgsm/" in location or "/mirp/" in location)
        run.record.seconds = 0.5 if "/standard/" in location else 1.0
    evidence.run(TUNED.format(experiment="mnist", contest="optimisers", method="adam")).rows[
        "l2"
    ] = 1
    evidence.victim("pets").data.classes.pop()
    orders = evidence.run(ORDER_STUDY).rows
    orders["relative"] = orders.order
    variants = evidence.run(STUDY.format(study="pets_variants")).rows
    variants.loc[variants.variant == "fogdm_c16", "relative"] = 0.1
    variants.loc[variants.variant == "fogdm_c5_5steps", "predicted"] = variants.label
    every = evidence.run(STUDY.format(study="mnist_all")).rows
    every.loc[every.variant.isin(["cw", "fogdm"]), "predicted"] = every.label


def test_every_claim_can_fail(world):
    evidence = evidence_in(world.results)
    flatten_every_result(evidence)
    rows = decided(evidence)
    remarks = [key for key, claim in CLAIMS.items() if claim.kind == "remark"]
    assert [key for key, x in rows.items() if x["verdict"] != "fails"] == remarks
    assert {rows[key]["verdict"] for key in remarks} == {"no verdict"}


def test_a_revised_rule_has_the_verdict_of_the_earlier_one_beside_it(world):
    evidence = evidence_in(world.results)
    every = evidence.run(STUDY.format(study="mnist_all")).rows
    for attack, left in {"cw": 0.4, "fogdm": 0.1}.items():
        rows = every[every.variant == attack]
        fooled = np.arange(len(rows)) >= left * len(rows)
        every.loc[rows.index, "predicted"] = rows.label + fooled
    variants = evidence.run(STUDY.format(study="mnist_variants")).rows
    variants["predicted"] = variants.label + 1
    found = decided(evidence, 30)[30]
    assert (found["verdict"], found["earlier_verdict"]) == ("calibrated", "fails")
    assert all(claim.revised for claim in CLAIMS.values() if claim.earlier)


def number(evidence, *comparison):
    return reader_of(evidence)(Comparison(*comparison)).estimate


def test_images_are_paired_by_their_number_and_not_their_place(world):
    evidence = evidence_in(world.results)
    every = evidence.run(STUDY.format(study="mnist_all")).rows
    variants = evidence.run(STUDY.format(study="mnist_variants")).rows
    every["relative"] = every.image + 0.5
    variants["image"] = variants.image.to_numpy()[::-1] + 150
    variants["relative"] = variants.image
    found = number(evidence, "arr study mnist_all cw", "minus", "arr study mnist_variants cw_c5")
    assert found[:3] == (0.5, 0.5, 0.5)


def test_psnr_follows_from_the_distance_and_the_shape(world):
    evidence = evidence_in(world.results)
    rows = evidence.run(layout.ATTACK.format(experiment="pets", method="cw")).rows
    rows["l2"] = np.linalg.norm(np.full((3, 299, 299), 0.01))
    rows.loc[:9, "l2"] = 0
    assert number(evidence, "median_psnr table pets cw").value == pytest.approx(40)


def tuned(evidence, attack):
    return evidence.run(TUNED.format(experiment="mnist", contest="budgets", method=attack))


def test_fogdm_is_judged_against_the_best_of_the_papers_own_baselines(world):
    evidence = evidence_in(world.results, ledger_runs(world.config)["mnist"])
    for attack, distance in {"fogdm": 1e-3, "deepfool": 2e-3, "fmn": 1e-4}.items():
        rows = tuned(evidence, attack).rows
        rows["predicted"], rows["l2"] = rows.label + 1, distance
    found = decided(evidence, "38b")["38b"]
    assert (found["verdict"], found["comparisons_tested"]) == ("holds", 4)
    assert "budget 10: 0.500 [0.500, 0.500] (DeepFool)" in found["measured"]

    rows = tuned(evidence, "fogdm").rows
    rows["predicted"] = rows.label
    found = decided(evidence, "38b")["38b"]
    assert found["verdict"] == "fails"
    assert "∞ [∞, ∞]" in found["measured"]

    rows["clean"] = rows.label + 1  # no image is left to compare on
    assert "undefined" in decided(evidence, "38b")["38b"]["measured"]


def test_a_seed_that_collapses_counts_and_is_flagged(world):
    evidence = evidence_in(world.results)
    before = number(evidence, "accuracy trained cifar100 mirp").value
    where = {"experiment": "cifar100", "method": "mirp", "seed": 0}
    evidence.run(layout.TRAINING.format(**where)).rows.loc[20:, "robust_accuracy"] = 0
    evidence.run(layout.ROBUSTNESS.format(**where)).rows["wong"] = -2
    after = number(evidence, "accuracy trained cifar100 mirp").value
    assert after == pytest.approx(2 / 3 * before, abs=3)
    assert "† cifar100 mirp, seed 0: collapsed in epoch 21" in decided(evidence, 42)[42]["beside"]


def test_orders_are_not_credited_with_what_adam_does_alone(world):
    evidence = evidence_in(world.results)
    assert decided(evidence, 25)[25]["verdict"] == "holds"
    evidence.run(ORDER_STUDY).rows["control_apart"] = 1.0
    assert decided(evidence, 25)[25]["verdict"] == "inconclusive"


def test_a_failed_masking_check_shows_beside_the_verdict(world):
    evidence = evidence_in(world.results)
    run = evidence.run(layout.ROBUSTNESS.format(experiment="cifar10", method="mirp", seed=1))
    run.record.masking.accuracies[-1] = 0.4
    assert "† cifar10 mirp, seed 1: 40% of" in decided(evidence, 39)[39]["beside"]


def test_a_run_that_is_not_planned_is_not_read(world):
    config = configured(scale="paper", audit=None, mnist={"attacks": {"cw": None}})
    table = ledger(world.results, all_ledger_runs(config), PAPER).set_index("id")
    assert set(table.reason[[20, 27, 49, 56]]) == {"Not run."}
    assert table.reason[39] == "The runs used fewer than 3 seeds."
    assert table.verdict[16] == "fails"


def test_the_file_reads_back_as_written_and_holds_no_formula(world, tmp_path):
    table = ledger(world.results, [TOY], PAPER)
    table.loc[:3, "reason"] = ["=1+1", "'@x", "nan", "-2\n+3"]
    write_ledger(table, tmp_path / "claims.csv")
    pd.testing.assert_frame_equal(read_ledger(tmp_path / "claims.csv"), table)
    assert pd.read_csv(tmp_path / "claims.csv").reason[0] == "'=1+1"


def test_the_job_imports_no_torch():
    check = "import sys, advrepro.jobs.claims; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)

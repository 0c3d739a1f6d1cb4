"""What the audit plans, and what its jobs store."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
import yaml
from safetensors.torch import save_file

from advrepro.config.load import load, merge
from advrepro.core.errors import InputError
from advrepro.data.dataset import Split, save_dataset
from advrepro.data.prepare import prepare
from advrepro.data.settings import DataSettings
from advrepro.jobs import contender, order_study, study, toy_study
from advrepro.jobs.command import call
from advrepro.models.build import build
from advrepro.models.settings import Network
from advrepro.papers.audit import plan
from advrepro.papers.audit.runs import Study
from advrepro.runs.kinds import Compute
from advrepro.runs.record import read_record

RAW = yaml.safe_load((Path(__file__).parents[2] / "config.yaml").read_bytes())
NETWORK = Network(architecture="lenet")


def configured(text="{}"):
    return load(merge(RAW, yaml.safe_load(text)))


@pytest.fixture(scope="module")
def victim(tmp_path_factory):
    """A random LeNet, and 12 digits that are labelled as it sees them."""
    folder = tmp_path_factory.mktemp("victim")
    train, test, record = prepare(DataSettings(source="digits", test_images=12), folder)
    torch.manual_seed(0)
    model = build(NETWORK, record).eval()
    labels = model(torch.from_numpy(test.images) / 255).argmax(1).numpy()
    save_dataset(folder / "images", train, Split(test.images, labels), record)
    save_file(model.state_dict(), folder / "weights")
    return {"network": NETWORK, "seed": 0, "compute": Compute()} | {
        name: folder / name for name in ("images", "weights")
    }


@pytest.mark.parametrize("dataset", ["mnist", "pets"])
def test_no_setting_in_a_range_can_overspend_a_budget(dataset):
    config = configured("scale: paper")
    for contest in ("budgets", "optimisers"):
        for each in plan.tunings(config, dataset, contest).values():
            for end in (0, 1):
                values = {name: ends[end] for name, ends in each.ranges.items()}
                for budget in each.budgets:
                    attack = each.attack.changed(values).within(budget)
                    assert budget / 2 < attack.steps * attack.gradients_per_step <= budget


def test_the_optimisers_share_an_objective_and_a_start():
    shared = {"c", "confidence", "loss", "start", "shrink", "anneal", "searches", "keep"}
    optimisers = plan.tunings(configured(), "mnist", "optimisers").values()
    assert len({each.attack.model_dump_json(include=shared) for each in optimisers}) == 1
    assert not any(shared & each.ranges.keys() for each in optimisers)


def test_the_plan_follows_the_config():
    config = configured("""
        mnist: {attacks: {deepfool: null, mine: {kind: ddn}}}
        audit: {pets: null, mnist: {tune: {mine: {rate: [0.1, 3]}}}}
        """)
    assert "deepfool" not in plan.studies(config, "mnist")["mnist_all"].attacks
    assert plan.tunings(config, "mnist", "budgets")["mine"].ranges == {"rate": (0.1, 3)}
    assert plan.runs(config)["pets"] == []
    assert not any(plan.runs(configured("audit: null")).values())
    held_out = configured("scale: paper").experiment("pets_held_out")
    assert (held_out.data.merge_breeds, held_out.sample.split) == (False, "test")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("audit: {seeds: [1, 1]}", "seeds: a value is listed twice"),
        ("audit: {training: {cifar10: [mrip]}}", "audit.training.cifar10: mrip is not among"),
        ("audit: {held_out: {data: {sise: 9}}}", "audit.held_out.data.sise"),
        ("audit: {mnist: {tune: {mine: {rate: [1, 2]}}}}", "tune.mine: is not among"),
        ("audit: {mnist: {tune: {cw: {rate: [1, 2]}}}}", "tune.cw: .*protocol"),
        ("{mnist: {attacks: {a: {kind: ddn}}}, audit: {mnist: {tune: {a: {c: [1, 2]}}}}}", "a.c"),
        ("audit: {mnist: {tune: {cw: {rate: [2, 1]}}}}", "lowest, highest"),
    ],
)
def test_a_mistake_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        configured(settings)


def test_a_contender_is_tuned_on_other_images_and_keeps_to_its_budgets(victim, tmp_path):
    planned = plan.tunings(configured(), "mnist", "budgets")["cw"]
    planned = planned.model_copy(update={"budgets": (10, 20), "trials": 3})
    (attacked, _), (tuning, _) = contender.separate_samples(victim["images"], planned, 0)
    assert (len(attacked), len(tuning)) == (8, 4) and not set(attacked) & set(tuning)
    call(contender.main, tuning=planned, rows=tmp_path / "cw.csv", **victim)
    rows = pd.read_csv(tmp_path / "cw.csv")
    assert rows.image.tolist() == 2 * attacked.tolist() and (rows.passes <= rows.budget).all()
    assert (rows.predicted != rows.label).all()
    assert read_record(tmp_path / "cw.csv").chosen["20"].keys() == planned.ranges.keys()


def test_a_stopped_study_repeats_no_finished_attack(victim, tmp_path, monkeypatch):
    victim = victim | {"compute": Compute(device="cpu")}  # the others use a GPU if there is one
    attacks = {name: {"kind": name, "steps": 3} for name in ("ddn", "fmn", "cw")}
    planned = Study(experiment="mnist", images=5, attacks=attacks)
    call(study.main, study=planned, split="test", rows=tmp_path / "whole.csv", **victim)
    calls, real = [], study.audited

    def stopping(job, attack, *others, **options):
        calls.append(attack.kind)
        if calls == ["ddn", "fmn"]:
            raise KeyboardInterrupt
        return real(job, attack, *others, **options)

    monkeypatch.setattr(study, "audited", stopping)
    with pytest.raises(KeyboardInterrupt):
        call(study.main, study=planned, split="test", rows=tmp_path / "cut.csv", **victim)
    call(study.main, study=planned, split="test", rows=tmp_path / "cut.csv", **victim)
    assert calls == ["ddn", "fmn", "fmn", "cw"]
    whole, cut = (
        pd.read_csv(tmp_path / f"{x}.csv").drop(columns="seconds") for x in ("whole", "cut")
    )
    pd.testing.assert_frame_equal(whole, cut)


def test_the_order_study_tells_equal_orders_from_different_ones(victim, tmp_path):
    config = configured("order_sweep: {steps: 5, orders: [1.2, 1.9, 1.9]}")
    settings = {"attack": config.experiment("pets").attacks["fogdm"], "sweep": config.order_sweep}
    call(
        order_study.main, split="test", count=2, rows=tmp_path / "orders.csv", **settings, **victim
    )
    rows = pd.read_csv(tmp_path / "orders.csv")
    assert rows.image.nunique() == 2 and rows.order.tolist() == [1.2, 1.9, 1.9] * 2
    assert rows.twins.tolist() == [0, 1, 1] * 2
    assert rows.apart_before.tolist() == [1, 0.5, 0.5] * 2


def test_the_toy_study_of_gradient_descent_is_its_closed_form(tmp_path):
    call(toy_study.main, rows=tmp_path / "toy.csv")
    rows = pd.read_csv(tmp_path / "toy.csv").query("rule == 'gd'")
    assert (rows.bounded == (rows.rate < 0.5)).all()
    rows = rows[rows.rate.between(0.01, 0.49)]
    steps = np.arange(3000)[:, None]
    u1, u2 = 5 * (1 - 0.2 * rows.rate.values) ** steps, 2 * (1 - 4 * rows.rate.values) ** steps
    assert (rows["steps_1e-2"] == (0.1 * u1**2 + 2 * u2**2 < 1e-2).argmax(0)).all()
    assert (rows.settle_u1 == (u1 <= 0.1).argmax(0)).all()


def test_the_audit_fits_a_users_trained_weights(tmp_path):
    (tmp_path / "mine.pt").touch()
    network = {"weights": str(tmp_path / "mine.pt"), "standardise": "none"}
    own = {name: {"network": network} for name in ("pets", "mnist")}
    config = load(merge(RAW, own | {"scale": "small"}))
    data = config.experiment("pets_held_out").data
    assert data == config.experiment("pets").data.model_copy(
        update={"test_images": data.test_images}
    )
    assert plan.retrained(config) == []
    assert configured("scale: small").experiment("pets_held_out").data.size != data.size

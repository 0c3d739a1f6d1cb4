"""The protocol's extras and the recipe's options, through the trainer and the jobs."""

from copy import deepcopy

import pandas as pd
import pytest
import torch
from report.made_up_runs import configured
from toys import seeded, small_net
from workflow.tiny_jobs import RECIPE as TINY_RECIPE
from workflow.tiny_jobs import call

from advrepro import evaluate, load_model
from advrepro.attacks import PGD
from advrepro.core.errors import InputError
from advrepro.data.dataset import read_split
from advrepro.data.settings import DataSettings
from advrepro.jobs import prepare
from advrepro.runs.plan import training
from advrepro.runs.samples import as_tensors
from advrepro.runs.saved_state import SavedState
from advrepro.training.baselines.settings import BASELINES
from advrepro.training.coded_method import CodedTrainer
from advrepro.training.optimiser import schedule
from advrepro.training.settings import Method, Recipe, Threat
from advrepro.training.trainer import Trainer

RECIPE = {"optimiser": "sgd", "epochs": 3, "batch_size": 8, "rate": 0.01, "augment": True}
PIXELS = seeded(lambda: torch.randint(256, (26, 3, 8, 8), dtype=torch.uint8))
MIRP = {"steps": 2, "step": 1.25, "decay": 0.1, "start": "carried", "carry_momentum": True}


def trainer_for(method, radius=0.03, norm="linf", **recipe):
    threat = Threat(method=Method(**method), radius=radius, norm=norm)
    kind = CodedTrainer if threat.method.is_coded else Trainer
    model, labels = small_net(dtype=torch.float32), torch.arange(26) % 10
    torch.manual_seed(0)
    return kind(model, PIXELS, labels, Recipe(**RECIPE | recipe), threat)


@pytest.mark.parametrize(
    ("kind", "passes"),
    [("free", 8), ("grad_align", 4), ("atta", 2), ("fgsm_mep", 3), ("nuat", 3), ("trades", 12)],
)
def test_a_baseline_resumes_bit_for_bit_and_costs_what_it_should(kind, passes, tmp_path):
    saved = SavedState(tmp_path / "state", "tag", save_seconds=0)
    unbroken = trainer_for({"kind": kind}, average_weights=True)
    unbroken.epoch()
    saved.keep(unbroken.state())
    losses = [unbroken.epoch() for _ in range(2)]
    resumed = trainer_for({"kind": kind}, average_weights=True)
    resumed.restore(saved.load())
    assert [resumed.epoch() for _ in range(2)] == losses
    torch.testing.assert_close(
        resumed.result.state_dict(), unbroken.result.state_dict(), rtol=0, atol=0
    )
    assert resumed.passes() == passes


@pytest.mark.parametrize("method", [MIRP, *({"kind": kind} for kind in BASELINES)])
def test_training_in_l2_fills_that_ball_and_no_more(method):
    trainer, seen = trainer_for(method, radius=0.5, norm="l2", augment=False), []
    trainer.model.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0].detach()))
    trainer.epoch()
    distances = torch.cdist(torch.cat(seen).flatten(1), (PIXELS / 255).flatten(1)).amin(1)
    assert 0.2 < distances.max() <= 0.5 + 1e-3


def test_a_method_is_told_which_images_it_holds_and_how_they_were_cut(tmp_path):
    (tmp_path / "m.py").write_text(
        "class Mine:\n"
        "    seen = []\n"
        "    def __call__(self, model, images, labels, radius, indices, crop, epoch, count=-1):\n"
        "        self.seen.append((images, indices, crop, epoch, count))\n"
        "        return images\n"
    )
    trainer = trainer_for({"code": f"{tmp_path}/m.py:Mine"})
    trainer.epoch(), trainer.epoch()
    for images, indices, crop, _, count in trainer.instance.seen:
        assert torch.equal(images, crop.apply(PIXELS[indices]) / 255)
        assert count == -1  # with a default, it is the method's own
    assert [each[3] for each in trainer.instance.seen] == [0] * 4 + [1] * 4


def test_the_average_is_that_of_every_step_and_changes_no_training():
    plain, averaged = trainer_for(MIRP), trainer_for(MIRP, average_weights=True)
    expected, step, taken = averaged.model[0].weight.detach().clone(), averaged.step, 0

    def step_and_average(batch):
        nonlocal taken
        step(batch)
        decay, taken = (taken + 1) / (taken + 10), taken + 1
        expected.mul_(decay).add_((1 - decay) * averaged.model[0].weight.detach())

    averaged.step = step_and_average
    losses = [seeded(averaged.epoch)[0] for _ in range(2)]
    assert losses == [seeded(plain.epoch)[0] for _ in range(2)]
    torch.testing.assert_close(averaged.result[0].weight, expected)
    assert not torch.equal(averaged.result[1].running_mean, averaged.model[1].running_mean)


def test_smoothing_is_torchs():
    trainer = trainer_for(
        {"steps": 0, "step": 1, "start": "zero"}, label_smoothing=0.3, batch_size=26, augment=False
    )
    trainer.model[7].p = 0.0
    log_p = deepcopy(trainer.model).train()(PIXELS / 255).log_softmax(1).detach()
    expected = -0.7 * log_p[torch.arange(26), trainer.labels].mean() - 0.3 * log_p.mean()
    assert trainer.epoch()[0] == pytest.approx(float(expected), rel=1e-5)


def test_the_step_schedule_is_torchs():
    sgd = torch.optim.SGD([torch.zeros(1, requires_grad=True)], 1.0)
    peer, rates = torch.optim.lr_scheduler.MultiStepLR(sgd, [10, 15]), []
    for _ in range(20):
        rates.append(sgd.param_groups[0]["lr"])
        sgd.step(), peer.step()
    assert schedule(Recipe(**RECIPE, drops_at=[0.5, 0.75]), 20).tolist() == pytest.approx(rates)


def test_a_method_changes_the_recipe_and_a_users_can_take_a_baselines_name():
    methods = {"smooth": MIRP | {"recipe": {"label_smoothing": [0.1, 0.2]}}, "atta": MIRP}
    methods["pgd"] = {"recipe": {"drops_at": [0.5, 0.75], "peak_at": None, "momentum_dip": None}}
    config = configured(scale="paper", methods=methods)
    assert training(config, "cifar10", "pgd", 0).recipe.peak_at is None
    free, smooth, atta = (
        training(config, "cifar10", name, 0)
        for name in ("free", "smooth_label_smoothing_0.2", "atta")
    )
    assert (free.recipe.epochs, free.recipe.rate) == (4, pytest.approx(0.04))
    assert smooth.recipe.label_smoothing == 0.2
    assert atta.threat.method.kind is None


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ({"recipe": {"smoothing": 0.1}}, "methods.nuat.recipe.smoothing"),
        ({"recipe": {"drops_at": [0.5, 0.75]}}, "set peak_at and momentum_dip to null"),
        ({"arguments": {"wieght": 1}}, "nuat has no wieght"),
        ({"arguments": {"step": "2/255"}}, "radii"),
        ({"steps": 2}, "cannot be set beside kind"),
    ],
)
def test_a_mistake_in_a_baseline_is_named(method, cause):
    with pytest.raises(InputError, match=cause):
        configured(methods={"nuat": method}, tables={"mirp_table1": {"methods": ["nuat"]}})


@pytest.mark.filterwarnings("ignore:.*gradients were zero")
def test_the_best_epoch_is_chosen_on_images_that_are_neither_trained_on_nor_tested(
    tmp_path, monkeypatch
):
    files = {"images": tmp_path / "images", "weights": tmp_path / "weights"}
    prepare.main(
        DataSettings(source="digits", train_images=400, test_images=20), tmp_path, files["images"]
    )
    recipe, trained_on, epoch = TINY_RECIPE | {"best_epoch_on": 100, "epochs": 6}, [], Trainer.epoch

    def spoil_the_last(self):
        trained_on[:] = [self.images]
        result = epoch(self)
        if self.steps_taken == len(self.levels):
            self.model.fc2.weight.data.zero_()
        return result

    monkeypatch.setattr(Trainer, "epoch", spoil_the_last)
    call("train", rows=tmp_path / "training.csv", recipe=recipe, **files)
    train = read_split(files["images"], "train")
    images, labels = as_tensors(train)
    held = torch.cdist(images.flatten(1), trained_on[0].flatten(1) / 255).amin(1) > 0.1
    assert held.sum() == 100

    best, attack = load_model(files["weights"], best=True), PGD(radius=0.03, steps=10, keep="last")
    chosen_by = pd.read_csv(tmp_path / "training.csv").held_out_accuracy
    assert evaluate(best, images[held], labels[held], attack).accuracy == pytest.approx(
        chosen_by.max()
    )
    assert chosen_by.max() > chosen_by.iloc[-1]

    call("robustness", rows=tmp_path / "rows.csv", **files)
    rows = pd.read_csv(tmp_path / "rows.csv")
    assert rows.clean.nunique() == 1 < rows.best_clean.nunique()

"""CUDA's fast paths against the CPU's plain ones."""

import logging

import pytest
import torch
from toys import ATTACKS, Then, inputs_for, l2, seeded, small_net

from advrepro import evaluate
from advrepro.attacks import PGD, AutoAttack, Sieve
from advrepro.attacks.speed.replay import Replay
from advrepro.runs.saved_state import SavedState
from advrepro.training.settings import Method, Recipe, Threat
from advrepro.training.trainer import Trainer

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@pytest.fixture
def case():
    model = small_net(dtype=torch.float32)
    return model, *inputs_for(model, count=500, dtype=torch.float32)


def assert_alike(outcome, expected, images):
    assert outcome.accuracy == pytest.approx(expected.accuracy, abs=0.01)
    assert l2(outcome, images).mean() == pytest.approx(l2(expected, images).mean(), rel=0.02)


@pytest.mark.parametrize("attack", ATTACKS.values(), ids=ATTACKS)
@pytest.mark.parametrize("precision", ["float32", "float16"])
def test_attacks_agree_with_the_cpu(case, attack, precision):
    model, images, _ = case
    outcome = evaluate(*case, attack, device="cuda", precision=precision, batch_size=128)
    assert outcome.dtype == getattr(torch, precision)
    assert outcome.adversarial.device == next(model.parameters()).device == torch.device("cpu")
    assert_alike(outcome, evaluate(*case, attack), images)


@pytest.mark.parametrize("name", ["fogdm", "deepfool", "pgd", "cw_as_coded"])
def test_compiled_graphs_agree_with_the_cpu(case, name):
    outcome = evaluate(*case, ATTACKS[name], device="cuda", compile=True, batch_size=128)
    assert_alike(outcome, evaluate(*case, ATTACKS[name]), case[1])


@pytest.mark.parametrize("attack", [*ATTACKS.values(), Sieve(radius=0.02)], ids=[*ATTACKS, "sieve"])
def test_recorded_attack_steps_equal_plain_ones(case, attack, monkeypatch, caplog):
    options, replays = {"device": "cuda", "precision": "float32"}, []
    replay = Replay.__call__
    monkeypatch.setattr(Replay, "__call__", lambda *given: replays.append(1) or replay(*given))
    with torch.backends.cudnn.flags(enabled=True, deterministic=True):
        monkeypatch.setattr("advrepro.attacks.speed.stepper.REPAYING_STEPS", 10**9)
        plain = evaluate(*case, attack, **options)
        assert not replays
        monkeypatch.setattr("advrepro.attacks.speed.stepper.REPAYING_STEPS", 1)
        recorded = evaluate(*case, attack, **options)
    assert replays
    assert "plain steps" not in caplog.text
    torch.testing.assert_close(recorded.adversarial, plain.adversarial)


def test_a_model_that_branches_on_its_input_takes_plain_steps(case, caplog):
    model, images, labels = case
    branching = Then(model, before=lambda x: x / 255 if x.max() > 2 else x)
    attack = PGD(radius=0.01, steps=30)
    with caplog.at_level(logging.WARNING):
        outcome = evaluate(branching, images, labels, attack, device="cuda")
    assert "plain steps are taken" in caplog.text
    assert_alike(outcome, evaluate(*case, attack), images)
    assert_alike(evaluate(*case, attack, device="cuda"), outcome, images)  # CUDA is unharmed


@pytest.mark.parametrize(("radius", "norm"), [(0.01, "linf"), (0.1, "l2")])
def test_sieve_in_float16_agrees_with_the_cpu(case, radius, norm):
    sieve = Sieve(radius=radius, norm=norm)
    outcome = evaluate(*case, sieve, device="cuda")
    assert 0.1 < outcome.accuracy < 0.9
    assert outcome.accuracy == pytest.approx(evaluate(*case, sieve).accuracy, abs=0.01)
    assert not outcome.challenge.misled


def test_the_whole_challenge_and_the_reference_suite_agree(case):
    model, images, _ = case
    terraced = Then(model, before=lambda x: (16 * x).round() / 16 + 0 * x)
    given = terraced, images[:40], terraced(images[:40]).argmax(1)
    with pytest.warns(UserWarning, match="gradients were zero"):
        ours, theirs = (
            evaluate(*given, x(radius=0.03), device="cuda") for x in (Sieve, AutoAttack)
        )
    assert ours.challenge.misled
    assert ours.accuracy <= theirs.accuracy + 1 / 40


def trainer_for(optimiser, start, graphs, dropout=0.0, **speed):
    model = small_net(dtype=torch.float32).cuda()
    model[1].momentum = model[4].momentum = 0.1
    model[7].p = dropout
    images = seeded(lambda: torch.randint(256, (70, 3, 8, 8), dtype=torch.uint8)).cuda()
    recipe = Recipe(
        optimiser=optimiser, epochs=3, batch_size=32, rate=0.01, peak_at=0.5, momentum_dip=0.1
    )
    method = Method(steps=2, step=1.25, decay=0.1, start=start, carry_momentum=True)
    labels = torch.arange(70).cuda() % 10
    trainer = Trainer(model, images, labels, recipe, Threat(method=method, radius=0.03), **speed)
    if graphs:
        trainer.warm_up()
    return trainer


def train(optimiser, start, graphs, **speed):
    trainer = trainer_for(optimiser, start, graphs, **speed)
    return [trainer.epoch()[0] for _ in range(3)], trainer.model.state_dict()


@pytest.mark.parametrize(("optimiser", "start"), [("sgd", "carried"), ("adam", "uniform")])
def test_a_recorded_training_step_equals_the_plain_one(optimiser, start):
    with torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False):
        plain, recorded = (train(optimiser, start, graphs) for graphs in (False, True))
    torch.testing.assert_close(recorded, plain)


@pytest.mark.parametrize(("optimiser", "start"), [("sgd", "carried"), ("adam", "uniform")])
@pytest.mark.parametrize("half", [False, True])
def test_recorded_steps_carry_on_from_restored_state(tmp_path, optimiser, start, half):
    saved = SavedState(tmp_path / "state", "tag", save_seconds=0)
    with torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False):
        unbroken = trainer_for(optimiser, start, graphs=True, dropout=0.3, half=half)
        unbroken.epoch()
        saved.keep(unbroken.state())
        expected = [unbroken.epoch() for _ in range(2)], unbroken.state()

        resumed = trainer_for(optimiser, start, graphs=True, dropout=0.3, half=half)
        resumed.restore(saved.load())
        torch.testing.assert_close(([resumed.epoch() for _ in range(2)], resumed.state()), expected)


def test_float16_training_follows_float32():
    losses, _ = train("sgd", "carried", graphs=True, half=True)
    assert losses == pytest.approx(train("sgd", "carried", graphs=False)[0], rel=0.02)

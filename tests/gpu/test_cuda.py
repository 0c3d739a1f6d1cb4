"""CUDA's fast paths against the CPU's plain ones."""

import pytest
import torch
from toys import ATTACKS, inputs_for, l2, seeded, small_net

from advrepro import evaluate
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

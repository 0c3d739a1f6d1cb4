"""A user's training method: what it is given, what is counted, checked and resumed."""

from pathlib import Path

import pytest
import torch
from pydantic import ValidationError
from toys import seeded, small_net

from advrepro.core.errors import InputError
from advrepro.models.settings import Network
from advrepro.runs.kinds import AdversarialTraining
from advrepro.runs.saved_state import SavedState
from advrepro.training.coded_method import CodedTrainer
from advrepro.training.settings import Method, Recipe, Threat
from advrepro.training.trainer import Trainer

EXAMPLE = Path(__file__).parents[2] / "examples/own_training.py"
RECIPE = Recipe(optimiser="sgd", epochs=3, batch_size=8, rate=0.01)
HEADER = "import random, numpy, torch\nfrom torch.nn.functional import cross_entropy\n"
FUNCTION = "def mine(model, images, labels, radius):\n    "


def trainer_for(seed=0, **method):
    model = small_net(dtype=torch.float32)
    images = seeded(lambda: torch.randint(256, (24, 3, 8, 8), dtype=torch.uint8))
    threat = Threat(method=Method(**method), radius=0.03)
    torch.manual_seed(seed)
    kind = CodedTrainer if "code" in method else Trainer
    return kind(model, images, torch.arange(24) % 10, RECIPE, threat, seed, False, True)


def weights_after(trainer, epochs=1):
    for _ in range(epochs):
        trainer.epoch()
    return torch.cat([x.flatten() for x in trainer.model.state_dict().values()])


@pytest.fixture
def written(tmp_path):
    def write(source):
        (tmp_path / "method.py").write_text(HEADER + source)
        return f"{tmp_path}/method.py:mine"

    return write


def test_fgsm_written_by_a_user_trains_as_ours_does(written):
    code = written(f"""{FUNCTION}delta = torch.zeros_like(images, requires_grad=True)
    cross_entropy(model(images + delta), labels).backward()  # which fills the weights' .grad too
    model.eval()
    return images.add_(radius * delta.grad.sign()).clamp(0, 1)
""")
    theirs = trainer_for(code=code)
    expected = weights_after(theirs)
    torch.testing.assert_close(weights_after(trainer_for(steps=1, step=1, start="zero")), expected)
    assert theirs.passes() == 2


def test_trades_costs_its_steps_and_two_passes_and_its_loss_is_used():
    runs = [
        trainer_for(code=f"{EXAMPLE}:trades", arguments={"steps": "3", "beta": beta})
        for beta in (0, 6)
    ]
    assert not torch.equal(*map(weights_after, runs))
    assert runs[1].passes() == 5


def test_a_loss_may_view_and_differentiate_a_gradient(written):
    trainer = trainer_for(
        code=written(f"""{FUNCTION}loss = cross_entropy(model(images.requires_grad_()), labels)
    (gradient,) = torch.autograd.grad(loss, images, create_graph=True)
    return images, loss + gradient.view(len(images), -1).square().sum()
""")
    )
    trainer.epoch()
    assert trainer.passes() == 2


def test_progress_is_given_to_a_method_that_asks(written):
    trainer = trainer_for(
        code=written("""class mine:
    seen = []
    def __call__(self, model, images, labels, radius, progress):
        self.seen.append(progress)
        return images
""")
    )
    weights_after(trainer, epochs=2)
    assert trainer.instance.seen == pytest.approx([step / 9 for step in range(6)])


@pytest.mark.parametrize("draw", ["random.random()", "numpy.random.rand()", "torch.rand(())"])
def test_any_librarys_random_numbers_repeat_and_resume(written, tmp_path, draw):
    code = written(f"""class mine:
    def __init__(self):
        self.level = torch.tensor(0.0)
    def __call__(self, model, images, labels, radius):
        self.level = (self.level + {draw}) / 2
        return (images + radius * self.level).clamp(0, 1)
""")
    saved, killed = SavedState(tmp_path / "state", "tag", 0), trainer_for(code=code)
    killed.epoch()
    saved.keep(killed.state())
    unbroken = weights_after(trainer_for(code=code), epochs=3)
    resumed = trainer_for(code=code)
    resumed.restore(saved.load())
    assert torch.equal(weights_after(resumed, epochs=2), unbroken)
    assert resumed.passes() == 1
    other = trainer_for(code=code, seed=1)
    weights_after(other, epochs=3)
    assert other.instance.level != resumed.instance.level


def test_state_that_cannot_be_loaded_safely_is_not_saved():
    trainer = trainer_for(code=f"{EXAMPLE}:WarmFGSM")
    trainer.epoch()
    assert trainer.state()
    trainer.instance.helper = torch.nn.Linear(1, 1)
    assert not trainer.state()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return (images + 2 * radius).clamp(0, 1)", "by 0.06, but the radius is 0.03"),
        ("return images - radius", "pixels from -0.03 "),
        ("return images * torch.nan", "no NaN"),
        ("return cross_entropy(model(images), labels)", "must return the adversarial images"),
        ("return images, model(images).sum().detach()", "not detached"),
        ("return images[99]", "method.py:mine failed at method.py, line 4: IndexError"),
    ],
)
def test_a_mistake_is_named(written, body, message):
    with pytest.raises(InputError, match=message):
        trainer_for(code=written(FUNCTION + body)).epoch()


def test_a_method_may_say_that_it_leaves_the_ball(written):
    code = written(f"{FUNCTION}return (images + 2 * radius).clamp(0, 1)")
    assert weights_after(trainer_for(code=code, project=False)).isfinite().all()


def test_divergence_is_a_result_and_not_the_methods_fault(written):
    trainer = trainer_for(code=written(f"{FUNCTION}return images + 0 * model(images).sum()"))
    torch.nn.init.constant_(trainer.model[0].weight, torch.nan)
    assert torch.tensor(trainer.epoch()[0]).isnan()


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ({"code": f"{EXAMPLE}:trades", "steps": 3}, "steps cannot be set beside code"),
        ({"code": f"{EXAMPLE}:trades", "arguments": {"betta": 1}}, "betta"),
        ({"steps": 1, "step": 1, "start": "zero", "arguments": {"a": 1}}, "needs code"),
        ({"step": 1, "start": "zero"}, "steps\n  Field required"),
    ],
)
def test_settings_that_cannot_act_are_refused(method, message):
    with pytest.raises(ValidationError, match=message):
        Method(**method)


def test_an_edit_changes_the_methods_fingerprint(written):
    def code(body):
        threat = Threat(method=Method(code=written(FUNCTION + body)), radius=0.03)
        network = Network(architecture="lenet")
        run = AdversarialTraining(network=network, threat=threat, seed=0, compute={})
        return run.fingerprints()

    assert code("return images") == code("return images  # as is") != code("return images / 2")

"""A user's attack through `evaluate` and the config."""

import random
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
import torch
import yaml
from pydantic import TypeAdapter, ValidationError
from torch.nn.functional import cross_entropy
from toys import Then, inputs_for, small_net

from advrepro import evaluate
from advrepro.attacks.own import Own
from advrepro.attacks.settings import AttackSettings, runnable
from advrepro.core.errors import InputError

ROOT = Path(__file__).parents[2]
MODEL = small_net(dtype=torch.float32)
IMAGES, LABELS = inputs_for(MODEL, 12, dtype=torch.float32)
MI_FGSM = f"{ROOT}/examples/own_attack.py:mi_fgsm"


def settings(**fields):
    return TypeAdapter(AttackSettings).validate_python({"kind": "own"} | fields)


def run(attack, **options):
    return evaluate(MODEL, IMAGES, LABELS, attack, batch_size=5, **options)


def library_example(name):
    attacks = yaml.safe_load((ROOT / "examples/library_attacks.yaml").read_bytes())["pets"]
    return settings(**attacks["attacks"][name])


def test_the_example_is_short_and_equals_torchattacks():
    torchattacks = pytest.importorskip("torchattacks")
    outcome = run(runnable(settings(code=MI_FGSM, radius="8/255", arguments={"steps": "4"})))
    expected = torchattacks.MIFGSM(MODEL, 8 / 255, 2 / 255, steps=4)(IMAGES, LABELS)
    torch.testing.assert_close(outcome.adversarial, expected)
    assert outcome.passes == 4
    assert len((ROOT / "examples/own_attack.py").read_text().splitlines()) <= 25


def test_torchattacks_needs_only_yaml():
    torchattacks = pytest.importorskip("torchattacks")
    outcome = run(runnable(library_example("mi_fgsm").changed({"radius": "5/255"}).within(3)))
    expected = torchattacks.MIFGSM(MODEL, 5 / 255, 2 / 255, steps=3)(IMAGES, LABELS)
    torch.testing.assert_close(outcome.adversarial, expected)
    assert outcome.passes == 3


def test_foolbox_needs_only_yaml():
    pytest.importorskip("foolbox")
    outcome = run(runnable(library_example("l2_pgd")))
    assert 0.45 < (outcome.adversarial - IMAGES).flatten(1).norm(dim=1).max() < 0.5001
    assert outcome.passes == 20
    assert outcome.accuracy < 0.5


def by_backward(model, x, y):
    x.requires_grad_()
    for _ in range(3):
        cross_entropy(model(x), y).backward()


def by_class(model, x, y):
    logits = model.forward(x.requires_grad_())
    for k in range(4):
        torch.autograd.grad(logits[:, k].sum(), x, retain_graph=True)


def by_func(model, x, y):
    torch.func.grad(lambda x: cross_entropy(model(x), y))(x)


def by_jacobian(model, x, y):
    torch.func.vmap(torch.func.jacrev(lambda one: model(one[None])[0]))(x)


def by_batched_slopes(model, x, y):
    slopes = torch.eye(10)[:6, None].expand(6, len(x), 10)
    torch.autograd.grad(model(x.requires_grad_()), x, slopes, is_grads_batched=True)


def on_two_copies(model, x, y):
    deepcopy(model)(x.requires_grad_().repeat(2, 1, 1, 1)).sum().backward()


def on_features(model, x, y):
    features = []
    model.model[2].register_forward_hook(lambda layer, given, made: features.append(made))
    model(x.requires_grad_())
    features[0].sum().backward()


def forward_only(model, x, y):
    model(x.requires_grad_())


@pytest.mark.parametrize(
    ("work", "passes"),
    [
        (by_backward, 3),
        (by_class, 4),
        (by_func, 1),
        (by_jacobian, 10),
        (by_batched_slopes, 6),
        (on_two_copies, 2),
        (on_features, 1),
        (forward_only, 0),
    ],
)
def test_passes_are_counted_however_they_are_taken(work, passes):
    assert run(Own(lambda model, x, y: work(model, x, y) or x)).passes == passes


def test_masked_gradients_draw_the_warning():
    rounding = Then(MODEL, before=lambda x: (x * 255).round() / 255)
    with pytest.warns(UserWarning, match="100% of the input gradients"):
        evaluate(rounding, IMAGES, LABELS, Own(MI_FGSM, radius=0.1))


def test_it_cannot_damage_the_model_or_the_sources():
    def careless(model, images, labels):
        model.train()(images)
        for weight in model.parameters():
            weight.data.zero_()
        labels.zero_()
        torch.set_grad_enabled(False)
        return images.mul_(0.999)

    weights, images, labels = deepcopy(MODEL.state_dict()), IMAGES.clone(), LABELS.clone()
    outcome = run(Own(careless))
    torch.testing.assert_close(MODEL.state_dict(), weights, rtol=0, atol=0)
    assert torch.equal(IMAGES, images) and torch.equal(outcome.labels, labels)
    assert outcome.accuracy == 1 and torch.is_grad_enabled()


@pytest.mark.parametrize("draw", [lambda: float(torch.rand(())), np.random.rand, random.random])
def test_random_draws_follow_the_seed_and_leave_the_callers_alone(draw):
    def reseed():
        for seed in (torch.manual_seed, np.random.seed, random.seed):
            seed(7)

    attack = Own(lambda model, x, y: torch.full_like(x, draw()))
    reseed()
    expected = draw()
    reseed()
    first = run(attack).adversarial
    assert draw() == expected
    assert torch.equal(run(attack).adversarial, first)
    assert not torch.equal(run(attack, seed=1).adversarial, first)
    assert len(first.unique()) == 3  # a draw for each batch


@pytest.mark.parametrize(
    ("result", "fields", "message"),
    [
        (lambda x: x + 0.5, {}, r"returned pixels from .* clamp"),
        (lambda x: x * torch.nan, {}, "NaN"),
        (lambda x: (x, x), {}, "not tuple"),
        (lambda x: x[:1], {}, "every image"),
        (lambda x: x.mul_(0.9), {"radius": 0.05}, "Linf norm, but its radius is 0.05"),
        (lambda x: x * 0.9, {"arguments": {"eps": 0.05}}, "radius is 0.05"),
        (lambda x: x * 0.9, {"radius": 0.2, "norm": "l2"}, "L2 norm"),
        (lambda x: x.view(7), {}, r"failed at test_own_attack.py, line \d+: RuntimeError"),
        (lambda x: x, {"arguments": {"esp": 1}}, "'esp'. It takes: model, images, labels, eps"),
    ],
)
def test_a_fault_names_the_attack_and_its_cause(result, fields, message):
    def mine(model, images, labels, eps=None):
        return result(images)

    with pytest.raises(InputError, match=f"The attack mine.*{message}"):
        run(Own(mine, **fields))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"radius": 8}, "8/255"),
        ({"code": "torch:rand", "arguments": {"eps": 8}}, "8/255"),
        ({"arguments": {"stesp": 3}}, "argument 'stesp'. It takes: model"),
        ({"arguments": {"steps": "many"}}, "whole number"),
        ({"steps": 3}, "steps: unknown key. Your code's own go under `arguments`"),
        ({"steps_argument": "rounds"}, "rounds is not among"),
    ],
)
def test_bad_settings_are_refused_before_any_job(fields, message):
    with pytest.raises(ValidationError, match=message):
        settings(**{"code": MI_FGSM} | fields)


def test_changes_and_budgets_reach_the_arguments():
    fields = {"code": "torch:rand", "title": "Mine", "arguments": {"n": 5, "decay": 1}}
    attack = settings(**fields, steps_argument="n", passes_per_step=2)
    changed = attack.changed({"decay": "1e-3", "radius": "4/255"}).within(21)
    assert changed.arguments == {"n": 10, "decay": 0.001}
    assert (changed.radius, changed.title) == (4 / 255, "Mine")
    assert settings(**fields).within(21) == settings(**fields)

"""Models as people write them: each gets the number of its plain twin, or a named refusal."""

import gc
import random
import subprocess
import sys
import weakref
from collections import namedtuple
from pathlib import Path

import pytest
import torch
from torch import nn
from torch.nn.functional import dropout
from toys import ATTACKS, Then, inputs_for, l2, seeded, small_net

from advrepro import evaluate
from advrepro.attacks import CW, DDN, FMN, MIFGSM, PGD, AutoAttack, DeepFool, target
from advrepro.core.errors import InputError
from advrepro.core.hardware import true_float32

MODEL = small_net(dtype=torch.float32)
IMAGES, LABELS = inputs_for(MODEL, dtype=torch.float32)
Output = namedtuple("Output", "hidden logits")


def with_masked_class(value):
    return lambda z: torch.cat([z, torch.full_like(z[:, :1], value)], 1)


@pytest.mark.parametrize("name", ["cw", "fogdm", "ddn", "fmn", "deepfool", "pgd"])
@pytest.mark.parametrize("value", [-1e4, -1e9, -torch.inf])
def test_a_masked_class_changes_nothing(name, value):
    plain = evaluate(MODEL, IMAGES, LABELS, ATTACKS[name])
    masked = evaluate(Then(MODEL, after=with_masked_class(value)), IMAGES, LABELS, ATTACKS[name])
    assert torch.equal(masked.fooled, plain.fooled)
    assert 0.99 < l2(masked, IMAGES).mean() / l2(plain, IMAGES).mean() < 1.01


@pytest.mark.parametrize(
    "wrap",
    [
        lambda z: Output(z.sin(), z),
        lambda z: {"features": z.sin(), "logits": z},
        lambda z: {"scores": z, "loss": z.sum()},
        lambda z: (z, None),
        lambda z: [z[:, :, None].repeat(1, 1, 2), z],
        lambda z: z[:, :, None, None],
    ],
)
def test_logits_are_found_among_other_outputs(wrap):
    outcome = evaluate(Then(MODEL, after=wrap), IMAGES, LABELS, DeepFool())
    expected = evaluate(MODEL, IMAGES, LABELS, DeepFool())
    torch.testing.assert_close(outcome.adversarial, expected.adversarial)


@pytest.mark.parametrize("attack", [CW(rate=0.01), DDN(steps=300), FMN(steps=300), DeepFool()])
@pytest.mark.parametrize("shape", [lambda z: z, lambda z: z[:, None]], ids=["flat", "column"])
def test_one_logit_is_two_classes(attack, shape):
    model = Then(MODEL, after=lambda z: shape(z[:, 1] - z[:, 0]))
    labels = (model(IMAGES).flatten() > 0).long()
    outcome = evaluate(model, IMAGES, labels, attack, batch_size=23)
    assert (outcome.clean_accuracy, outcome.accuracy) == (1, 0)


def sometimes_mirrored(images):
    return images.flip(3) if random.random() < 0.5 else images


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (Then(MODEL, after=lambda z: z + 0.1 * torch.randn_like(z)), "is random"),
        (Then(MODEL, before=dropout), "is random"),
        (Then(MODEL, before=sometimes_mirrored), "is random"),
        (Then(MODEL, after=torch.sigmoid), "last sigmoid"),
        (Then(MODEL, after=lambda z: 1 / (1 + (-z).exp())), "sigmoid"),
        (Then(MODEL, after=lambda z: z[:, 0].sigmoid()), "last sigmoid"),
        (Then(MODEL, after=lambda z: 100 * z.softmax(1)), "last softmax"),
        (Then(MODEL, after=lambda z: z.softmax(1) + (2 * z).softmax(1) - 1), "last softmax"),
        (Then(MODEL, after=torch.tanh), "last tanh"),
        (Then(MODEL, after=lambda z: (100 * z).softmax(1).log()), "log of a softmax"),
        (nn.Sequential(nn.BatchNorm2d(3, track_running_stats=False), MODEL), "running statistics"),
        (Then(MODEL, before=lambda x: (x - x.mean()) / x.std()), "others in its batch"),
        (Then(MODEL, after=lambda z: {"a": z, "b": z}), "dict with the keys a, b"),
        (Then(MODEL, after=lambda z: z.argmax(1)), "int64 tensor"),
        (Then(MODEL, before=lambda x: x[:, :1]), r"images of shape \(3, 8, 8\).*channels"),
        (lambda images: MODEL(images), "must be a torch.nn.Module, not a function"),
    ],
)
def test_a_model_that_would_get_a_wrong_number_is_refused(model, cause):
    random.seed(0)
    with pytest.raises(InputError, match=cause):
        evaluate(model, IMAGES, LABELS % 2, ATTACKS["pgd"])


@pytest.mark.parametrize(
    "after",
    [
        lambda z: z * z.sigmoid(),
        lambda z: 100 * (z / 100).tanh(),
        lambda z: z.softmax(1).log(),
        lambda z: z + 0 * torch.rand(()),
        lambda z: z * nn.Parameter(torch.ones(())).exp(),
    ],
    ids=["swish", "a distant cap", "log of a mild softmax", "an unused draw", "a learnt scale"],
)
def test_a_model_that_only_resembles_those_is_attacked(after):
    assert evaluate(Then(MODEL, after=after), IMAGES, LABELS, ATTACKS["pgd"]).accuracy < 0.1


def test_images_with_channels_last_are_named():
    with pytest.raises(InputError, match="NHWC"):
        evaluate(MODEL, IMAGES.permute(0, 2, 3, 1), LABELS, CW())


@pytest.mark.parametrize("kind", [PGD, MIFGSM])
def test_a_radius_of_zero_gives_the_clean_accuracy(kind):
    labels = torch.where(torch.arange(24) < 6, (LABELS + 1) % 10, LABELS)
    outcome = evaluate(MODEL, IMAGES, labels, kind(radius=0, step_size=0))
    assert torch.equal(outcome.adversarial, IMAGES) and outcome.accuracy == 0.75


def test_pgd_takes_every_step_unless_only_the_verdict_is_wanted():
    labels = torch.where(torch.arange(24) < 3, (LABELS + 1) % 10, LABELS)
    settings = {"radius": 0.012, "step_size": 0.004, "steps": 10, "random_start": False}
    usual, first, last = (
        evaluate(MODEL, IMAGES, labels, PGD(**settings, **keep))
        for keep in ({}, {"keep": "first"}, {"keep": "last"})
    )
    assert torch.equal(usual.fooled, first.fooled) and 0 < usual.accuracy < 0.8
    assert torch.equal(usual.adversarial[last.fooled], last.adversarial[last.fooled])
    assert first.passes < usual.passes


def test_pgd_returns_an_earlier_iterate_if_the_last_does_not_fool():
    """Class 1 wins only near a mean of 0.6. Steps of 0.1 swing from there to 0.7 and back."""

    def peak(x):
        score = 0.05 - (x.mean((1, 2, 3)) - 0.61).abs()
        return torch.stack([torch.zeros_like(score), score], 1)

    case = Then(nn.Identity(), after=peak), torch.full((1, 1, 2, 2), 0.5), torch.tensor([0])
    settings = {"radius": 0.3, "step_size": 0.1, "steps": 6, "random_start": False}
    assert evaluate(*case, PGD(**settings, keep="last")).accuracy == 1
    assert evaluate(*case, PGD(**settings)).adversarial.mean() == pytest.approx(0.6)


def test_an_attack_imports_nothing_while_it_is_timed():
    code = """
import sys
from toys import *
from advrepro import evaluate

def watched(*given):
    before = set(sys.modules)
    found = ATTACKS["pgd"](*given)
    assert not set(sys.modules) - before, sorted(set(sys.modules) - before)[:5]
    return found

evaluate(small_net(), *inputs_for(small_net()), watched)
"""
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[1]).returncode == 0
    )


def test_no_copy_of_the_model_outlives_the_call(monkeypatch):
    copies, streamline = [], target.streamline

    def noted(*given):
        fast = streamline(*given)
        copies.extend(weakref.ref(weight) for weight in fast.parameters())
        return fast

    monkeypatch.setattr(target, "streamline", noted)
    gc.disable()
    try:
        evaluate(MODEL, IMAGES, LABELS, ATTACKS["pgd"])
        assert copies and not any(copy() is not None for copy in copies)
    finally:
        gc.enable()


def test_a_compiler_that_fails_costs_only_speed(monkeypatch, caplog):
    def broken(*_, **__):
        raise RuntimeError("Python.h: No such file or directory")

    monkeypatch.setattr(torch, "compile", lambda *_, **__: broken)
    outcome = evaluate(MODEL, IMAGES, LABELS, ATTACKS["pgd"], compile=True)
    expected = evaluate(MODEL, IMAGES, LABELS, ATTACKS["pgd"])
    assert torch.equal(outcome.adversarial, expected.adversarial)
    assert outcome.passes == expected.passes and "Python.h" in caplog.text


def test_the_callers_precision_is_suspended_and_then_restored(monkeypatch):
    backends = torch.backends
    operations = [backends.cuda.matmul, backends.cudnn.conv, backends.mkldnn.matmul]
    monkeypatch.setattr(backends, "fp32_precision", "tf32")
    monkeypatch.setattr(backends.cudnn, "deterministic", True)
    with true_float32():
        assert {each.fp32_precision for each in operations} == {"ieee"}
        assert backends.cudnn.deterministic
    assert {each.fp32_precision for each in operations} == {"tf32"}
    backends.fp32_precision = "ieee"
    assert backends.cuda.matmul.fp32_precision == "ieee"


@pytest.mark.parametrize("classes", [2, 3])
def test_autoattack_finds_a_linear_models_exact_accuracy_with_few_classes(classes, monkeypatch):
    monkeypatch.setattr("pyautoattack.square.SquareAttack.perturb", lambda _, x, y: x)  # slow
    model = seeded(lambda: nn.Sequential(nn.Flatten(), nn.Linear(192, classes)).eval())
    images, labels = inputs_for(model, count=16, dtype=torch.float32, low=0.1)
    weight, logits = model[1].weight.detach(), model(images).detach()
    reach = (weight[labels, None] - weight).abs().sum(2)
    needed = ((logits.gather(1, labels[:, None]) - logits) / reach).nan_to_num(1).amin(1)
    radius = float(needed.quantile(0.5))
    stands = needed > radius
    predicted = evaluate(model, images, labels, AutoAttack(radius=radius)).predicted
    assert stands.sum() == 8 and torch.equal(predicted == labels, stands)

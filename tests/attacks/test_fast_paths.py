"""Each fast path against the plain one, as far as a CPU can run it."""

import random

import pytest
import torch
from torch import nn
from torchvision.models import resnet18
from toys import ATTACKS, Then, inputs_for, seeded, small_net, tried

from advrepro import evaluate
from advrepro.attacks import evaluation
from advrepro.attacks.speed import batching, copies
from advrepro.attacks.speed.first_convolution import NarrowConv
from advrepro.attacks.speed.replay import overwrite
from advrepro.attacks.speed.streamline import streamline
from advrepro.core.hardware import uses_half
from advrepro.models.preact import preact_resnet18

every_attack = pytest.mark.parametrize("attack", ATTACKS.values(), ids=ATTACKS)


def norms_in(model):
    return sum(isinstance(module, nn.BatchNorm2d) for module in model.modules())


@pytest.mark.parametrize(("make", "left"), [(resnet18, 0), (lambda: preact_resnet18(width=8), 9)])
def test_folding_removes_the_norms_that_follow_a_convolution(make, left):
    model = seeded(make)
    images = seeded(lambda: torch.rand(4, 3, 32, 32))
    model(images)
    before = norms_in(model)
    fast = streamline(tried(model.eval(), images), torch.float32)
    assert (norms_in(model), norms_in(fast)) == (before, left)
    torch.testing.assert_close(fast(images), model(images), atol=1e-4, rtol=1e-4)


@every_attack
@pytest.mark.parametrize("shortcut", ["streamline", "padding", "pools"])
def test_a_shortcut_changes_no_result(monkeypatch, attack, shortcut):
    model = small_net()
    case = (model, *inputs_for(model))
    expected = evaluate(*case, attack)
    if shortcut == "streamline":
        monkeypatch.setattr(copies, "repays", lambda *_: False)
    elif shortcut == "padding":
        monkeypatch.setattr(batching, "padded_size", lambda rows, batch, *_: batch)
    else:
        monkeypatch.setattr(evaluation, "pool_size", lambda *_: 10)
    outcome = evaluate(*case, attack, batch_size=5)
    torch.testing.assert_close(outcome.adversarial, expected.adversarial)
    assert outcome.passes == expected.passes


class Viewing(nn.Module):
    """Branches on its input, so cannot be traced, and calls .view, so cannot be channels-last."""

    def __init__(self, model):
        super().__init__()
        self.features, self.head = model[:6], model[-1]

    def forward(self, images):
        if images.max() > 2:
            images = images / 255
        return self.head(self.features(images).view(len(images), -1))


def test_a_model_that_resists_every_shortcut_still_runs():
    model = small_net()
    images, labels = inputs_for(model)
    outcome = evaluate(Viewing(model), images, labels, ATTACKS["cw"])
    expected = evaluate(model, images, labels, ATTACKS["cw"])
    torch.testing.assert_close(outcome.adversarial, expected.adversarial)


def test_a_hook_on_a_folded_norm_is_not_lost():
    model = small_net()
    model[1].register_forward_hook(lambda module, inputs, output: -output)
    assert streamline(tried(model, inputs_for(model)[0]), torch.float64) is None


def test_a_custom_gradient_survives():
    class RoundStraightThrough(torch.autograd.Function):
        forward = staticmethod(lambda context, x: (255 * x).round() / 255)
        backward = staticmethod(lambda context, gradient: gradient)

    model = Then(small_net(), before=RoundStraightThrough.apply)
    outcome = evaluate(model, *inputs_for(model), ATTACKS["pgd"])
    assert (outcome.accuracy, outcome.unusable_gradients) == (0, 0)


@pytest.mark.parametrize("name", ["cw", "deepfool", "pgd"])
def test_successes_in_float16_hold_in_float32(monkeypatch, name):
    model = small_net(dtype=torch.float32)
    images, labels = inputs_for(model, count=64, dtype=torch.float32)
    full = evaluate(model, images, labels, ATTACKS[name])
    monkeypatch.setattr(copies, "uses_half", lambda *_: True)
    half = evaluate(model, images, labels, ATTACKS[name], precision="float16")
    assert (half.dtype, half.adversarial.dtype) == (torch.float16, torch.float32)
    assert torch.equal(half.fooled, full.fooled)


def test_overwriting_a_state_with_its_own_tensors_swapped():
    first, second = torch.zeros(2), torch.ones(2)
    overwrite((first, (second,)), (second, (first,)))
    assert (first.tolist(), second.tolist()) == ([1, 1], [0, 0])


@pytest.mark.parametrize("seed", range(40))
def test_the_tiled_input_gradient_is_the_convolutions(seed):
    pick = random.Random(seed).randint
    channels, size = pick(1, 3), pick(1, 7)
    shape = (2, channels, pick(7, 20), pick(7, 20))
    conv = seeded(lambda: nn.Conv2d(channels, 5, size, pick(1, 4), pick(0, 3)).double())
    images = seeded(lambda: torch.rand(shape, dtype=torch.float64)).requires_grad_()
    ours, theirs = (
        torch.autograd.grad(layer(images).sin().sum(), images) for layer in (NarrowConv(conv), conv)
    )
    torch.testing.assert_close(ours, theirs)


@pytest.mark.parametrize(
    ("name", "precision", "dtype"),
    [
        ("cw", "auto", torch.float16),
        ("cw", "float32", torch.float32),
        ("deepfool", "auto", torch.float32),
        ("deepfool", "float16", torch.float16),
    ],
)
def test_the_precision_that_a_gpu_would_use(monkeypatch, name, precision, dtype):
    monkeypatch.setattr(copies, "uses_half", lambda _, p: uses_half(torch.device("cuda"), p))
    model = small_net(dtype=torch.float32)
    case = (model, *inputs_for(model, count=2, dtype=torch.float32))
    assert evaluate(*case, ATTACKS[name], precision=precision).dtype == dtype

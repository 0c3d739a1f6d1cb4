"""Sieve against a linear model's exact optimum, the reference suite and its published counts."""

from copy import deepcopy

import pytest
import torch
from torch import nn
from toys import Then, inputs_for, seeded, small_net

from advrepro import evaluate
from advrepro.attacks import FGSM, AutoAttack, Sieve
from advrepro.attacks.challenge import Challenger
from advrepro.attacks.journal import Journal
from advrepro.data.prepare import prepare
from advrepro.data.settings import DataSettings
from benchmarks import checkpoints

DUALS = {"linf": 1, "l2": 2}


def linear(classes):
    return seeded(lambda: nn.Sequential(nn.Flatten(), nn.Linear(192, classes))).double()


def exact_distances(model, images, labels, norm):
    """To the nearest class boundary: the margin over the dual norm of the weights' difference."""
    weight, logits = model[1].weight.detach(), model(images).detach()
    margins = logits.gather(1, labels[:, None]) - logits
    lengths = (weight[labels][:, None] - weight).norm(DUALS[norm], dim=2)
    return (margins / lengths).nan_to_num(torch.inf).amin(1)


@pytest.mark.parametrize("norm", DUALS)
@pytest.mark.parametrize("classes", [2, 3, 10, 1000])
def test_it_fools_exactly_the_images_that_a_linear_model_allows(classes, norm):
    model = linear(classes)
    images, labels = inputs_for(model, 60, low=0.25)
    distances = exact_distances(model, images, labels, norm)
    radius = float(distances.quantile(0.5))
    outcome = evaluate(model, images, labels, Sieve(radius=radius, norm=norm))
    assert torch.equal(outcome.fooled, distances < radius)
    change = (outcome.adversarial - images).flatten(1)
    assert change.norm(torch.inf if norm == "linf" else 2, dim=1).max() <= radius * (1 + 1e-9)
    assert not outcome.challenge.misled


@pytest.mark.parametrize("norm", DUALS)
def test_the_reference_suite_reaches_that_optimum_with_two_classes(norm):
    model = linear(2)
    images, labels = inputs_for(model, 6, low=0.25)
    distances = exact_distances(model, images, labels, norm)
    radius, state = float(distances.quantile(0.5)), torch.get_rng_state()
    outcome = evaluate(model, images, labels, AutoAttack(radius=radius, norm=norm))
    assert torch.equal(outcome.fooled, distances < radius)
    assert outcome.forward_passes > 2500  # Square's 5,000 queries, on half of the images
    assert torch.equal(torch.get_rng_state(), state)


@pytest.mark.parametrize("scale", [2.0**-10, 2.0**10])
def test_the_scale_of_the_logits_changes_nothing(scale):
    model = small_net()
    images, labels = inputs_for(model, 60)
    usual = evaluate(model, images, labels, Sieve(radius=0.006))
    scaled = evaluate(Then(model, after=lambda z: scale * z), images, labels, Sieve(radius=0.006))
    assert 0.2 < usual.accuracy < 0.8
    assert torch.equal(scaled.fooled, usual.fooled)
    torch.testing.assert_close(scaled.adversarial, usual.adversarial)


def test_the_batch_size_and_order_change_nothing():
    model = small_net()
    images, labels = inputs_for(model, 60)
    usual = evaluate(model, images, labels, Sieve(radius=0.006))
    other = evaluate(model, images.flip(0), labels.flip(0), Sieve(radius=0.006), batch_size=16)
    assert torch.equal(other.fooled.flip(0), usual.fooled)


def test_gradients_that_point_the_wrong_way_are_found_out():
    honest = linear(10)
    misleading = Then(honest, before=lambda x: 2 * x.detach() - x)
    images, labels = inputs_for(honest, 20, low=0.25)
    radius = 1.5 * float(exact_distances(honest, images, labels, "linf").max())
    assert evaluate(misleading, images, labels, FGSM(radius=radius)).accuracy > 0.5
    outcome = evaluate(misleading, images, labels, Sieve(radius=radius))
    assert outcome.accuracy == 0
    assert outcome.challenge.misled
    assert outcome.challenge.fooled > 0


def test_mild_masking_is_found_out_from_the_first_wave(real_data, mnist_test, monkeypatch):
    """On this network PGD and the sieve alone leave about 4 points more than the suite does."""
    images, labels = (each[:100] for each in mnist_test)
    monkeypatch.setattr(Challenger, "_everything", lambda self: None)  # slow
    model = checkpoints.robust_mnist(real_data)
    for seed in range(3):
        assert evaluate(model, images, labels, Sieve(radius=0.3), seed).challenge.misled


def test_no_radius_and_no_survivors():
    model = small_net()
    images, labels = inputs_for(model, 5)
    assert evaluate(model, images, labels, Sieve(radius=0)).accuracy == 1
    assert evaluate(model, images, labels, Sieve(radius=1)).accuracy == 0
    assert evaluate(model, images[:1], (labels[:1] + 1) % 10, Sieve(radius=0.1)).passes == 0


def test_it_carries_on_from_any_point_of_its_journal():
    model, entries = small_net(), []
    given = model, *inputs_for(model, 100), Sieve(radius=0.006)
    whole = evaluate(*given, batch_size=8, journal=Journal(entries, lambda: None))
    assert len(entries) >= 4
    for kept in (1, len(entries) - 1):
        added = []
        journal = Journal(deepcopy(entries[:kept]), lambda added=added: added.append(1))
        resumed = evaluate(*given, batch_size=8, journal=journal)
        assert len(added) == len(entries) - kept
        assert torch.equal(resumed.adversarial, whole.adversarial)
        assert (resumed.passes, resumed.challenge) == (whole.passes, whole.challenge)


@pytest.mark.parametrize(
    ("network", "left"), [(checkpoints.robust_cifar10, 228), (checkpoints.resnet2b, 267)]
)
def test_it_leaves_no_more_than_the_reference_suite(real_data, network, left):
    """The counts are pyautoattack's, on the first 500 test images."""
    test = prepare(DataSettings(source="cifar10"), real_data)[1]
    images, labels = torch.from_numpy(test.images[:500]) / 255, torch.from_numpy(test.labels[:500])
    outcome = evaluate(network(real_data), images, labels, Sieve(radius=2 / 255))
    assert left - 5 <= (~outcome.fooled).sum() <= left + 1
    assert outcome.passes + outcome.forward_passes < 85
    assert not outcome.challenge.misled

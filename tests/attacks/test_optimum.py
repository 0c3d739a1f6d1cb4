"""On a linear model the best attack is known exactly."""

import pytest
import torch
from torch import nn
from toys import inputs_for, l2, seeded

from advrepro import evaluate
from advrepro.attacks import CW, FOGDM, GSDM, PGD, DeepFool


def linear(classes):
    model = seeded(lambda: nn.Sequential(nn.Flatten(), nn.Linear(192, classes)).double())
    with torch.no_grad():
        model[1].weight *= 10
        model[1].bias.copy_(-model[1].weight.sum(1) / 2)  # boundaries pass near the images
    return model.requires_grad_(False)


def distance_to_boundary(model, images, labels, dual_norm=2):
    logits, weight = model(images), model[1].weight
    gaps = logits.gather(1, labels[:, None]) - logits
    norms = (weight[labels][:, None] - weight).norm(dual_norm, dim=2)
    return (gaps / norms).nan_to_num(torch.inf).amin(1)


@pytest.mark.parametrize("classes", [2, 3, 10])
def test_deepfool_lands_on_the_nearest_boundary(classes):
    model = linear(classes)
    images, labels = inputs_for(model, low=0.3)
    outcome = evaluate(model, images, labels, DeepFool(overshoot=0))
    assert outcome.fooled.all()
    expected = distance_to_boundary(model, images, labels) + 1e-4
    torch.testing.assert_close(l2(outcome, images), expected)
    assert outcome.passes == classes - 1  # in one step


@pytest.mark.parametrize(
    "attack",
    [
        CW(c=0.3, rate=0.001, steps=1000, shrink=1e-9),
        FOGDM(c=0.3, rate=0.001, order=1.2, offset=0, steps=1000, shrink=1e-9),
    ],
)
def test_penalty_attacks_reach_the_optimum(attack):
    model = linear(2)
    images, labels = inputs_for(model, low=0.3)
    outcome = evaluate(model, images, labels, attack)
    ratios = l2(outcome, images) / distance_to_boundary(model, images, labels)
    assert outcome.fooled.all()
    assert ratios.min() >= 1
    assert ratios.median() <= 1.01


@pytest.mark.parametrize("keep", ["any", "highest_loss", "last"])
def test_pgd_fools_exactly_the_images_within_its_radius(keep):
    model = linear(2)
    images, labels = inputs_for(model, count=200, low=0.3)
    attack = PGD(radius=0.007, step_size=0.002, steps=10, keep=keep)
    expected = distance_to_boundary(model, images, labels, dual_norm=1) < attack.radius
    assert 0.2 < expected.double().mean() < 0.8
    assert torch.equal(evaluate(model, images, labels, attack).fooled, expected)


@pytest.mark.parametrize("attack", [CW(), FOGDM(), GSDM(), DeepFool()])
def test_black_pixels_can_move(attack):
    model = nn.Sequential(nn.Flatten(), nn.Linear(4, 2)).requires_grad_(False)
    model[1].weight.copy_(torch.tensor([[0.0, 0, 0, 0], [5, 5, 0, 0]]))
    model[1].bias.copy_(torch.tensor([0.5, -0.5]))
    images = torch.tensor([0.0, 0, 0.5, 0.5]).view(1, 1, 2, 2)
    assert evaluate(model, images, torch.tensor([0]), attack).fooled.all()

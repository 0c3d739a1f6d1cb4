"""L2, the margin loss and targets, against a linear model's closed forms and against peers."""

import pytest
import torch
from torch import nn
from toys import inputs_for, l2, seeded, small_net

from advrepro import evaluate
from advrepro.attacks import CW, DDN, FGSM, FMN, FOGDM, GSDM, MIFGSM, PGD, DeepFool, Sieve
from advrepro.attacks.ball import Ball
from advrepro.core.errors import InputError


def two_classes():
    model = seeded(lambda: nn.Sequential(nn.Flatten(), nn.Linear(192, 2))).double()
    images, labels = inputs_for(model, low=0.25)
    weight = model[1].weight.detach()
    return model, images, labels, (weight[1 - labels] - weight[labels]).view_as(images)


@pytest.mark.parametrize("loss", ["cross_entropy", "margin"])
@pytest.mark.parametrize("norm", ["linf", "l2"])
@pytest.mark.parametrize("kind", [FGSM, MIFGSM, PGD])
@pytest.mark.parametrize("targeted", [False, True])
def test_a_linear_models_worst_point_is_reached(kind, norm, loss, targeted):
    model, images, labels, normal = two_classes()
    unit = normal.sign() if norm == "linf" else normal / normal[0].norm()
    options = {"keep": "last", "steps": 200} if kind is PGD else {}
    attack = kind(radius=0.1, norm=norm, loss=loss, **options)
    outcome = evaluate(model, images, labels, attack, targets=1 - labels if targeted else None)
    torch.testing.assert_close(outcome.adversarial, images + 0.1 * unit)


@pytest.mark.parametrize("norm", ["linf", "l2"])
@pytest.mark.parametrize("seed", range(5))
def test_a_projection_lands_in_the_ball_and_the_box_and_leaves_their_points_alone(norm, seed):
    images, points = seeded(lambda: (torch.rand(9, 3, 4, 5), 3 * torch.randn(9, 3, 4, 5)), seed)
    ball = Ball(0.05 + seed / 5, norm)
    inside = ball.project(points, ball.around(images))
    assert 0 <= inside.min() <= inside.max() <= 1
    assert ball.length(inside - images).max() <= ball.radius + 1e-6
    torch.testing.assert_close(ball.project(inside, ball.around(images)), inside)


def test_a_tiny_gradient_still_gives_a_whole_step_in_l2():
    ball = Ball(1.0, "l2")
    assert ball.length(ball.steepest(torch.full((1, 3, 4, 4), 1e-28))) == pytest.approx(1)
    assert ball.length(ball.steepest(torch.zeros(1, 3, 4, 4))) == 0


@pytest.mark.parametrize("targeted", [False, True])
@pytest.mark.parametrize("norm", ["linf", "l2"])
def test_pgd_takes_torchattacks_steps(norm, targeted):
    torchattacks = pytest.importorskip("torchattacks")
    model = small_net()
    images, labels = inputs_for(model, low=0.2)
    targets, radius = (labels + 3) % 10, 0.05 if norm == "linf" else 0.4
    kind = torchattacks.PGD if norm == "linf" else torchattacks.PGDL2
    peer = kind(model, radius, radius / 4, steps=8, random_start=False)
    if targeted:
        peer.set_mode_targeted_by_label(quiet=True)
    attack = PGD(radius=radius, norm=norm, steps=8, random_start=False, keep="last")
    ours = evaluate(model, images, labels, attack, targets=targets if targeted else None)
    theirs = peer(images, targets if targeted else labels)
    torch.testing.assert_close(ours.adversarial, theirs, atol=1e-4, rtol=0)


def test_margin_pgd_takes_foolboxs_steps_on_that_loss():
    foolbox = pytest.importorskip("foolbox")

    class Peer(foolbox.attacks.LinfPGD):
        def get_loss_fn(self, model, labels):
            def loss(points):
                logits = model(points).raw
                rival = logits.scatter(1, labels.raw[:, None], -torch.inf).amax(1)
                return type(points)((rival - logits.gather(1, labels.raw[:, None])[:, 0]).sum())

            return loss

    model = small_net()
    images, labels = inputs_for(model)
    peer = Peer(abs_stepsize=0.01, steps=8, random_start=False)
    theirs = peer(foolbox.PyTorchModel(model, (0, 1), "cpu"), images, labels, epsilons=0.04)[1]
    attack = PGD(radius=0.04, steps=8, random_start=False, keep="last", loss="margin")
    torch.testing.assert_close(evaluate(model, images, labels, attack).adversarial, theirs)


@pytest.mark.parametrize(
    "attack", [CW(anneal=True, rate=0.02, steps=300), DDN(steps=300), FMN(steps=300)]
)
def test_a_targeted_search_for_the_least_change_finds_the_linear_one(attack):
    model, images, labels, normal = two_classes()
    exact = model(images).diff().abs()[:, 0].detach() / normal[0].norm()
    outcome = evaluate(model, images, labels, attack, targets=1 - labels)
    assert outcome.on_target == 1
    assert (l2(outcome, images) / exact).median() == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("attack", [PGD(radius=0.3, keep="first"), CW(), FOGDM(), GSDM(), FMN()])
def test_the_target_is_reached_and_not_just_any_wrong_class(attack):
    model = small_net()
    images, labels = inputs_for(model)
    targets = torch.full_like(labels, int(labels[0]))
    outcome = evaluate(model, images, labels, attack, targets=targets)
    others = labels != targets
    assert outcome.on_target == (outcome.predicted == targets)[others].double().mean() > 0.9


def test_rules_choose_a_wrong_class():
    model = small_net()
    images, labels = inputs_for(model, 900)
    least, drawn = (
        evaluate(model, images, labels, FGSM(radius=0.1, target=rule)).targets
        for rule in ("least_likely", "random")
    )
    assert torch.equal(least, model(images).argmin(1))
    counts = ((drawn - labels) % 10).bincount()
    assert counts[0] == 0
    assert counts[1:].min() > 50


@pytest.mark.parametrize(
    ("attack", "targets", "cause"),
    [
        (DeepFool(), torch.zeros(24).long(), "takes no targets"),
        (Sieve(radius=0.1), torch.zeros(24).long(), "takes no targets"),
        (FGSM(radius=0.1), torch.zeros(3).long(), "24 class numbers"),
        (FGSM(radius=0.1), torch.full((24,), 10), "from 0 to 9"),
        (FGSM(radius=0.1, target="cat"), None, "a class from 0 to 9"),
        (FGSM(radius=0.1, target="random"), torch.zeros(24).long(), "not both"),
    ],
)
def test_targets_that_cannot_be_sought_are_refused(attack, targets, cause):
    model = small_net()
    with pytest.raises(InputError, match=cause):
        evaluate(model, *inputs_for(model), attack, targets=targets)


def test_only_an_l2_radius_can_exceed_one():
    assert PGD(radius=8, norm="l2").step_size == 2
    with pytest.raises(ValueError, match="did you mean 8/255"):
        PGD(radius=8)

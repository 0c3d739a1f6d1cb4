"""DDN, FMN, the search over c, MI-FGSM and the printed algorithms, against others' answers."""

import pytest
import torch
from torch import nn
from torch.nn.functional import cross_entropy, mse_loss
from toys import inputs_for, l2, seeded, small_net

from advrepro import evaluate
from advrepro.attacks import CW, DDN, FMN, MIFGSM, Descent
from advrepro.attacks.descent import HeavyBall
from advrepro.attacks.printed import Algorithm1, Algorithm2

MODEL = small_net(dtype=torch.float32)
IMAGES, LABELS = inputs_for(MODEL, dtype=torch.float32)


def distances(adversarial):
    assert (MODEL(adversarial).argmax(1) != LABELS).all()
    return (adversarial - IMAGES).flatten(1).norm(dim=1).detach()


@pytest.mark.parametrize("steps", [10, 100])
@pytest.mark.parametrize("name", ["ddn", "fmn"])
def test_minimum_norm_attacks_find_what_adv_libs_do(name, steps):
    peers = pytest.importorskip("adv_lib.attacks")
    if name == "ddn":
        theirs, attack = peers.ddn(MODEL, IMAGES, LABELS, steps=steps, levels=None), DDN
    else:
        theirs, attack = peers.fmn(MODEL, IMAGES, LABELS, norm=2, steps=steps), FMN
    outcome = evaluate(MODEL, IMAGES, LABELS, attack(steps=steps))
    ratio = distances(outcome.adversarial) / distances(theirs)
    assert outcome.passes == steps
    # We also judge the last iterate, which can only help.
    assert ratio.max() < 1.05 and 0.94 < ratio.median() < 1.005


def test_the_search_over_c_finds_what_adv_libs_does():
    peers = pytest.importorskip("adv_lib.attacks")
    shared = {"learning_rate": 0.02, "initial_const": 1e-3, "abort_early": False}
    theirs = peers.carlini_wagner_l2(
        MODEL, IMAGES, LABELS, binary_search_steps=6, max_iterations=60, **shared
    )
    one_run = CW(c=1e-3, rate=0.02, steps=60, shrink=1e-6)
    outcome = evaluate(MODEL, IMAGES, LABELS, one_run.changed({"searches": 6}))
    assert outcome.passes == 360
    assert (distances(outcome.adversarial) / distances(theirs)).median() == pytest.approx(1, 0.02)
    assert evaluate(MODEL, IMAGES, LABELS, one_run).accuracy > 0.5


@pytest.mark.parametrize(
    "attack",
    [
        DDN(steps=300),
        FMN(steps=300),
        Descent(steps=300, c=3, rate=0.3, anneal=True),
        Descent(steps=300, c=3, rate=0.1, momentum=0.8, anneal=True),
    ],
    ids=["ddn", "fmn", "gd", "momentum"],
)
def test_the_distance_to_a_plane_is_found(attack):
    model = seeded(lambda: nn.Sequential(nn.Flatten(), nn.Linear(192, 2))).double()
    images, labels = inputs_for(model, low=0.3)
    gap = model(images).diff()[:, 0].abs().detach()
    ratio = l2(evaluate(model, images, labels, attack), images) / (
        gap / model[1].weight.diff(dim=0).norm().detach()
    )
    assert ratio.min() >= 1 and ratio.median() < 1.02


def test_heavy_ball_is_torchs_momentum():
    theirs = torch.tensor([-5.0, -2.0], requires_grad=True)
    ours, memory, curvature = theirs.detach().clone(), (torch.zeros(2),), torch.tensor([0.2, 4.0])
    optimiser = torch.optim.SGD([theirs], lr=0.1, momentum=0.7)
    for _ in range(9):
        theirs.grad = curvature * theirs.detach()
        optimiser.step()
        ours, memory = HeavyBall(0.7).step(ours, curvature * ours, torch.tensor(0.1), memory)
    torch.testing.assert_close(ours, theirs.detach())


def test_mifgsm_is_torchattacks():
    peer = pytest.importorskip("torchattacks").MIFGSM(MODEL, eps=0.01, alpha=0.003, steps=6)
    theirs = peer(IMAGES, LABELS)
    outcome = evaluate(MODEL, IMAGES, LABELS, MIFGSM(radius=0.01, step_size=0.003, steps=6))
    assert 0 < outcome.accuracy < 1
    assert ((outcome.adversarial - theirs).abs() < 1e-6).double().mean() > 0.999


def gradient(function, w):
    w = w.detach().requires_grad_()
    return torch.autograd.grad(function(w), w)[0]


def test_the_printed_algorithms_are_their_listings():
    model = small_net()
    x, y = inputs_for(model, count=1)
    shared = {"c": 2, "rate": 0.01, "steps": 4, "loss": "log_probability", "keep": "last"}

    def f(w):
        return -cross_entropy(model(w), y)

    w0, w1, w = x, x + 0.01, x
    for _ in range(4):
        step = gradient(lambda w: mse_loss(w, x) + 2 * f(w), w1) * (w1 - w0).abs() ** (1 - 1.5)
        w0, w1 = w1, w1 - 0.01 * step
        w = (w - 0.01 * gradient(f, w).sign()).tanh()
    first = evaluate(model, x, y, Algorithm1(order=1.5, **shared))
    torch.testing.assert_close(first.adversarial, (w1.tanh() + 1) / 2)
    torch.testing.assert_close(evaluate(model, x, y, Algorithm2(**shared)).adversarial, w)


def test_algorithm_1_gives_no_image_where_it_divides_by_zero():
    outcome = evaluate(MODEL, IMAGES, LABELS, Algorithm1(offset=0, steps=3, keep="last"))
    assert torch.equal(outcome.adversarial, IMAGES)


def test_fmn_does_not_stall_where_pixels_are_clipped():
    images = IMAGES.round()  # every step pushes half of these out of [0, 1]
    labels = MODEL(images).argmax(1)
    assert evaluate(MODEL, images, labels, FMN(steps=50)).accuracy == 0

"""Each baseline against its step on a linear model, worked out in NumPy with no autograd."""

from pkgutil import resolve_name

import numpy as np
import pytest
import torch
from scipy.special import softmax
from torch import nn
from torch.nn.functional import cross_entropy
from toys import seeded

from advrepro.attacks.ball import Ball
from advrepro.training.batches import Crop
from advrepro.training.settings import Method

EPS, SHAPE, K = 8 / 255, (6, 1, 9, 9), 4
MODEL = seeded(lambda: nn.Sequential(nn.Flatten(), nn.Linear(81, K))).double()
W, B = (each.detach().numpy() for each in MODEL.parameters())
IMAGES, LABELS = (
    seeded(lambda: torch.rand(SHAPE).double().mul(1.2).sub(0.1).clamp(0, 1)),
    torch.arange(6) % K,
)
X, Y = IMAGES.flatten(1).numpy(), np.eye(K)[LABELS]
ROWS = torch.tensor([7, 0, 3, 9, 1, 4])


def z(x):
    return x @ W.T + B


def p(x):
    return softmax(z(x), 1)


def ce(x, targets=Y):
    return -(targets * np.log(p(x))).sum(1).mean()


def g(x, targets=Y):
    return (p(x) - targets) @ W / len(x)


def inside(x):
    return np.clip(np.clip(x, X - EPS, X + EPS), 0, 1)


def drawn(sampler):
    """What a method that is called under `seeded` draws first."""
    return seeded(lambda: sampler(IMAGES)).flatten(1).numpy()


def baseline(kind, **arguments):
    method = Method(kind=kind, arguments=arguments)
    return resolve_name(method.baseline.code)(**method.arguments)


def call(method, **extras):
    return seeded(lambda: method(MODEL, IMAGES.clone(), LABELS, EPS, Ball(EPS), **extras))


def assert_step(result, adversarial, loss=None):
    found = result if loss is None else result[0]
    np.testing.assert_allclose(found.detach().flatten(1), adversarial, atol=1e-12)
    if loss is not None:
        assert result[1].item() == pytest.approx(loss, rel=1e-9)


def test_free_learns_and_steps_from_one_backward_pass():
    free, losses, point = baseline("free"), [], X

    def learn(loss):
        losses.append(loss.item())
        loss.backward()

    for _ in range(3):
        assert_step(call(free, criterion=cross_entropy, learn=learn), point)
        assert losses[-1] == pytest.approx(ce(point))
        point = inside(point + EPS * np.sign(g(point)))
    assert len(losses) == 3


def test_grad_align():
    adversarial = inside(X + EPS * np.sign(g(X)))
    a, b = g(X), g(inside(X + EPS * (2 * drawn(torch.rand_like) - 1)))
    cosines = (a * b).sum(1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
    result = call(baseline("grad_align"), criterion=cross_entropy)
    assert_step(result, adversarial, ce(adversarial) + 0.2 * (1 - cosines.mean()))


def test_atta_carries_on_through_a_flip_and_is_reset():
    atta, given = baseline("atta"), {"indices": ROWS, "count": 10}
    plain = Crop.none(ROWS)
    first = inside(X + 0.015 * np.sign(g(X)))
    assert_step(call(atta, crop=plain, epoch=0, **given), first)
    start = inside(X + (first - X).reshape(SHAPE)[..., ::-1].reshape(X.shape))
    mirrored = plain._replace(mirrored=~plain.mirrored)
    second = inside(start + 0.015 * np.sign(g(start)))
    assert_step(call(atta, crop=mirrored, epoch=1, **given), second)
    assert_step(call(atta, crop=plain, epoch=10, **given), first)


def test_fgsm_mep():
    mep, momentum = baseline("fgsm_mep"), 0
    delta = EPS * np.sign(drawn(torch.randn_like))
    targets = 0.6 * Y + 0.4 / (K - 1) * (1 - Y)
    for epoch in range(3):
        start = inside(X + delta)
        gradient = g(start, targets)
        adversarial = inside(X + delta + EPS * np.sign(gradient))
        loss = ce(adversarial, targets) + 10 * np.mean((z(adversarial) - z(start)) ** 2)
        assert_step(call(mep, indices=ROWS, count=10, epoch=epoch), adversarial, loss)
        momentum = 0.3 * momentum + gradient / np.abs(gradient).sum()
        delta = np.clip(delta + EPS * np.sign(momentum), -EPS, EPS)


def test_nuat_ascends_its_penalty_on_alternate_batches():
    nuat, weight = baseline("nuat"), 4 * 0.75
    start = inside(X + EPS / 2 * np.sign(drawn(torch.randn_like)))
    u, _, v = np.linalg.svd(z(start) - z(X), full_matrices=False)
    for gradient in (g(start), g(start) + weight * u @ v @ W / len(X)):
        adversarial = inside(start + EPS * np.sign(gradient))
        penalty = np.linalg.svd(z(adversarial) - z(X), compute_uv=False).sum() / len(X)
        result = call(nuat, criterion=cross_entropy, progress=0.75)
        assert_step(result, adversarial, ce(X) + weight * penalty)


def test_trades():
    point = inside(X + 0.001 * drawn(torch.randn_like))
    for _ in range(10):
        point = inside(point + 0.007 * np.sign((p(point) - p(X)) @ W))
    divergence = (p(X) * np.log(p(X) / p(point))).sum(1).mean()
    assert_step(call(baseline("trades"), criterion=cross_entropy), point, ce(X) + 6 * divergence)


@pytest.mark.parametrize("seed", range(3))
def test_undoing_a_crop_puts_back_what_it_showed_and_keeps_the_rest(seed):
    crop = Crop.random(6, torch.Generator().manual_seed(seed))
    whole = IMAGES + 1
    assert torch.equal(crop.undo(crop.apply(whole), whole), whole)
    changed = crop.undo(2 * crop.apply(whole), whole)
    assert torch.equal(crop.apply(changed), 2 * crop.apply(whole))
    assert (changed != whole).sum() == (crop.apply(whole) > 0).sum()

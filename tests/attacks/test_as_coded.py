"""Our batched attacks against the plain way: one image at a time, with autograd and torch.optim."""

from pathlib import Path

import pytest
import torch
import yaml
from torch.nn.functional import cross_entropy, one_hot
from toys import inputs_for, small_net

from advrepro import attacks, evaluate
from advrepro.attacks.ball import Ball
from advrepro.config.load import load

CONFIG = load(yaml.safe_load((Path(__file__).parents[2] / "config.yaml").read_text()))


def objective(model, settings, w, image, label):
    point = (torch.tanh(w) + 1) / 2
    logits, clean = model(point)[0], model(image)[0].detach()
    own = one_hot(clean.argmax() if settings.away_from == "prediction" else label, len(logits))
    mask = (lambda z: z * (1 - own)) if settings.zero_mask else (lambda z: z - 1e9 * own)
    if settings.loss == "margin":
        scores = logits.log_softmax(0) if settings.scores == "log_probabilities" else logits
        loss = (scores[label] - mask(scores).max()).clamp(min=-settings.confidence)
    elif settings.loss == "log_probability":
        loss = logits.log_softmax(0)[label]
    else:
        loss = cross_entropy(logits, mask(clean).argmax())
    return (point - image).square().sum() + settings.c * loss


def plain_cw(model, settings, image, label):
    w = torch.zeros_like(image, requires_grad=True)
    optimiser, checked = torch.optim.Adam([w], lr=settings.rate), torch.inf
    for step in range(settings.steps):
        value = objective(model, settings, w, image, label)
        if step % settings.abort_every == 0:
            if value > checked:
                break
            checked = value
        (w.grad,) = torch.autograd.grad(value, w)
        optimiser.step()
    return w.detach()


def plain_descent(model, settings, image, label):
    previous, w = image, image + getattr(settings, "offset", 0)
    for step in range(settings.steps):
        w = w.detach().requires_grad_()
        (gradient,) = torch.autograd.grad(objective(model, settings, w, image, label), w)
        if settings.kind == "fogdm":
            direction = gradient * ((w - previous).abs() + 1e-5) ** (1 - settings.order)
        else:
            direction = gradient.sign()
        rate = settings.rate if step < settings.late.after else settings.late.rate
        previous, w = w, w - rate * direction
    return w.detach()


@pytest.mark.parametrize("experiment", [CONFIG.pets, CONFIG.mnist], ids=["pets", "mnist"])
@pytest.mark.parametrize(
    ("name", "changes"), [("CW", {}), ("CW", {"rate": 0.5}), ("FOGDM", {}), ("GSDM", {})]
)
def test_the_papers_penalty_attacks(experiment, name, changes):
    # FOGDM is chaotic near its two-cycle, so compare before rounding errors have grown.
    changes = changes | ({} if name == "CW" else {"steps": 18})
    attack = getattr(attacks, name)(**experiment.attacks[name.lower()].model_dump() | changes)
    model = small_net()
    images, labels = inputs_for(model, count=4)
    labels[0] = (labels[0] + 1) % 10
    plain = plain_cw if name == "CW" else plain_descent
    ends = [plain(model, attack, x[None], y) for x, y in zip(images, labels, strict=True)]
    found = evaluate(model, images, labels, attack).adversarial
    torch.testing.assert_close(found, (torch.cat(ends).tanh() + 1) / 2, atol=1e-5, rtol=0)


def plain_restarts(model, attack, images, labels):
    """Each restart's end, with no image dropped and no cycle cut short."""
    generator = torch.Generator().manual_seed(0)
    for _ in range(attack.restarts):
        point = images + Ball(attack.radius).noise(images, generator)
        point = point.clamp(0, 1)
        for _ in range(attack.steps):
            logits = model(point.requires_grad_())
            (gradient,) = torch.autograd.grad(cross_entropy(logits, labels), point)
            standing = (logits.argmax(1) == labels)[:, None, None, None]
            delta = point.detach() + standing * attack.step_size * gradient.sign() - images
            point = (images + delta.clamp(-attack.radius, attack.radius)).clamp(0, 1)
        yield point


@pytest.mark.parametrize("steps", [3, 30, 33])
def test_both_restart_rules_equal_the_plain_loop(steps):
    model = small_net()
    images, labels = inputs_for(model, count=100)
    attack = attacks.PGD(radius=0.01, step_size=0.0025, steps=steps, restarts=4)
    ends = torch.stack(list(plain_restarts(model, attack, images, labels)))
    logits = model(ends.flatten(0, 1)).view(4, 100, 10)
    losses = torch.stack([cross_entropy(z, labels, reduction="none") for z in logits])

    strict = evaluate(model, images, labels, attack, batch_size=16)
    assert torch.equal(strict.fooled, (logits.argmax(2) != labels).any(0))
    assert 0.1 < strict.accuracy < 0.9

    wong = evaluate(model, images, labels, attack.model_copy(update={"keep": "highest_loss"}))
    kept = cross_entropy(model(wong.adversarial), labels, reduction="none")
    torch.testing.assert_close(kept, losses.amax(0))
    assert not (wong.fooled & ~strict.fooled).any()
    if steps > 3:
        assert wong.passes < 0.6 * steps * attack.restarts

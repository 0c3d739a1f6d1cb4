"""What `evaluate` promises for every attack and model."""

from copy import deepcopy

import pytest
import torch
from pydantic import ValidationError
from torch import nn
from toys import ATTACKS, Then, inputs_for, l2, small_net

from advrepro import evaluate
from advrepro.attacks import CW, FOGDM, PGD, DeepFool
from advrepro.core.errors import InputError

every_attack = pytest.mark.parametrize("attack", ATTACKS.values(), ids=ATTACKS)


def unit_peak(images):
    return images / images.amax((1, 2, 3), keepdim=True)


@pytest.fixture
def case():
    model = small_net()
    return model, *inputs_for(model)


@every_attack
def test_batch_size_and_order_change_nothing(case, attack):
    model, images, labels = case
    whole = evaluate(*case, attack).adversarial
    for size in (1, 7):
        torch.testing.assert_close(evaluate(*case, attack, batch_size=size).adversarial, whole)
    backwards = evaluate(model, images.flip(0), labels.flip(0), attack)
    torch.testing.assert_close(backwards.adversarial.flip(0), whole)


def test_the_seed_alone_decides_the_starts(case):
    state = torch.get_rng_state()
    first, again, other = (evaluate(*case, ATTACKS["pgd"], seed).adversarial for seed in (0, 0, 1))
    assert torch.equal(first, again)
    assert not torch.equal(first, other)
    assert torch.equal(state, torch.get_rng_state())


@every_attack
def test_the_model_and_inputs_are_left_as_found(case, attack):
    model, images, labels = case
    expected = evaluate(*case, attack)
    model.train()[1].eval()
    weights, sources = deepcopy(model.state_dict()), images.clone()
    with torch.inference_mode():
        outcome = evaluate(*case, attack)
    assert torch.equal(outcome.adversarial, expected.adversarial)
    assert [layer.training for layer in model] == [True, False] + [True] * 7
    assert all(w.grad is None and w.requires_grad for w in model.parameters())
    torch.testing.assert_close(model.state_dict(), weights, atol=0, rtol=0)
    assert torch.equal(images, sources)
    assert torch.equal(outcome.fooled, model.eval()(outcome.adversarial).argmax(1) != labels)


@pytest.mark.parametrize("classes", [2, 3, 35, 100])
@pytest.mark.parametrize("name", ["cw", "fogdm", "gsdm", "deepfool", "pgd"])
def test_successes_are_valid_images_and_hold_one_at_a_time(name, classes):
    model = small_net(classes, dtype=torch.float32)
    images, labels = inputs_for(model, dtype=torch.float32)
    outcome = evaluate(model, images, labels, ATTACKS[name])
    assert outcome.accuracy <= 0.25
    assert 0 <= outcome.adversarial.min() <= outcome.adversarial.max() <= 1
    alone = torch.cat([model(image[None]) for image in outcome.adversarial]).argmax(1)
    assert torch.equal(alone != labels, outcome.fooled)
    if name == "pgd":
        assert (outcome.adversarial - images).abs().max() <= 0.05 + 1e-7


@pytest.mark.parametrize("attack", [CW(), FOGDM(), DeepFool(), ATTACKS["pgd_first"]])
def test_an_image_that_is_already_wrong_is_not_touched(case, attack):
    model, images, labels = case
    outcome = evaluate(model, images, (labels + 1) % 10, attack)
    assert outcome.accuracy == 0
    assert torch.equal(outcome.adversarial, images)


@pytest.mark.parametrize("shift", [lambda z: z - 100, lambda z: z.log_softmax(1)])
def test_cw_reads_only_differences_of_logits(case, shift):
    model, images, labels = case
    shifted = evaluate(Then(model, after=shift), images, labels, ATTACKS["cw"])
    torch.testing.assert_close(shifted.adversarial, evaluate(*case, ATTACKS["cw"]).adversarial)


def test_a_saturated_softmax_does_not_stop_pgd():
    model = small_net(dtype=torch.float32)
    images, labels = inputs_for(model, dtype=torch.float32)
    outcome = evaluate(Then(model, after=lambda z: 1000 * z), images, labels, ATTACKS["pgd"])
    assert outcome.accuracy == 0
    assert outcome.unusable_gradients == 0


@every_attack
@pytest.mark.parametrize(
    "obstacle",
    [lambda x: (255 * x).round() / 255, lambda x: x + (0 * x).sqrt()],
    ids=["zero gradients", "nan gradients"],
)
def test_unusable_gradients_are_counted_and_do_no_harm(case, attack, obstacle):
    model, images, labels = case
    with pytest.warns(UserWarning, match="zero or NaN"):
        outcome = evaluate(Then(model, before=obstacle), images, labels, attack)
    assert outcome.adversarial.isfinite().all()


@pytest.mark.parametrize("attack", [CW(steps=5), FOGDM(steps=5, offset=0)])
def test_a_failure_is_the_source_image(case, attack):
    model, images, _ = case
    unbreakable = Then(model, after=lambda z: z + 1e4 * torch.eye(10)[0])
    outcome = evaluate(unbreakable, images, torch.zeros(len(images), dtype=torch.int64), attack)
    assert not outcome.fooled.any()
    assert l2(outcome, images).max() == 0


@every_attack
def test_reported_passes_are_the_backward_passes_made(case, attack):
    model, images, labels = case
    rows = []

    def count(logits):
        if logits.requires_grad:
            logits.register_hook(lambda slope: rows.append(len(slope)))
        return logits

    def counted(target, sources, generator):
        rows.clear()  # of the passes that checked the model
        return attack(target, sources, generator)

    outcome = evaluate(Then(model, after=count), images, labels, counted)
    assert outcome.passes * len(images) == pytest.approx(sum(rows))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda m, x, y: (m, (x - 0.5) / 0.25, y), "normalisation into the model"),
        (lambda m, x, y: (m, x * torch.nan, y), r"must lie in \[0, 1\]"),
        (lambda m, x, y: (m, (255 * x).byte(), y), "Divide bytes by 255"),
        (lambda m, x, y: (m, x.float(), y), r"Call \.float\(\) on both"),
        (lambda m, x, y: (Then(m, before=torch.detach), x, y), "No gradient reaches"),
        (
            lambda m, x, y: (
                Then(m, before=unit_peak),
                x * (torch.arange(24) != 20).view(-1, 1, 1, 1),
                y,
            ),
            "image 20",
        ),
        (lambda m, x, y: (m, x[0], y), "NCHW"),
        (lambda m, x, y: (m, x[:0], y[:0]), "non-empty"),
        (lambda m, x, y: (m, x.numpy(), y), "torch tensors"),
        (lambda m, x, y: (m, x, y[1:]), "one per image"),
        (lambda m, x, y: (m, x, y + 10), "classes run from 0 to 9"),
        (lambda m, x, y: (nn.Sequential(m, nn.Softmax(1)), x, y), "Remove its last softmax"),
        (lambda m, x, y: (Then(m, after=lambda z: (z, z)), x, y), "a tuple of.*cannot be told"),
        (lambda m, x, y: (Then(m, after=lambda z: z / 0), x, y), "NaN or infinite"),
    ],
)
def test_bad_input_is_refused_with_its_cause(case, spoil, message):
    with pytest.raises(InputError, match=message):
        evaluate(*spoil(*case), CW())


def test_bad_settings_are_refused():
    with pytest.raises(ValidationError, match="did you mean 8/255"):
        PGD(radius=8, step_size=2 / 255)
    with pytest.raises(ValidationError, match="kappa"):
        CW(kappa=1)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
def test_cuda_without_a_gpu_is_a_clear_error(case):
    with pytest.raises(InputError, match="sees no GPU"):
        evaluate(*case, CW(), device="cuda")


@pytest.mark.parametrize(
    "habit",
    [
        lambda m, x: Then(m, before=lambda x: x.mul_(2).div_(2)),
        lambda m, x: Then(m, before=lambda x: x.view(-1, 1, 8, 8).view(-1, 3, 8, 8)),
        lambda m, x: Then(m, after=torch.squeeze),
        pytest.param(
            lambda m, x: torch.jit.freeze(torch.jit.script(m)),
            marks=pytest.mark.skipif(not hasattr(torch.jit, "freeze"), reason="gone from PyTorch"),
        ),
    ],
    ids=["in place", "views", "squeezes", "frozen"],
)
@pytest.mark.filterwarnings("ignore:.*torch.jit")
def test_a_models_habits_change_nothing(case, habit):
    model, images, labels = case
    outcome = evaluate(habit(model, images), images, labels, DeepFool(), batch_size=23)
    torch.testing.assert_close(outcome.adversarial, evaluate(*case, DeepFool()).adversarial)


def test_a_model_that_works_in_place_cannot_touch_the_callers_images(case):
    model, images, labels = case
    sources = images.clone()
    evaluate(Then(model, before=lambda x: x.sub_(0.5)), images, labels, ATTACKS["cw"])
    assert torch.equal(images, sources)


@pytest.mark.parametrize("result", [lambda x: x * torch.nan, lambda x: x[:1], lambda x: None])
def test_an_attack_that_returns_nonsense_is_refused(case, result):
    with pytest.raises(InputError, match="must return finite images"):
        evaluate(*case, lambda target, sources, generator: result(sources.images))

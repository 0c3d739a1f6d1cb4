"""A brief call spends nothing on set-up, and a long one may search in bfloat16."""

import pytest
import torch
from torch import nn
from torch.utils._python_dispatch import TorchDispatchMode
from toys import ATTACKS, Then, inputs_for, l2, seeded, small_net

from advrepro import evaluate
from advrepro.attacks import CW, FGSM, MIFGSM, PGD, DeepFool
from advrepro.attacks.speed import copies
from advrepro.attacks.target import Sources
from advrepro.core.errors import InputError
from advrepro.models.preact import preact_resnet18

MODEL = small_net(dtype=torch.float32)
IMAGES, LABELS = inputs_for(MODEL, count=40, dtype=torch.float32)
OWN_GENERATOR = torch.Generator().manual_seed(0)


@pytest.mark.parametrize("count", [1, 16])
def test_fgsm_on_a_few_images_takes_one_pass_before_and_one_after(count):
    seen = []
    model = Then(MODEL, before=lambda x: seen.append(len(x)) or x)
    outcome = evaluate(model, IMAGES[:count], LABELS[:count], FGSM(radius=0.03))
    assert seen == ([1, 2] if count == 1 else [count, count, 1])  # and one image, asked twice
    pixels = IMAGES[:count].clone().requires_grad_()
    (slope,) = torch.autograd.grad(
        nn.functional.cross_entropy(MODEL(pixels), LABELS[:count]), pixels
    )
    torch.testing.assert_close(outcome.adversarial, (pixels + 0.03 * slope.sign()).clamp(0, 1))
    assert torch.equal(outcome.predicted, MODEL(outcome.adversarial).argmax(1))


def test_pgds_last_look_serves_as_the_verdict_on_the_images_that_it_kept():
    seen = []
    model = Then(MODEL, before=lambda x: seen.append(len(x)) or x)
    evaluate(model, IMAGES[:16], LABELS[:16], PGD(radius=0.03, steps=3))
    assert seen.count(16) == 1 + 3 + 1

    def second_thoughts(target, sources, generator):
        found = sources.images.flip(0)
        target.last_look(found)
        found[::2] = sources.images[::2]
        return found

    outcome = evaluate(MODEL, IMAGES, LABELS, second_thoughts)
    assert (MODEL(IMAGES.flip(0)).argmax(1) != LABELS)[::2].any()
    assert torch.equal(outcome.predicted, MODEL(outcome.adversarial).argmax(1))


@pytest.mark.parametrize("attack", ATTACKS.values(), ids=ATTACKS)
def test_an_image_fares_alike_in_a_brief_call_and_in_a_long_one(attack, monkeypatch):
    model = small_net()
    images, labels = inputs_for(model)
    brief = evaluate(model, images[:2], labels[:2], attack)
    monkeypatch.setattr(copies, "repays", lambda *_: True)
    long = evaluate(model, images, labels, attack)
    torch.testing.assert_close(brief.adversarial, long.adversarial[:2])
    assert torch.equal(brief.predicted, long.predicted[:2])


@pytest.mark.parametrize("count", [1, 4, 40])
@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (Then(MODEL, after=lambda z: z + 0.1 * torch.randn_like(z)), "is random"),
        (Then(MODEL, after=lambda z: z + torch.rand(z.shape, generator=OWN_GENERATOR)), "random"),
        (Then(MODEL, before=lambda x: (x - x.mean()) / x.std()), "others in its batch"),
        (Then(MODEL, before=torch.Tensor.detach), "No gradient"),
        (Then(MODEL, after=lambda z: z.softmax(1)), "last softmax"),
    ],
)
def test_a_brief_call_refuses_the_same_models(model, cause, count):
    with pytest.raises(InputError, match=cause):
        evaluate(model, IMAGES[:count], LABELS[:count], FGSM(radius=0.03))


@pytest.mark.parametrize("attack", [FGSM(radius=0.03), PGD(radius=0.03)])
def test_a_model_that_scales_by_its_batchs_brightest_pixel_is_refused(attack):
    images = torch.cat([IMAGES[:1] * 0.8, IMAGES[1:10]])
    with pytest.raises(InputError, match="others in its batch"):
        evaluate(Then(MODEL, before=lambda x: x / x.max()), images, LABELS[:10], attack)


@pytest.fixture
def deep(monkeypatch):
    monkeypatch.setattr(copies, "repays", lambda *_: True)
    monkeypatch.setattr(copies, "has_bfloat16", lambda _: True)  # emulated, where the CPU lacks it
    model = seeded(lambda: preact_resnet18(width=8))
    for _ in range(20):
        model(seeded(lambda: torch.rand(32, 3, 8, 8)))
    return model.eval(), *inputs_for(model, count=32, dtype=torch.float32)


@pytest.mark.parametrize(
    "attack", [PGD(radius=0.01, steps=8), MIFGSM(radius=0.01, steps=8), DeepFool(rivals=3)]
)
def test_bfloat16_finds_what_float32_does_and_leaves_the_model_alone(deep, attack):
    model, images, _ = deep
    weights = {name: x.clone() for name, x in model.state_dict().items()}
    rough, full = (evaluate(*deep, attack, precision=x) for x in ("auto", "float32"))
    assert (rough.dtype, full.dtype) == (torch.bfloat16, torch.float32)
    assert torch.equal(rough.predicted, model(rough.adversarial).argmax(1))
    assert full.accuracy < 0.9 and abs(rough.accuracy - full.accuracy) <= 1 / 32
    assert 0.95 < l2(rough, images).median() / l2(full, images).median() < 1.05
    torch.testing.assert_close(model.state_dict(), weights, rtol=0, atol=0)


def test_an_attack_that_settles_on_the_boundary_keeps_to_float32(deep):
    assert evaluate(*deep, CW(steps=2)).dtype == torch.float32


def test_a_model_whose_answers_bfloat16_would_spoil_gets_float32(deep):
    model, images, labels = deep
    offset = Then(model, after=lambda z: (z + 100) - 100)
    assert evaluate(offset, images, labels, PGD(radius=0.01, steps=2)).dtype == torch.float32


@pytest.mark.parametrize(("width", "dtype"), [(32, torch.float32), (128, torch.bfloat16)])
def test_only_wide_linear_layers_count_towards_bfloat16(deep, width, dtype):
    def build():
        hidden = (nn.Linear(width, width) for _ in range(10))
        return nn.Sequential(nn.Flatten(), nn.Linear(192, width), *hidden, nn.Linear(width, 10))

    assert evaluate(seeded(build), *deep[1:], PGD(radius=0.01, steps=2)).dtype == dtype


def test_a_call_follows_a_change_to_the_model(deep):
    model, images, labels = deep
    before = evaluate(*deep, FGSM(radius=0.01)).adversarial
    model[-1].weight.data.neg_()
    after = evaluate(model, images, labels, FGSM(radius=0.01)).adversarial
    assert ((after - images) * (before - images)).mean() < 0


class Operators(TorchDispatchMode):
    count = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        self.count += not function.is_view
        return function(*args, **kwargs or {})


@pytest.mark.parametrize("name", ["cw", "fogdm", "gsdm", "ddn", "fmn", "mifgsm", "pgd_last"])
def test_a_step_never_reads_a_value_so_a_gpu_can_record_it(name):
    """The meta device has no values, so reading one raises, as it would spoil a CUDA graph."""

    def on_meta(target, sources, generator):
        target.network, target.device = small_net().to("meta"), torch.device("meta")
        target.gradient_counts, counts = torch.zeros(2, device="meta"), target.gradient_counts
        with Operators() as operators:
            found = ATTACKS[name](target, Sources(*(x.to("meta") for x in sources)), generator)
        assert found.is_meta and operators.count > ATTACKS[name].steps
        target.gradient_counts = counts
        return sources.images

    model = small_net()
    evaluate(model, *inputs_for(model), on_meta)

"""The audit's measures, against scikit-image and against cases whose answer is known."""

import pytest
import torch
from skimage.metrics import peak_signal_noise_ratio, structural_similarity
from torch import nn
from toys import Then, inputs_for, seeded, small_net

from advrepro import evaluate
from advrepro.analysis.flags import masking_flags
from advrepro.attacks import FOGDM
from advrepro.attacks.findings import MaskingChecks
from advrepro.attacks.masking import check_masking
from advrepro.attacks.settings import FOGDMSettings, PGDSettings
from advrepro.papers.audit import optima, quality
from advrepro.papers.audit.tuning import tune, tune_afresh

MODEL = small_net(dtype=torch.float32)
IMAGES, LABELS = inputs_for(MODEL, dtype=torch.float32)


@pytest.mark.parametrize("channels", [1, 3])
def test_psnr_and_ssim_are_scikit_images(channels):
    x = seeded(lambda: torch.rand(3, channels, 20, 17))
    y = (x + 0.1 * seeded(lambda: torch.randn_like(x), 1)).clamp(0, 1)
    pairs = list(zip(x.double().numpy(), y.double().numpy(), strict=True))
    psnr = [peak_signal_noise_ratio(*pair, data_range=1) for pair in pairs]
    ssim = [structural_similarity(*pair, data_range=1, channel_axis=0) for pair in pairs]
    assert quality.psnr(x, y).tolist() == pytest.approx(psnr, 1e-5)
    assert quality.ssim(x, y).tolist() == pytest.approx(ssim, 1e-5)


def test_the_background_begins_three_pixels_from_a_stroke():
    source, change = torch.zeros(2, 1, 1, 9, 9)
    source[..., 4, 4] = 1
    change[..., 4, 6], change[..., 4, 7] = 0.3, 0.4
    assert quality.on_background(source, source + change).item() == pytest.approx(0.16 / 0.25)


def test_a_change_below_half_a_level_is_lost_to_rounding():
    model = nn.Sequential(nn.Flatten(), nn.Linear(1, 2))
    model[1].weight.data, model[1].bias.data = (
        torch.tensor([[0.0], [255]]),
        torch.tensor([100.2, 0]),
    )
    sources, labels = torch.full((2, 1, 1, 1), 100 / 255), torch.zeros(2, dtype=torch.int64)
    found = sources + torch.tensor([0.4, 0.6]).view(2, 1, 1, 1) / 255
    rows = quality.examine(
        model, [0, 1], sources, evaluate(model, sources, labels, lambda *_: found)
    )
    assert (rows.predicted.tolist(), rows.rounded.tolist()) == ([1, 1], [0, 1])


class Misleading(torch.autograd.Function):
    """The identity, whose gradient points the wrong way."""

    forward = staticmethod(lambda _, x: x.clone())
    backward = staticmethod(lambda _, slope: -slope)


@pytest.mark.filterwarnings("ignore:.*input gradients")
@pytest.mark.parametrize(
    ("before", "flag"),
    [
        (lambda x: x, None),
        (Misleading.apply, "with no bound"),
    ],
    ids=["sound", "misleading"],
)
def test_masking_is_flagged_and_a_sound_network_is_not(before, flag):
    attack = PGDSettings(radius=0.01, step_size=0.0025)
    checks = seeded(lambda: check_masking(Then(MODEL, before), IMAGES, LABELS, attack, 0, "auto"))
    assert checks.radii == [0.01, 0.02, 0.04, 1]
    assert [flag in each for each in masking_flags(checks)] == [True] * bool(flag)


def test_a_stored_sign_of_a_random_network_is_still_flagged():
    checks = MaskingChecks(images=100, output_noise=0.01, radii=[0.1, 1], accuracies=[0.3, 0])
    assert "random" in masking_flags(checks)[0]


def test_accuracy_that_rises_with_the_radius_is_flagged():
    checks = MaskingChecks(
        images=100, output_noise=0, radii=[0.1, 0.2, 1], accuracies=[0.3, 0.5, 0]
    )
    assert masking_flags(checks) == ["its accuracy rises as the attack's radius grows"]


def test_tuning_finds_a_minimum_within_its_trials_and_ranges():
    tried = []

    def score(values):
        tried.append(values)
        return (torch.tensor([values["rate"] / 0.02, values["rounds"] / 7]).log() ** 2).sum().item()

    best = tune(score, {"rate": (0.001, 3), "rounds": (2, 9)}, trials=16)
    assert len(tried) <= 16 and best["rate"] == pytest.approx(0.02, 0.2) and best["rounds"] > 5
    assert all(0.001 <= x["rate"] <= 3 and x["rounds"] in range(2, 10) for x in tried)


def test_a_fresh_search_finds_a_valley_that_is_narrow_in_a_held_setting():
    tried = []

    def score(values):
        tried.append(values)
        return abs(values["rate"] - 0.3) if values["c"] == 5 else 10.0

    best = tune_afresh(score, {"rate": (0.01, 3), "c": (0.5, 100)}, 24, held={"c": 5})
    assert len(tried) <= 24 and best == {"rate": pytest.approx(0.3, 0.2), "c": 5}
    assert any(each["c"] != 5 for each in tried)


def test_orders_merge_where_there_is_one_optimum():
    """Against a linear model with two classes, the objective is convex in the image."""
    model = seeded(lambda: nn.Sequential(nn.Flatten(), nn.Linear(192, 2)))
    source, label = inputs_for(model, count=1, dtype=torch.float32, low=0.2)
    settings = FOGDMSettings(
        c=5, steps=20, rate=0.01, loss="runner_up_cross_entropy", start="raw_pixels", keep="last"
    )
    attacks = [FOGDM(**settings.model_dump() | {"order": order}) for order in (1.2, 1.5, 1.8)]
    ends = torch.cat([evaluate(model, source, label, each).adversarial for each in attacks])
    settled, norms = optima.settle(model, settings, source[0], label[0], ends)
    assert optima.share_apart(source, ends).tolist() == [1, 1, 1]
    assert optima.share_apart(source, settled).tolist() == [0, 0, 0]
    assert optima.settle(model, settings, source[0], label[0], settled)[1].max() < norms.min() / 50
    assert optima.twins(ends[[0, 1, 0]]).tolist() == [1, 0, 1]

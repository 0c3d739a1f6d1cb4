import subprocess
import sys
from copy import deepcopy

import pytest
import torch
from torch import nn
from torch.nn.functional import conv2d, cross_entropy, pad
from toys import seeded

from advrepro.models.preact import Block, preact_resnet18
from advrepro.models.small import LeNet
from advrepro.training.batches import Crop, shuffled_batches
from advrepro.training.optimiser import Optimiser, schedule
from advrepro.training.settings import Method, Recipe, Threat
from advrepro.training.trainer import Trainer

WONG = {"rate": 0.2, "peak_at": 0.5, "momentum": 0.9, "momentum_dip": 0.1, "weight_decay": 5e-4}
RECIPE = Recipe(optimiser="sgd", epochs=2, batch_size=8, augment=True, **WONG)
MIRP = Method(steps=3, step=1.25, decay=0.1, start="carried", carry_momentum=True)


def trainer(count, method=MIRP, seed=0):
    model = seeded(lambda: preact_resnet18(width=8))
    images = seeded(lambda: torch.randint(256, (count, 3, 16, 16), dtype=torch.uint8))
    threat = method and Threat(method=method, radius=8 / 255)
    return Trainer(model, images, torch.arange(count) % 10, RECIPE, threat, seed)


def test_the_networks_have_their_published_sizes():
    assert sum(w.numel() for w in LeNet().parameters()) == 21_840
    assert sum(w.numel() for w in preact_resnet18().parameters()) == 11_172_170


@pytest.mark.parametrize("side", [7, 8])
def test_the_shortcut_is_a_strided_convolution(side):
    block, x = seeded(lambda: (Block(4, 8, 2, torch.nn.ReLU), torch.rand(2, 4, side, side)))
    expected = block.residual(x) + conv2d(x, block.shortcut.weight, stride=2)
    torch.testing.assert_close(block(x), expected)


NARROW = """
import torch
from advrepro import evaluate
from advrepro.attacks import PGD
from advrepro.training.settings import Recipe
from advrepro.models.preact import preact_resnet18
from advrepro.training.trainer import Trainer

torch.set_num_threads(2)
images, labels = torch.randint(256, (128, 3, 32, 32), dtype=torch.uint8), torch.arange(128) % 10
recipe = Recipe(optimiser="sgd", epochs=1, batch_size=32, rate=0.1)
for width in (2, 4, 8):
    model = preact_resnet18(width=width)
    assert Trainer(model, images, labels, recipe).epoch()[0] < 5
    evaluate(model, images[:32] / 255, labels[:32], PGD(radius=0.03, step_size=0.02, steps=2))
"""


def test_a_narrow_network_trains_on_two_threads():
    """In a process of its own, since the fault is a crash: at width 4 with AVX2, 8 with AVX-512."""
    assert subprocess.run([sys.executable, "-c", NARROW]).returncode == 0


def test_the_optimiser_is_sgd_under_torchs_cyclic_schedule():
    ours = seeded(lambda: nn.Sequential(nn.Linear(5, 4), nn.Tanh(), nn.Linear(4, 3)))
    theirs = deepcopy(ours)
    x, y = seeded(lambda: torch.randn(9, 5)), torch.arange(9) % 3
    sgd = torch.optim.SGD(theirs.parameters(), lr=0.2, momentum=0.9, weight_decay=5e-4)
    cycle = torch.optim.lr_scheduler.CyclicLR(sgd, 0, 0.2, step_size_up=10, step_size_down=10)
    optimiser = Optimiser(ours, RECIPE, half=False)
    for level in schedule(RECIPE, 20):
        optimiser.step(cross_entropy(ours(x), y), level)
        sgd.zero_grad()
        cross_entropy(theirs(x), y).backward()
        sgd.step()
        cycle.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())


def test_the_last_layer_has_its_own_rate():
    model = nn.Sequential(nn.Linear(1, 1, bias=False), nn.Linear(1, 1, bias=False))
    for weight in model.parameters():
        nn.init.ones_(weight)
    recipe = Recipe(optimiser="sgd", epochs=1, batch_size=2, rate=0.001, head_rate=0.01)
    Optimiser(model, recipe, half=False).step(model(torch.ones(1)).sum(), torch.tensor(1.0))
    assert [w.item() for w in model.parameters()] == pytest.approx([0.999, 0.99])


def test_augmentation_draws_every_crop_and_mirror_and_nothing_else():
    image = torch.arange(1, 2 * 9 * 9 + 1, dtype=torch.uint8).view(1, 2, 9, 9)
    padded = pad(image[0], [4] * 4)
    crops = [padded[:, top : top + 9, left : left + 9] for top in range(9) for left in range(9)]
    expected = {tuple(x.flatten().tolist()) for crop in crops for x in (crop, crop.flip(2))}
    drawn = Crop.random(3000, torch.Generator().manual_seed(0)).apply(
        image.expand(3000, -1, -1, -1)
    )
    assert {tuple(x.flatten().tolist()) for x in drawn} == expected


def test_an_epoch_shows_each_image_once_with_its_label():
    labels = torch.arange(21)
    images = labels.to(torch.uint8).view(21, 1, 1, 1)
    drawn = list(shuffled_batches(images, labels, 8, False, torch.Generator().manual_seed(0)))
    assert all(torch.equal(each.pixels, images[each.indices]) for each in drawn)
    batches = [each[:2] for each in drawn]
    assert [len(y) for _, y in batches] == [8, 8, 5]
    assert all(torch.equal(x.flatten().long(), y) for x, y in batches)
    assert torch.equal(torch.cat([y for _, y in batches]).sort().values, labels)


@pytest.mark.parametrize(("method", "passes"), [(None, 1), (MIRP, 4)])
@pytest.mark.parametrize(("count", "batches"), [(17, 2), (18, 3)])
def test_batch_norm_learns_from_every_pass(method, passes, count, batches):
    run = trainer(count, method)
    run.epoch()
    norms = [m for m in run.model.modules() if isinstance(m, nn.BatchNorm2d)]
    assert {int(norm.num_batches_tracked) for norm in norms} == {passes * batches}


def test_a_short_batch_updates_only_the_first_slots(monkeypatch):
    run, carries = trainer(11), []
    step = run.step
    monkeypatch.setattr(
        run, "step", lambda batch: (step(batch), carries.append(deepcopy(run.carry)))
    )
    run.epoch()
    for after_full, after_short in zip(*carries, strict=True):
        changed = (after_full != after_short).flatten(1).any(1)
        assert changed.tolist() == [True] * 3 + [False] * 5


def test_the_seed_alone_decides_the_weights():
    def weights(seed):
        run = trainer(20, Method(steps=1, step=1.25, start="uniform"), seed)
        run.epoch()
        return torch.cat([w.flatten() for w in run.model.parameters()])

    assert torch.equal(weights(0), weights(0))
    assert not torch.equal(weights(0), weights(1))

"""The inner loop, against steps worked on paper."""

import pytest
import torch

from advrepro.training.adversary import Carry, perturb
from advrepro.training.settings import Method, Threat


def image(*pixels):
    return torch.tensor(pixels).view(1, 1, 1, -1)


IMAGES = image(0.5, 0.5, 0.05, 0.98)
CARRIED = Carry(delta=image(0.1, -0.1, 0.1, -0.02), momentum=image(0.8, -0.1, 0.05, 0.05))
NOISE = image(0.03, -0.03, -0.09, 0.09)


def run(gradients, **method):
    """The result, and the points at which gradients were asked for."""
    points, answers = [], iter(gradients)

    def gradient_at(point):
        points.append(point)
        return next(answers)

    threat = Threat(method=Method(steps=len(gradients), step=1.25, **method), radius=0.1)
    return perturb(threat, gradient_at, IMAGES, CARRIED, NOISE), points


def test_two_steps_of_mirp():
    gradients = [image(-1.0, 4, -10, 5), image(-2.0, 1, -1, 0)]
    found, points = run(gradients, start="carried", decay=0.1, carry_momentum=True)
    # Step 1: the L1 norm is 20, so m = 0.1 (0.8, -0.1, 0.05, 0.05) + (-0.05, 0.2, -0.5, 0.25)
    # = (0.03, 0.19, -0.495, 0.255). Momentum overrules the first sign. Adding 0.125 sign(m) gives
    # (0.225, 0.025, -0.025, 0.105); the ball cuts the first to 0.1, and the box the last to 0.02.
    torch.testing.assert_close(points[0], image(0.6, 0.4, 0.15, 0.96))
    torch.testing.assert_close(points[1], image(0.6, 0.525, 0.025, 1.0))
    # Step 2: the norm is 4, so m = (0.003 - 0.5, 0.019 + 0.25, -0.0495 - 0.25, 0.0255 + 0).
    torch.testing.assert_close(found.momentum, image(-0.497, 0.269, -0.2995, 0.0255))
    torch.testing.assert_close(found.delta, image(-0.025, 0.1, -0.05, 0.02))


@pytest.mark.parametrize(
    ("start", "point"),
    [
        ("zero", IMAGES),
        ("uniform", image(0.53, 0.47, 0.0, 1.0)),
        ("carried", IMAGES + CARRIED.delta),
    ],
)
@pytest.mark.parametrize("carry_momentum", [False, True])
def test_what_each_setting_carries(start, point, carry_momentum):
    gradient = image(1.0, 1, 1, 1)
    found, points = run([gradient], start=start, decay=0.5, carry_momentum=carry_momentum)
    torch.testing.assert_close(points[0], point)
    torch.testing.assert_close(found.momentum, 0.25 + carry_momentum * 0.5 * CARRIED.momentum)


@pytest.mark.parametrize("value", [0.0, torch.nan, torch.inf])
def test_a_useless_gradient_leaves_the_momentum_finite(value):
    found, _ = run([image(*[value] * 4)], start="carried", decay=0.1, carry_momentum=True)
    torch.testing.assert_close(found.momentum, 0.1 * CARRIED.momentum)


def test_n_fgsm_starts_twice_as_far_and_leaves_the_ball():
    found, (start,) = run([image(1.0, 1.0, 1.0, -1.0)], start="uniform", noise=2, project=False)
    torch.testing.assert_close(start, image(0.56, 0.44, 0.0, 1.0))
    torch.testing.assert_close(found.delta, image(0.185, 0.065, 0.075, -0.105))


def test_random_signs_start_at_a_corner():
    _, (start,) = run([image(1.0, 1.0, 1.0, 1.0)], start="signs")
    torch.testing.assert_close(start, image(0.6, 0.4, 0.0, 1.0))


def test_no_steps_from_zero_is_clean_training():
    found, points = run([], start="zero")
    assert not points and not found.delta.any()

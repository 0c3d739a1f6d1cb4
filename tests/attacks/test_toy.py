"""The toy problem against closed forms, and the step rules against torch.optim."""

import pytest
import torch

from advrepro.attacks.descent import Adam
from advrepro.config.schema import Panel
from advrepro.papers.fogdm.toy import trajectory

H = torch.tensor([0.2, 4.0], dtype=torch.float64)
U0 = torch.tensor([-5.0, -2.0], dtype=torch.float64)


@pytest.mark.parametrize("rate", [0.01, 0.4, 0.6])
def test_gradient_descent_is_geometric(rate):
    expected = U0 * (1 - rate * H) ** torch.arange(21)[:, None]
    path = trajectory(Panel(rule="gd", rate=rate, steps=20))
    torch.testing.assert_close(path, expected, rtol=1e-10, atol=0)


@pytest.mark.parametrize("rate", [0.15, 0.3, 0.6])
def test_sign_descent_moves_by_its_rate_and_swings_by_it(rate):
    path = trajectory(Panel(rule="gsdm", rate=rate, steps=40))
    assert path.diff(dim=0).abs().flatten().tolist() == pytest.approx([rate] * 80)
    assert (path[-4:].amax(0) - path[-4:].amin(0)).tolist() == pytest.approx([rate, rate])


def test_order_one_is_gradient_descent():
    fractional = trajectory(Panel(rule="fogdm", order=1, rate=0.01, steps=50))
    assert torch.equal(fractional, trajectory(Panel(rule="gd", rate=0.01, steps=50)))


@pytest.mark.parametrize(("order", "rate"), [(1.75, 0.1), (1.75, 0.6), (1.5, 0.3), (1.9, 0.2)])
def test_orders_above_one_settle_on_the_predicted_two_cycle(order, rate):
    amplitude = (rate * 4 / 2) ** (1 / (order - 1)) / 2
    before, last = trajectory(Panel(rule="fogdm", order=order, rate=rate, steps=400))[
        -2:, 1
    ].tolist()
    assert abs(last) == pytest.approx(amplitude, rel=0.01)
    assert before == pytest.approx(-last, rel=0.01)


@pytest.mark.parametrize(
    ("settings", "end"),
    [
        ({"order": 0.75, "rate": 0.01, "steps": 50}, (-4.880, -0.900)),
        ({"order": 1.9, "rate": 0.01, "steps": 20}, (-0.0004, -0.0032)),
        ({"order": 1.75, "rate": 0.01, "steps": 80}, (-0.698, 0.0027)),
        ({"order": 0.75, "rate": 0.3, "steps": 40}, (-1.273, -4e-5)),
        ({"order": 1.9, "rate": 0.01, "steps": 20, "second_point": "offset"}, (-2.34, -0.007)),
    ],
)
def test_end_points_match_a_separate_implementation(settings, end):
    found = trajectory(Panel(rule="fogdm", **settings))[-1]
    assert found.tolist() == pytest.approx(end, rel=2e-3, abs=5e-4)


def test_an_order_below_one_diverges_at_a_large_rate():
    path = trajectory(Panel(rule="fogdm", order=0.75, rate=0.6, steps=40))
    assert path[:6, 1].tolist() == pytest.approx([-2, 3.71, -10.0, 36.4, -192, 1596], rel=5e-3)
    assert not path[-1, 1].isfinite()


def test_adam_matches_torch():
    point = torch.linspace(-2, 2, 12, dtype=torch.float64).view(2, 1, 2, 3)
    theirs = point.clone().requires_grad_()
    optimiser = torch.optim.Adam([theirs], lr=0.1)
    memory = Adam.blank(point)
    for _ in range(20):
        theirs.grad = theirs.detach().sin()
        optimiser.step()
        point, memory = Adam().step(point, point.sin(), point.new_tensor(0.1), memory)
    torch.testing.assert_close(point, theirs.detach())

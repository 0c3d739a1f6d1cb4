"""The first paper's toy problem: f(u) = 0.1 u1^2 + 2 u2^2, from (-5, -2)."""

import torch
from torch import Tensor

from advrepro.attacks.descent import FractionalDescent, GradientDescent, Memory, Rule, SignDescent
from advrepro.config.schema import Panel

CURVATURE = torch.tensor([0.2, 4.0], dtype=torch.float64)
START = torch.tensor([-5.0, -2.0], dtype=torch.float64)
OFFSET = 0.01  # Algorithm 1's second start point


def loss(points: Tensor) -> Tensor:
    return (CURVATURE * points.square()).sum(-1) / 2


def trajectory(panel: Panel, rates: Tensor | None = None) -> Tensor:
    """The start and each iterate, as rows. Given a column of rates, a row has a point for each."""
    rules: dict[str, Rule] = {
        "gd": GradientDescent(),
        "gsdm": SignDescent(),
        "fogdm": FractionalDescent(panel.order),
    }
    offset = panel.rule == "fogdm" and panel.second_point == "offset"
    rate = START.new_tensor(panel.rate) if rates is None else rates
    points = [(START + OFFSET if offset else START) * torch.ones_like(rate)]
    memory: Memory = (START if offset else torch.zeros_like(START),)
    for _ in range(panel.steps):
        point, memory = rules[panel.rule].step(points[-1], CURVATURE * points[-1], rate, memory)
        points.append(point)
    return torch.stack(points)

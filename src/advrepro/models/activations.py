"""The choices of `network.activation`."""

from collections.abc import Callable

from torch import nn

Activation = Callable[[], nn.Module]


def relu() -> nn.Module:
    return nn.ReLU(inplace=True)


# SiLU's gradient needs its input, so working in place would save nothing.
ACTIVATIONS: dict[str, Activation] = {"relu": relu, "silu": nn.SiLU}

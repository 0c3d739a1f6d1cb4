"""Zagoruyko and Komodakis's WideResNet, with no dropout, as adversarial training uses it."""

from torch import Tensor, nn

from advrepro.models.activations import Activation, relu
from advrepro.models.preact import head, subsampled

STEM = 16  # channels of the first convolution, at any width


class WideBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int, activation: Activation) -> None:
        super().__init__()
        self.activate = nn.Sequential(nn.BatchNorm2d(inputs), activation())
        self.residual = nn.Sequential(
            nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False),
            nn.BatchNorm2d(outputs),
            activation(),
            nn.Conv2d(outputs, outputs, 3, padding=1, bias=False),
        )
        same_shape = inputs == outputs and stride == 1
        self.shortcut = None if same_shape else nn.Conv2d(inputs, outputs, 1, bias=False)
        self.stride = stride

    def forward(self, x: Tensor) -> Tensor:
        activated = self.activate(x)
        if self.shortcut is not None:  # unlike PreActResNet-18's, it takes the activated input
            x = self.shortcut(subsampled(activated, self.stride))
        return self.residual(activated) + x


def wide_resnet(
    depth: int,
    channels: int = 3,
    classes: int = 10,
    width: int = 160,
    activation: Activation = relu,
) -> nn.Sequential:
    """WRN-depth-k, where `width`, the channels of the first of three stages, is 16 k."""
    layers: list[nn.Module] = [nn.Conv2d(channels, STEM, 3, padding=1, bias=False)]
    inputs, blocks = STEM, (depth - 4) // 6
    for stride in (1, 2, 2):
        width *= stride
        layers.append(WideBlock(inputs, width, stride, activation))
        layers += [WideBlock(width, width, 1, activation) for _ in range(blocks - 1)]
        inputs = width
    network = nn.Sequential(*layers, *head(width, classes, activation))
    network.apply(_initialise)
    return network


def _initialise(layer: nn.Module) -> None:
    """As the WideResNet of TRADES starts."""
    if isinstance(layer, nn.Conv2d):
        nn.init.kaiming_normal_(layer.weight, mode="fan_out", nonlinearity="relu")
    elif isinstance(layer, nn.Linear):
        nn.init.zeros_(layer.bias)

"""PreActResNet-18, in the variant that Wong, Rice and Kolter trained."""

from torch import Tensor, nn
from torch.nn.functional import avg_pool2d

from advrepro.models.activations import Activation, relu


def subsampled(x: Tensor, stride: int) -> Tensor:
    """The first of the two steps of a strided 1x1 convolution.

    As one step, its channels-last CPU kernel corrupts memory while it finds weight gradients, if
    there are under 16 channels and two threads.
    """
    return x if stride == 1 else avg_pool2d(x, 1, stride)


def head(width: int, classes: int, activation: Activation) -> list[nn.Module]:
    pooling = [nn.AdaptiveAvgPool2d(1), nn.Flatten()]
    return [nn.BatchNorm2d(width), activation(), *pooling, nn.Linear(width, classes)]


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int, activation: Activation) -> None:
        super().__init__()
        self.residual = nn.Sequential(
            nn.BatchNorm2d(inputs),
            activation(),
            nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False),
            nn.BatchNorm2d(outputs),
            activation(),
            nn.Conv2d(outputs, outputs, 3, padding=1, bias=False),
        )
        # Unlike most versions, the shortcut takes the block's raw input, not the activated one.
        self.shortcut = nn.Identity() if stride == 1 else nn.Conv2d(inputs, outputs, 1, bias=False)
        self.stride = stride

    def forward(self, x: Tensor) -> Tensor:
        shortcut_input = subsampled(x, self.stride)
        return self.residual(x) + self.shortcut(shortcut_input)


def preact_resnet18(
    channels: int = 3, classes: int = 10, width: int = 64, activation: Activation = relu
) -> nn.Sequential:
    layers: list[nn.Module] = [nn.Conv2d(channels, width, 3, padding=1, bias=False)]
    for stride in (1, 2, 2, 2):
        inputs, width = width, stride * width
        layers += [Block(inputs, width, stride, activation), Block(width, width, 1, activation)]
    return nn.Sequential(*layers, *head(width, classes, activation))

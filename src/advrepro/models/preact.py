"""PreActResNet-18, in the variant that Wong, Rice and Kolter trained."""

from torch import Tensor, nn
from torch.nn.functional import avg_pool2d


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.residual = nn.Sequential(
            nn.BatchNorm2d(inputs),
            nn.ReLU(inplace=True),
            nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False),
            nn.BatchNorm2d(outputs),
            nn.ReLU(inplace=True),
            nn.Conv2d(outputs, outputs, 3, padding=1, bias=False),
        )
        # Unlike most versions, the shortcut takes the block's raw input, not the activated one.
        self.shortcut = nn.Identity() if stride == 1 else nn.Conv2d(inputs, outputs, 1, bias=False)
        self.stride = stride

    def forward(self, x: Tensor) -> Tensor:
        # A strided 1x1 convolution, in two steps. As one, its channels-last CPU kernel corrupts
        # memory while it finds weight gradients, if there are under 16 channels and two threads.
        subsampled = x if self.stride == 1 else avg_pool2d(x, 1, self.stride)
        return self.residual(x) + self.shortcut(subsampled)


def preact_resnet18(channels: int = 3, classes: int = 10, width: int = 64) -> nn.Sequential:
    layers: list[nn.Module] = [nn.Conv2d(channels, width, 3, padding=1, bias=False)]
    for stride in (1, 2, 2, 2):
        layers += [Block(width, stride * width, stride), Block(stride * width, stride * width, 1)]
        width *= stride
    return nn.Sequential(
        *layers,
        nn.BatchNorm2d(width),
        nn.ReLU(inplace=True),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(width, classes),
    )

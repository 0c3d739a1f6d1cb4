"""The two small networks."""

from torch import Tensor, nn
from torch.nn.functional import max_pool2d, relu


class LeNet(nn.Module):
    """The first paper's MNIST victim, less its final log-softmax, which the attacks can apply."""

    def __init__(self, channels: int = 1, side: int = 28, classes: int = 10) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(channels, 10, 5)
        self.conv2 = nn.Conv2d(10, 20, 5)
        self.channel_dropout = nn.Dropout2d(0.5)
        self.fc1 = nn.Linear(20 * (((side - 4) // 2 - 4) // 2) ** 2, 50)
        self.dropout = nn.Dropout(0.5)
        self.fc2 = nn.Linear(50, classes)

    def forward(self, x: Tensor) -> Tensor:
        x = relu(max_pool2d(self.conv1(x), 2))
        x = relu(max_pool2d(self.channel_dropout(self.conv2(x)), 2))
        return self.fc2(self.dropout(relu(self.fc1(x.flatten(1)))))


def convnet(channels: int = 1, side: int = 28, classes: int = 10, width: int = 16) -> nn.Sequential:
    """Wong, Rice and Kolter's MNIST network, which the demo trains."""
    return nn.Sequential(
        nn.Conv2d(channels, width, 4, stride=2, padding=1),
        nn.ReLU(),
        nn.Conv2d(width, 2 * width, 4, stride=2, padding=1),
        nn.ReLU(),
        nn.Flatten(),
        nn.Linear(2 * width * (side // 4) ** 2, 100),
        nn.ReLU(),
        nn.Linear(100, classes),
    )

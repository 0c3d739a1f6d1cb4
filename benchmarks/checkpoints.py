"""Other people's trained networks, which the benchmark races on and the tests check against."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from advrepro.models.build import standardised
from advrepro.models.preact import preact_resnet18
from advrepro.models.settings import Standardisation
from advrepro.models.small import LeNet, convnet

CIFAR10 = Standardisation(mean=(0.4914, 0.4822, 0.4465), std=(0.2471, 0.2435, 0.2616))


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1)
        widening = [nn.Conv2d(inputs, outputs, 1, stride)] if stride > 1 else []
        self.shortcut = nn.Sequential(*widening)

    def forward(self, features: Tensor) -> Tensor:
        return (self.conv2(self.conv1(features).relu()) + self.shortcut(features)).relu()


class ResNet2b(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(3, 8, 3, 2, 1)
        self.layer1 = nn.Sequential(Block(8, 16, 2), Block(16, 16, 1))
        self.linear1, self.linear2 = nn.Linear(1024, 100), nn.Linear(100, 10)

    def forward(self, images: Tensor) -> Tensor:
        return self.linear2(self.linear1(self.layer1(self.conv1(images).relu()).flatten(1)).relu())


def _load(model: nn.Module, path: Path) -> nn.Module:
    model.load_state_dict(torch.load(path, map_location="cpu", weights_only=True))
    return model.eval()


def tutorial_lenet(data_dir: Path) -> nn.Module:
    """The first paper's victim, from PyTorch's FGSM tutorial."""
    return _load(LeNet(), data_dir / "models/lenet_mnist_model.pth")


def robust_mnist(data_dir: Path) -> nn.Module:
    """Wong, Rice and Kolter's FGSM-trained network, for radius 0.3."""
    return _load(convnet(), data_dir / "models/fast_adversarial_mnist_fgsm.pth")


def robust_cifar10(data_dir: Path) -> nn.Module:
    """alpha-beta-CROWN's cifar_cnn_a_adv, for radius 2/255."""
    settings = Standardisation(
        mean=[x / 255 for x in (125.3, 123.0, 113.9)], std=[x / 255 for x in (63.0, 62.1, 66.7)]
    )
    network = _load(convnet(3, 32), data_dir / "models/cifar_cnn_a_adv.pth")
    return standardised(network, settings).eval()


def resnet2b(data_dir: Path) -> nn.Module:
    """alpha-beta-CROWN's ResNet of two blocks, for radius 2/255."""
    saved = torch.load(data_dir / "models/resnet2b.pth", map_location="cpu", weights_only=True)
    network = ResNet2b()
    network.load_state_dict(saved["state_dict"])
    return standardised(network, CIFAR10).eval()


def collapsed(data_dir: Path) -> nn.Module:
    """Our PreActResNet-18 of width 16, after catastrophic overfitting at radius 8/255."""
    network = preact_resnet18(width=16)
    network.load_state_dict(load_file(data_dir / "models/preact16_collapsed.safetensors"))
    return standardised(network, CIFAR10).eval()

"""Other people's trained networks, which the benchmark races on and the tests check against."""

from pathlib import Path

import torch
from torch import nn

from advrepro.models.build import standardised
from advrepro.models.settings import Standardisation
from advrepro.models.small import LeNet, convnet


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

"""The built-in architectures, by name."""

from torch import nn

from advrepro.data.record import DataRecord
from advrepro.models.activations import ACTIVATIONS
from advrepro.models.preact import preact_resnet18
from advrepro.models.settings import Network
from advrepro.models.small import LeNet, convnet
from advrepro.models.wide import wide_resnet


def built_in(network: Network, data: DataRecord, classes: int) -> nn.Module:
    channels, side, _ = data.shape
    width = {"width": network.width} if network.width else {}
    activation = ACTIVATIONS[network.activation or "relu"]
    match network.architecture:
        case "lenet":
            return LeNet(channels, side, classes)
        case "convnet":
            return convnet(channels, side, classes, **width)
        case "preact_resnet18":
            return preact_resnet18(channels, classes, activation=activation, **width)
        case "wide_resnet28":
            return wide_resnet(28, channels, classes, activation=activation, **width)
        case "wide_resnet34":
            return wide_resnet(34, channels, classes, activation=activation, **width)
    from torchvision.models import get_model  # slow, and most jobs do without it

    return get_model(network.architecture, num_classes=classes)

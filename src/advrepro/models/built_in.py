"""The papers' architectures, by name."""

from torch import nn

from advrepro.data.record import DataRecord
from advrepro.models.preact import preact_resnet18
from advrepro.models.settings import Network
from advrepro.models.small import LeNet, convnet


def built_in(network: Network, data: DataRecord, classes: int) -> nn.Module:
    channels, side, _ = data.shape
    width = {"width": network.width} if network.width else {}
    match network.architecture:
        case "lenet":
            return LeNet(channels, side, classes)
        case "convnet":
            return convnet(channels, side, classes, **width)
        case "preact_resnet18":
            return preact_resnet18(channels, classes, **width)
    from torchvision.models import get_model  # slow, and most jobs do without it

    return get_model(network.architecture, num_classes=classes)

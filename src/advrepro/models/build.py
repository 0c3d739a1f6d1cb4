"""A network from its settings, with its normalisation inside it."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from advrepro.config.training import Network, Standardisation
from advrepro.errors import InputError
from advrepro.models.preact import preact_resnet18
from advrepro.models.small import LeNet, convnet
from advrepro.records import DataRecord


class Standardise(nn.Module):
    def __init__(self, settings: Standardisation) -> None:
        super().__init__()
        self.mean = nn.Buffer(torch.tensor(settings.mean).view(-1, 1, 1))
        self.std = nn.Buffer(torch.tensor(settings.std).view(-1, 1, 1))

    def forward(self, images: Tensor) -> Tensor:
        # Spread over a whole image first: broadcasting 3 values along channels-last rows is slow.
        ones = torch.ones_like(images[:1])
        return (images - self.mean * ones) * (ones / self.std)


def standardised(network: nn.Module, settings: Standardisation | None) -> nn.Module:
    return network if settings is None else nn.Sequential(Standardise(settings), network)


def build(network: Network, data: DataRecord, checkpoint: Path | None = None) -> nn.Module:
    """The network for these images, from a downloaded checkpoint or else at random."""
    channels, side, _ = data.shape
    classes = len(data.classes)
    width = {"width": network.width} if network.width else {}
    model: nn.Module
    match network.architecture:
        case "lenet":
            model = LeNet(channels, side, classes)
        case "convnet":
            model = convnet(channels, side, classes, **width)
        case "preact_resnet18":
            model = preact_resnet18(channels, classes, **width)
        case "resnet18" | "resnet50":
            from torchvision.models import get_model  # slow, and most jobs do without it

            model = get_model(network.architecture, num_classes=classes)
    model_with_input = standardised(model, network.standardise)
    try:
        if checkpoint:
            model.load_state_dict(model.state_dict() | _pretrained(network, checkpoint))
        with torch.no_grad():
            model_with_input.eval()(torch.zeros(1, *data.shape))
    except RuntimeError as error:
        raise InputError(
            f"network: {network.architecture} with {network.weights} weights does not fit "
            f"{data.title} ({classes} classes of shape {data.shape}): {error}"
        ) from None
    return model_with_input


def _pretrained(network: Network, checkpoint: Path) -> dict[str, Tensor]:
    if network.weights == "published":
        return torch.load(checkpoint, map_location="cpu", weights_only=True)
    backbone = load_file(checkpoint)
    return {name: value for name, value in backbone.items() if not name.startswith("fc.")}


def load_trained(network: Network, data: DataRecord, weights: Path) -> nn.Module:
    model = build(network, data)
    model.load_state_dict(load_file(weights))
    return model

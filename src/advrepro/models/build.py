"""A network from its settings, with its normalisation inside it."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from advrepro.core.errors import InputError
from advrepro.data.record import DataRecord
from advrepro.models.blueprint import head_in
from advrepro.models.built_in import built_in
from advrepro.models.own import own_architecture, own_model
from advrepro.models.settings import Network
from advrepro.models.standardise import standardised as standardised
from advrepro.models.weights import read_weights

CPU = torch.device("cpu")


def build(
    network: Network, data: DataRecord, checkpoint: Path | None = None, device: torch.device = CPU
) -> nn.Module:
    """The network for these images, with the weights in `checkpoint` or else at random."""
    if not network.is_shipped:
        return own_model(network, data, checkpoint, device)
    classes = len(data.classes)
    model = built_in(network, data, classes)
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
    return model_with_input.to(device)


def _pretrained(network: Network, checkpoint: Path) -> dict[str, Tensor]:
    if network.weights == "published":
        return torch.load(checkpoint, map_location="cpu", weights_only=True)
    backbone = load_file(checkpoint)
    return {name: value for name, value in backbone.items() if not name.startswith("fc.")}


def load_trained(
    network: Network,
    data: DataRecord,
    weights: Path,
    device: torch.device = CPU,
    best: bool = False,
) -> nn.Module:
    if network.is_shipped:
        model = build(network, data, device=device)
    else:
        model = own_architecture(network, data, head_in(weights) or len(data.classes), device)
    model.load_state_dict(read_weights(weights, best))
    return model

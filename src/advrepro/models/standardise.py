"""Normalisation as a network's first layer."""

import torch
from torch import Tensor, nn

from advrepro.models.settings import Standardisation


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

"""A faster input gradient for a network's first convolution.

Kernels vectorise over the channels that they write, and an image has only one or three. So the
gradient is found for a tile of pixels at a time, as the channels of an ordinary convolution.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, pad

VECTOR = 16  # channels that a kernel wants to write


def is_narrow(conv: nn.Module) -> bool:
    return (
        type(conv) is nn.Conv2d
        and conv.in_channels <= 3
        and (conv.groups, conv.dilation, conv.padding_mode) == (1, (1, 1), "zeros")
        and not isinstance(conv.padding, str)
        and all(len(set(pair)) == 1 for pair in (conv.kernel_size, conv.stride, conv.padding))
    )


class NarrowConv(nn.Module):
    """A frozen, square convolution with the same output as `conv`."""

    def __init__(self, conv: nn.Conv2d) -> None:
        super().__init__()
        self.conv = conv
        size, stride = conv.kernel_size[0], conv.stride[0]
        self.hop = max(1, math.isqrt(VECTOR // conv.in_channels) // stride)  # outputs per tile
        self.tile = self.hop * stride
        self.reach = (size - 1) // stride  # earlier outputs that also touch a tile
        # A tile's output number d saw its pixel number a through tap a - stride * d.
        taps = torch.arange(self.tile)[:, None] - stride * torch.arange(-self.reach, self.hop)
        taps[(taps < 0) | (taps >= size)] = size  # a zero, padded on
        weight = pad(conv.weight.detach(), [0, 1, 0, 1])[:, :, taps][..., taps]
        weight = weight.permute(2, 4, 1, 0, 3, 5).flatten(0, 2)
        self.used = len(weight)  # tensor cores want a multiple of 8 channels, so a few are idle
        self.tiled = nn.Buffer(pad(weight, [0] * 7 + [-self.used % 8]))

    def forward(self, images: Tensor) -> Tensor:
        device = images.device.type
        if not torch.is_autocast_enabled(device):
            return _Tiled.apply(images, self)
        with torch.autocast(device, enabled=False):  # the pixels keep their precision
            return _Tiled.apply(images, self).to(torch.get_autocast_dtype(device))

    def input_gradient(self, slope: Tensor, height: int, width: int) -> Tensor:
        edge, tile = int(self.conv.padding[0]), self.tile
        beyond = max(
            math.ceil((edge + side) / tile) * self.hop - outputs
            for side, outputs in zip((height, width), slope.shape[2:], strict=True)
        )
        if beyond <= self.reach:
            tiles = conv2d(slope, self.tiled, stride=self.hop, padding=self.reach)
        else:
            tiles = conv2d(pad(slope, [self.reach, beyond] * 2), self.tiled, stride=self.hop)
        count, _, down, across = tiles.shape
        pixels = tiles[:, : self.used].permute(0, 2, 3, 1).unflatten(3, (tile, -1)).transpose(2, 3)
        pixels = pixels.reshape(count, down * tile, across * tile, -1).permute(0, 3, 1, 2)
        return pixels[:, :, edge : edge + height, edge : edge + width]


class _Tiled(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, images: Tensor, layer: NarrowConv) -> Tensor:
        context.layer, context.size = layer, images.shape[2:]
        return layer.conv(images)

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor, None]:
        return context.layer.input_gradient(slope, *context.size), None

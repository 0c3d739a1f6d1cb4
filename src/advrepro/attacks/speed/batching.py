"""How many images to push through a network at once."""

import math

import torch
from torch import Tensor, nn

MIB = 2**20


def activation_bytes(network: nn.Module, image: Tensor) -> int:
    """The memory that a backward pass keeps for one image."""
    kept = {}

    def note(tensor: Tensor) -> Tensor:
        if tensor.requires_grad and not isinstance(tensor, nn.Parameter):
            kept[tensor.data_ptr()] = tensor.nbytes
        return tensor.detach()

    with torch.autograd.graph.saved_tensors_hooks(note, lambda tensor: tensor):
        network(image[None].clone().requires_grad_())
    return sum(kept.values()) + 4 * image.nbytes


def batch_size(network: nn.Module, images: Tensor, device: torch.device, graphed: bool) -> int:
    """Enough to keep the device busy, and no more than its cache or memory holds."""
    each = activation_bytes(network, images[0].to(device))
    if device.type == "cuda":
        # A graph pads every batch, so its batches are small; others must hide the host's launches.
        wanted = max(32, min(1024, 2048 * MIB // each) if graphed else 4096 * MIB // each)
        size = min(wanted, max(1, _free_bytes(device) // (5 * each)))
    else:
        size = max(8, 32 * MIB // each)
    size = 2 ** int(math.log2(size))
    return min(size, len(images))


def _free_bytes(device: torch.device) -> int:
    """The driver counts PyTorch's cache as used, though all of it is to be had."""
    cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    return torch.cuda.mem_get_info(device)[0] + cached


def pool_size(images: Tensor, batch: int, device: torch.device) -> int:
    """How many images an attack holds at once, so that its survivors can refill whole batches."""
    budget = (256 if device.type == "cuda" else 32) * MIB
    return batch * max(1, budget // (batch * images[0].nbytes))


def padded_size(rows: int, batch: int, device: torch.device, graphed: bool) -> int:
    """A GPU plans, compiles and records for each shape anew, so it is shown only a few."""
    if graphed:
        return batch
    return min(batch, 4 ** math.ceil(math.log(max(rows, 16), 4))) if device.type == "cuda" else rows

"""How many images to push through a network at once."""

import math

import torch
from torch import Tensor

MIB = 2**20
PIECE_PASSES = 2000  # of a batch: some minutes for a CPU
FAST_BATCH = 16  # on one thread, PyTorch gives a smaller one its slow kernel for 1x1 convolutions


def batch_size(each: int, images: int, device: torch.device, compiled: bool) -> int:
    """Enough to keep the device busy, and no more than its cache or memory holds."""
    if device.type == "cuda":
        # Compiled code pads every batch, so its batches are small.
        wanted = max(32, min(1024, 2048 * MIB // each) if compiled else 4096 * MIB // each)
        size = min(wanted, max(1, _free_bytes(device) // (5 * each)))
    else:
        size = max(FAST_BATCH if torch.get_num_threads() == 1 else 8, 32 * MIB // each)
    size = 2 ** int(math.log2(size))
    return min(size, images)


def is_few(images: Tensor, most: int | None) -> bool:
    """Whether they can be one batch, before the model's needs are known."""
    return len(images) <= min(16, most or 16) and images.nbytes <= 10 * MIB


def _free_bytes(device: torch.device) -> int:
    """The driver counts PyTorch's cache as used, though all of it is to be had."""
    cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    return torch.cuda.mem_get_info(device)[0] + cached


def pool_size(images: Tensor, batch: int, device: torch.device) -> int:
    """How many images an attack holds at once, so that its survivors can refill whole batches."""
    budget = (256 if device.type == "cuda" else 32) * MIB
    return batch * max(1, budget // (batch * images[0].nbytes))


def piece_size(images: Tensor, batch: int, device: torch.device, passes: int) -> int:
    """How many of them it works on between two saves, if each costs this many passes."""
    # Each image may stand in several rows, against a rival each.
    most = max(batch, pool_size(images, batch, device) // (1 if device.type == "cuda" else 4))
    return most if device.type == "cuda" else min(most, batch * max(1, PIECE_PASSES // passes))


def company_size(images: Tensor) -> int:
    """The pool of an attack that compares images, which must be the same on every machine."""
    return max(1, 256 * MIB // (4 * images[0].numel()))


def padded_size(rows: int, batch: int, device: torch.device, compiled: bool) -> int:
    """A GPU plans, compiles and records for each shape anew, so it is shown only a few."""
    if compiled and device.type == "cuda":
        return batch
    return min(batch, 4 ** math.ceil(math.log(max(rows, 16), 4))) if device.type == "cuda" else rows

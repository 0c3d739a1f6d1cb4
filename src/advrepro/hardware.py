"""Choosing a device, and timing work on it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from advrepro.config.fields import Precision
from advrepro.errors import InputError


def pick_device(name: str | torch.device) -> torch.device:
    """`auto` is CUDA where there is one, and the CPU otherwise."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    device = torch.device(name)
    if device.type != "cuda":
        return device
    if not torch.cuda.is_available():
        raise InputError(
            "device: cuda was asked for, but PyTorch sees no GPU. Check `nvidia-smi` and "
            "CUDA_VISIBLE_DEVICES, or set device: auto to run on the CPU."
        )
    return torch.empty(0, device=device).device  # with its index, so that devices compare equal


def uses_half(device: torch.device, precision: Precision) -> bool:
    return device.type == "cuda" and precision != "float32"


class Stopwatch:
    """Adds up wall time, waiting for the device at both ends."""

    def __init__(self, device: torch.device) -> None:
        self.device = device
        self.seconds = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        began = self._now()
        yield
        self.seconds += self._now() - began

    def _now(self) -> float:
        if self.device.type == "cuda":
            torch.cuda.synchronize(self.device)
        return time.perf_counter()

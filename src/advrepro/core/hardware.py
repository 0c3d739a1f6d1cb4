"""Choosing a device and its arithmetic, and timing work on it."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import torch

from advrepro.core import gpus
from advrepro.core.errors import InputError
from advrepro.core.fields import Precision


def pick_device(name: str | torch.device) -> torch.device:
    """`auto` is CUDA where there is a GPU. One that cannot be used is never passed over."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() or gpus.visible() else "cpu"
    device = torch.device(name)
    if device.type != "cuda":
        return device
    if not (torch.cuda.is_available() or gpus.visible()):
        raise InputError(
            "device: cuda was asked for, but PyTorch sees no GPU. Check `nvidia-smi` and "
            "CUDA_VISIBLE_DEVICES, or set device: auto to run on the CPU."
        )
    try:
        # A card that is too old is "available", and fails only at its first kernel.
        return torch.ones(1, device=device).add_(1).device  # with its index, to compare equal
    except (RuntimeError, AssertionError) as error:  # a build for the CPU alone asserts
        raise InputError(
            f"PyTorch {torch.__version__} cannot use this machine's GPU ({gpus.described()}): "
            f"{str(error).strip().splitlines()[0]}\nInstall a PyTorch that is built for this card "
            "and driver, or run on the CPU with `--config device=cpu`."
        ) from None


@contextmanager
def true_float32() -> Iterator[None]:
    """No TF32 or bfloat16 in place of float32. The caller's settings are put back afterwards."""
    backends: Any = torch.backends
    cudnn, mkldnn = backends.cudnn, backends.mkldnn
    operations = [backends.cuda.matmul, cudnn.conv, cudnn.rnn, mkldnn.matmul, mkldnn.conv]
    with ExitStack() as stack:
        for operation in operations:
            stack.callback(_restore_precision, operation, operation.fp32_precision)
        # PyTorch wants its older switches to agree, but cannot read them once they disagree.
        with suppress(RuntimeError):
            stack.callback(setattr, cudnn, "allow_tf32", cudnn.allow_tf32)
            cudnn.allow_tf32 = False
        with suppress(RuntimeError):
            stack.callback(torch.set_float32_matmul_precision, torch.get_float32_matmul_precision())
            torch.set_float32_matmul_precision("highest")
        for operation in operations:
            operation.fp32_precision = "ieee"
        yield


def _restore_precision(operation: Any, precision: str) -> None:
    operation.fp32_precision = "none"  # so that one that was inherited stays so
    if operation.fp32_precision != precision:
        operation.fp32_precision = precision


def uses_half(device: torch.device, precision: Precision) -> bool:
    return device.type == "cuda" and precision != "float32"


def has_bfloat16(device: torch.device) -> bool:
    """In its own instructions. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16", "bf16")))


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

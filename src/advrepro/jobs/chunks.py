"""Evaluate a few minutes' worth of images at a time, so that a killed job loses no more."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd
import torch
from torch import Tensor, nn

from advrepro.runs.saved_state import SavedState
from advrepro.core.progress import log
from advrepro.attacks.speed.batching import activation_bytes

CHUNK_BYTES = 2**35  # of activations, summed over a chunk's passes: minutes for one CPU core
CORES_PER_UNIT = 8  # a GPU's multiprocessor counts as this many, so an H100 needs only one chunk


class Result(NamedTuple):
    table: pd.DataFrame  # a row per image
    dtype: torch.dtype
    costs: dict[str, float]  # fields of the run's record


def chunk_size(model: nn.Module, images: Tensor, passes: int, device: torch.device) -> int:
    """Set by the work and not by the clock, so that every run rounds in the same batches."""
    cores = 1
    if device.type == "cuda":
        cores = CORES_PER_UNIT * torch.cuda.get_device_properties(device).multi_processor_count
    affordable = cores * CHUNK_BYTES // (passes * activation_bytes(model, images[0].to(device)))
    return 2 ** int(math.log2(max(8, affordable)))  # as batches are, so that it splits none


def in_chunks(work: Callable[[slice], Result], count: int, size: int, saved: SavedState) -> Result:
    """Do `work` on those of `count` images that no earlier attempt finished."""
    done: list[dict[str, Any]] = saved.load() or []
    if first := sum(chunk["images"] for chunk in done):
        log.info("resuming after image %d", first)
    for start in range(first, count, size):
        table, dtype, costs = work(slice(start, start + size))
        columns = {name: torch.tensor(column.to_numpy()) for name, column in table.items()}
        done.append({"images": len(table), "columns": columns, "dtype": dtype, "costs": costs})
        saved.keep(done)
        log.info("%d of %d images done", start + len(table), count)
    tables = [pd.DataFrame({k: x.numpy() for k, x in each["columns"].items()}) for each in done]
    costs = {name: _total(name, done, count) for name in done[0]["costs"]}
    return Result(pd.concat(tables, ignore_index=True), done[0]["dtype"], costs)


def _total(cost: str, done: list[dict[str, Any]], count: int) -> float:
    """Times add up. The other costs are means."""
    if cost.endswith("seconds"):
        return sum(chunk["costs"][cost] for chunk in done)
    return sum(chunk["costs"][cost] * (chunk["images"] / count) for chunk in done)

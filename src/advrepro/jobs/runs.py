"""What the jobs that run a network share: their inputs as tensors, and their outputs as a run."""

import platform
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from pydantic_core import to_jsonable_python
from torch import Tensor

from advrepro import jobs
from advrepro.config.schema import Compute
from advrepro.data.dataset import Split
from advrepro.core.files import atomically
from advrepro.core.hardware import pick_device
from advrepro.runs.record import Environment, Record

NO_ANSWER = -1  # the class given by a network whose training diverged


def as_tensors(split: Split) -> tuple[Tensor, Tensor]:
    """Pixels in [0, 1], and labels."""
    return torch.from_numpy(split.images) / 255, torch.from_numpy(split.labels)


def options(compute: Compute) -> dict[str, Any]:
    """The keyword arguments of `evaluate`."""
    device = pick_device(compute.device)
    compile = compute.compile and device.type == "cuda"
    return {"device": device, "precision": compute.precision, "compile": compile}


def save_run(
    rows: Path,
    table: pd.DataFrame,
    settings: dict[str, Any],
    device: torch.device,
    dtype: torch.dtype,
    pictures: dict[str, Tensor] | None = None,
    earlier_seconds: float = 0.0,
    **facts: Any,
) -> None:
    """Write the rows, and beside them the record and any pictures."""
    with atomically(rows) as draft:
        table.to_csv(draft, index=False)
    if pictures is not None:
        with atomically(rows.with_suffix(".npz")) as draft:
            arrays = {name: x.numpy() for name, x in pictures.items()}
            np.savez_compressed(draft, allow_pickle=False, **arrays)
    record = Record(
        settings=to_jsonable_python(settings),
        environment=describe_environment(device, dtype),
        job_seconds=earlier_seconds + time.perf_counter() - jobs.STARTED,
        **facts,
    )
    with atomically(rows.with_suffix(".json")) as draft:
        draft.write_text(record.model_dump_json(indent=1), encoding="utf-8")


def describe_environment(device: torch.device, dtype: torch.dtype) -> Environment:
    versions = {"python": platform.python_version(), "torch": torch.__version__}
    versions["numpy"] = np.__version__
    if device.type == "cuda":
        hardware = torch.cuda.get_device_name(device)
        versions |= {"cuda": str(torch.version.cuda), "cudnn": str(torch.backends.cudnn.version())}
    else:
        name = torch.cpu.get_capabilities()["cpu_name"]
        hardware = f"{name}, {torch.get_num_threads()} of its threads"
    precision = str(dtype).removeprefix("torch.")
    return Environment.model_validate(
        {"hardware": hardware, "precision": precision, "versions": versions, "commit": _commit()}
    )


def _commit() -> str | None:
    """The commit of the checkout that this code lies in, if it lies in one."""
    root = Path(__file__).parents[3]
    if not ((root / ".git").exists() and shutil.which("git")):
        return None
    describe = ["git", "-C", str(root), "describe", "--always", "--dirty", "--abbrev=12"]
    return subprocess.run(describe, capture_output=True, text=True).stdout.strip() or None

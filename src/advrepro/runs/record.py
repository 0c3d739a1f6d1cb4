"""What a run stores beside its rows: the settings, data and machine that produced them."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from advrepro.attacks.settings import MaskingChecks
from advrepro.data.record import DataRecord


class Environment(BaseModel):
    hardware: str  # such as "NVIDIA H100 80GB HBM3" or "AMD EPYC, 2 threads"
    precision: Literal["float16", "float32", "float64"]  # of the network
    versions: dict[str, str]
    commit: str | None  # ends in "-dirty" if there were uncommitted changes


class Record(BaseModel):
    format: Literal[1] = 1
    settings: dict[str, Any]  # the job's arguments, other than paths
    environment: Environment
    data: DataRecord | None = None
    checkpoint: dict[str, str] = {}  # the download that training started from -> its checksum
    seconds: float = 0.0  # the work that a table reports: no warm-up, probes or loading
    warmup_seconds: float = 0.0  # compilation, autotuning and graph capture
    job_seconds: float = 0.0  # all of the job
    passes: float = 0.0  # backward passes: per image for an attack, per image and epoch in training
    unusable_gradients: float = 0.0  # share of an attack's input gradients that were zero or NaN
    masking: MaskingChecks | None = None  # of a robust evaluation


def read_record(rows: Path) -> Record:
    """The record of the run whose rows are in the CSV file `rows`."""
    return Record.model_validate_json(rows.with_suffix(".json").read_bytes())
